"""S3 in this process, with both buckets and one document."""

from contextlib import contextmanager
from types import SimpleNamespace

import httpx
from moto.server import ThreadedMotoServer


@contextmanager
def running():
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        for bucket in ("docs", "notes"):
            http.put(f"/{bucket}").raise_for_status()
        headers = {"Content-Type": "text/plain"}
        http.put("/docs/cities/napoli.txt", content="Vesuvio", headers=headers).raise_for_status()
    keys = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "fake")
    yield SimpleNamespace(settings={"S3_ENDPOINT_URL": url, **keys})
    server.stop()
