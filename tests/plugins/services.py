"""The services, started once for all tests."""

import pytest

import workshop.services


@pytest.fixture(scope="session")
def services():
    """Embedded, or with `--real-services` Keycloak and MinIO."""
    with workshop.services.connect() as connected:
        yield connected


@pytest.fixture(scope="session")
def embedded():
    with workshop.services.embedded() as connected:
        yield connected
