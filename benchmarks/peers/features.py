"""A tool and a resource as the frameworks' own guides write them, for both peers."""

import os

import boto3

s3 = boto3.client("s3", endpoint_url=os.environ["S3_ENDPOINT_URL"])


async def add(a: float, b: float) -> float:
    """Add two numbers."""
    return a + b


def document(key: str) -> str:
    """An object in the docs bucket."""
    return s3.get_object(Bucket="docs", Key=key)["Body"].read().decode()
