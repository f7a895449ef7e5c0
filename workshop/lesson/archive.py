"""Enough documents to make a search slow."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workshop.services import Services

REPORTS = 300


@contextmanager
def archive(services: "Services", prefix: str = "archive/") -> Iterator[str]:
    """Keep sample weather reports in the docs bucket while the block runs. Three mention hail."""
    s3 = services.s3()
    days = {f"{prefix}day-{day:03}.txt": day for day in range(1, REPORTS + 1)}
    try:
        for key, day in days.items():
            report = f"Sample data for day {day}: {'sun' if day % 90 else 'hail'}."
            s3.put_object(Bucket="docs", Key=key, Body=report.encode())
        yield prefix
    finally:
        s3.delete_objects(Bucket="docs", Delete={"Objects": [{"Key": key} for key in days]})
