"""Notes that a lesson can write without touching the learner's own."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from workshop.services import Services


@contextmanager
def scratch_note(services: Services) -> Iterator[str]:
    """A name that no note has. Every user's note of that name is deleted after the block."""
    name = f"demo-{secrets.token_hex(5)}"
    try:
        yield name
    finally:
        s3 = services.s3()
        for page in s3.get_paginator("list_objects_v2").paginate(Bucket="notes"):
            for key in (item["Key"] for item in page.get("Contents", [])):
                if key.endswith(f"/{name}"):
                    s3.delete_object(Bucket="notes", Key=key)
