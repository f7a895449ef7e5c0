FROM python:3.13-trixie
RUN pip install --no-cache-dir uv==0.14.0 && useradd --create-home --shell /bin/bash learner
# uv's cache and the checkout are on different file systems here.
ENV UV_LINK_MODE=copy
USER learner
