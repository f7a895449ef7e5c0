"""The weather card in Chromium, behind the official host bridge of MCP Apps."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.hardening.replies import result

STEP = "09"
pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def host_script():
    from tests.real.programs import conda_program, npm_package

    modules = npm_package("@modelcontextprotocol/ext-apps@2.2.0").parents[1]
    command = [conda_program("esbuild", "esbuild"), "--bundle", Path(__file__).with_name("host.js")]
    env = os.environ | {"NODE_PATH": str(modules)}
    return subprocess.check_output(command, env=env, encoding="utf-8")


@pytest.fixture
def show(page, host_script, server, caller):
    """Call show-weather as a host would, and return its frame. Nothing may be loaded or logged."""
    mcp, trouble = caller(server), []
    page.on("request", lambda request: trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.expose_function("server", lambda method, params: result(mcp.send(method, params)))
    page.add_script_tag(content=host_script)

    def show(city):
        page.evaluate("city => showTool('show-weather', {city})", city)
        return page.frame_locator("iframe")

    yield show
    assert not trouble


def test_the_card_shows_the_result_and_a_click_calls_the_server(show, page):
    card = show("napoli")
    card.get_by_role("button", name="Napoli", pressed=True).wait_for()
    assert card.locator("main").inner_text().split("\n\n") == [
        "Napoli",
        "26 °C partly cloudy",
        "sample data",
    ]
    card.get_by_role("button", name="Milano").click()
    card.get_by_role("button", name="Milano", pressed=True).wait_for()
    assert "17 °C fog" in card.locator("main").inner_text()

    height = card.locator("body").evaluate("body => body.offsetHeight")
    page.locator(f"iframe[height='{height}']").wait_for()
    page.evaluate("bridge.setHostContext({theme: 'dark'})")
    card.locator("html[style*=dark]").wait_for()
    assert page.evaluate("bridge.teardownResource({})") == {}


def test_an_error_is_shown_as_text(show):
    card = show("<img src=x>")
    card.get_by_text("No weather for '<img src=x>'").wait_for()
    assert card.locator("img").count() == 0


def test_data_is_shown_as_text(show, page):
    card, markup = show("Roma"), "<img src=x>"
    card.get_by_role("heading", name="Roma").wait_for()
    card.locator("nav").evaluate("nav => nav.replaceChildren()")
    weather = dict.fromkeys(["city", "celsius", "sky", "source"], markup)
    outcome = {"content": [], "structuredContent": {"weather": weather, "cities": [markup]}}
    page.evaluate("outcome => bridge.sendToolResult(outcome)", outcome)
    card.get_by_role("button", name=markup).wait_for()
    assert card.locator("body").inner_text().count(markup) == 5
    assert card.locator("img").count() == 0
