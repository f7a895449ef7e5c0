"""The services, started once for all tests."""

import functools

import pytest

import workshop.services


@pytest.fixture(scope="session")
def services():
    """Embedded, or with `--real-services` Keycloak and MinIO."""
    with workshop.services.connect() as connected:
        connected.s3 = functools.cache(connected.s3)  # Making a client outlasts most tests.
        yield connected


@pytest.fixture(scope="session")
def embedded():
    with workshop.services.embedded() as connected:
        yield connected
