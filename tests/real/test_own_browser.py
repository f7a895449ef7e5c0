"""The lessons' link for signing in, clicked through in Chromium."""

import pytest
from playwright.sync_api import expect

from workshop.lesson import servers
from workshop.lesson.oauth.by_hand import LinkClient
from workshop.services import CLIENT_ID, PASSWORD


@pytest.mark.parametrize(
    ("button", "outcome"), [("accept", "Hello, Grace Hopper!"), ("cancel", "access_denied")]
)
def test_the_link_ends_on_the_users_decision(page, either, button, outcome):
    server = servers.remote(either.server, "solution")
    with LinkClient(server, either.services.issuer, ("greet", {}), CLIENT_ID) as client:
        page.goto(client.url)
        page.fill("[name=username]", "grace")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.click(f"[name={button}]")
        expect(page.locator("body")).to_contain_text(outcome, timeout=30_000)
