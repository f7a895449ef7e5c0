"""Whatever comes off the wire is shown as text, and no token is shown whole."""

import json

import httpx
import jwt
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from workshop import display
from workshop.display import compact

TOKEN = jwt.encode({"name": "Ada Lovelace", "scope": "mcp:use", "exp": 1}, "k" * 32)
SECRET = "0123456789abcdefghijklmnopqrstuvwxyz"
MARKUP = '</pre><img src=x onerror="a()"><script>b()</script>'
OURS = {"div", "pre", "span", "b", "table", "thead", "tbody", "tr", "th", "td"}
TYPES = ["application/json", "text/event-stream", "application/x-www-form-urlencoded", "text/plain"]

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
)


def answer(sent=None, url="http://127.0.0.1:8000/mcp", **received):
    return httpx.Response(200, request=httpx.Request("POST", url, **sent or {}), **received)


def assert_inert(view):
    assert {tag.name for tag in BeautifulSoup(view.html, "html.parser")(True)} <= OURS
    assert all(char.isprintable() or char in "\n\t" for char in view.text + view.html)


@given(values)
def test_compact_json_is_the_same_json(value):
    for whole in (value, {"jsonrpc": "2.0", "id": value, "result": [{"a": value}]}):
        assert json.loads(compact.dumps(whole)) == whole


@given(st.binary() | st.text().map(lambda t: f"data: {t}{MARKUP}".encode()), st.sampled_from(TYPES))
def test_any_body_is_shown_as_text(content, media_type):
    message = {"content": content, "headers": {"content-type": media_type}}
    assert_inert(display.exchange(answer(message, **message)))


def test_markup_and_terminal_codes_stay_text_in_every_view():
    nasty = MARKUP + "\x1b[2J\u202e\ud800"
    token = jwt.encode({"name": nasty}, "k" * 32)
    sent = {"headers": {"Mcp-Name": MARKUP, "Authorization": f"Bearer {token}"}}
    response = answer(sent, f"http://127.0.0.1/?q={MARKUP}", content=json.dumps({nasty: nasty}))
    for view in [
        display.exchange(response, nasty),
        display.table([nasty], [[nasty], [{"a": nasty}]]),
        display.data(nasty, nasty),
        display.note(nasty),
        display.code(nasty, "x.py"),
        display.token(token),
        display.event({"a": nasty}, 0),
    ]:
        assert_inert(view)
        assert "<script>b()" in view.text and "&lt;script&gt;" in view.html


@pytest.mark.parametrize("secret", [TOKEN, SECRET], ids=["jwt", "opaque"])
def test_no_token_is_shown_whole(secret):
    sent = {"headers": {"Authorization": f"Bearer {secret}"}, "data": {"refresh_token": secret}}
    headers = {"Location": f"http://127.0.0.1/callback?code={secret}", "Set-Cookie": secret}
    view = display.exchange(answer(sent, json={"access_token": secret}, headers=headers))
    assert secret[:12] not in view.text + view.html
    assert view.text.count(f"{secret[:8]}…{secret[-4:]}") == 4


def test_a_jwt_is_shortened_anywhere_and_its_claims_are_decoded():
    for view in (
        display.note(f"a {TOKEN}."),
        display.table(["t"], [[TOKEN]]),
        display.token(TOKEN),
    ):
        assert TOKEN[:12] not in view.text + view.html
    response = answer({"headers": {"Authorization": f"Bearer {TOKEN}"}})
    assert 'name "Ada Lovelace", scope "mcp:use"' in display.exchange(response).text
    assert '"exp": 1' in display.exchange(response, claims=True).text
    issued = answer(json={"access_token": TOKEN})
    assert 'name "Ada Lovelace"' in display.exchange(issued).text
    assert '"exp": 1' in display.exchange(issued, claims=True).text
    assert "Not a readable JWT" in display.token("eyJhbGciOiJ.x.y").text


def test_only_the_routine_part_of_meta_is_folded():
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "progressToken": 1}
    response = answer({"json": {"_meta": meta}})
    assert '{"_meta": {"progressToken": 1, …}}' in display.exchange(response).text
    assert "2026-07-28" in display.exchange(response, meta=True).text


@pytest.mark.parametrize(
    "content",
    [json.dumps(list(range(9999))), json.dumps("x" * 10**6), "y" * 10**6, "[" * 600 + "]" * 600],
    ids=["long list", "long string", "long text", "deep"],
)
def test_a_huge_body_is_cut_short_and_says_so(content):
    text = display.exchange(answer(content=content)).text
    assert len(text) < 5000 and "…" in text
