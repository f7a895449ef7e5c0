from tests.streaming.conftest import *  # noqa: F403
