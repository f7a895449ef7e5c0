"""Chromium, for tests marked `real`."""

import pytest

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
]


@pytest.fixture
def browser():
    """One for each test: while Playwright runs, `asyncio.run` fails in the main thread."""
    from playwright.sync_api import sync_playwright

    from tests.real.programs import on_path

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=on_path("chromium"), args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(60_000)
    return page
