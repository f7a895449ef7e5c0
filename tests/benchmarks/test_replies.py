"""A server that answers wrongly, or lets anyone in, gets no figure."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from benchmarks.options import Failure
from benchmarks.server import contenders, storage, wrk
from benchmarks.server.cases import BUCKET, CASES, FEW, result_of
from tests.hardening.faults import Background, Issuer

LISTED = [{"uri": BUCKET + key} for key in sorted(storage.documents(FEW))]
SUM = {"content": [{"type": "text", "text": "42.5"}], "structuredContent": {"result": 42.5}}


class Echo(BaseHTTPRequestHandler):
    """Answers with the status that the request's path names, and with the request's own body."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(int(self.path[1:]))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(Background, ThreadingHTTPServer):
    def handle_error(self, *arguments):
        """wrk hangs up when its time is over."""


@pytest.fixture
def echo():
    with Server(("127.0.0.1", 0), Echo) as server:
        yield f"http://127.0.0.1:{server.server_port}"


def summary(right=2000, wrong=0, broken=0, example=""):
    counts = f"right={right} wrong={wrong} broken={broken}"
    return f"Requests/sec: 1.00\n{counts} microseconds=2500000 p99=12500 example={example}\n"


def test_wrks_summary_is_read():
    assert wrk.parse(summary()) == wrk.Result(replies=2000, seconds=2.5, p99_ms=12.5)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (summary(wrong=1, example="429 slow down"), "1 of 2001 replies .* 429 slow down"),
        (summary(broken=3), "3 requests timed out"),
        (summary(right=0), "No reply came"),
        ("Requests/sec: 1.00", "no summary"),
    ],
)
def test_a_spoilt_round_gives_no_figure(output, message):
    with pytest.raises(Failure, match=message):
        wrk.parse(output)


def test_a_missing_wrk_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Failure, match="needs `wrk` on PATH"):
        wrk.program()


@pytest.mark.parametrize(
    "response",
    [
        httpx.Response(429, json={"result": SUM}),
        httpx.Response(200, json={"error": {"code": -32603}}),
        httpx.Response(200, text='data: {"result": {}}\n\n'),
    ],
)
def test_only_a_result_in_json_counts(response):
    with pytest.raises(Failure, match="No result"):
        result_of(response)


@pytest.mark.parametrize(
    ("case", "right", "change"),
    [
        ("call", SUM, {"isError": True}),
        ("call", SUM, {"structuredContent": {"result": 42}}),
        ("call", SUM, {"content": []}),
        ("list-few", {"resources": LISTED}, {"resources": LISTED[:-1]}),
        ("list-few", {"resources": LISTED}, {"resources": LISTED + LISTED[:1]}),
        ("list-few", {"resources": LISTED[:2], "nextCursor": "more"}, {"resources": []}),
        (
            "read-small",
            {"contents": [{"text": storage.documents(FEW)[storage.SMALL]}]},
            {"contents": [{"text": storage.LINE}]},
        ),
    ],
)
def test_a_wrong_result_is_caught(case, right, change):
    CASES[case].check(right)
    with pytest.raises(Failure, match="A wrong result"):
        CASES[case].check(right | change)


def test_a_server_that_lets_anyone_in_is_caught(echo):
    with Issuer() as issuer, pytest.raises(Failure, match="no token with HTTP 200"):
        contenders.require_refusals(f"{echo}/200", issuer)


@pytest.mark.real
@pytest.mark.parametrize(("status", "body"), [(200, b"other"), (500, b"right")])
def test_wrk_catches_one_wrong_reply_in_a_rotation(echo, status, body):
    good = httpx.Request("POST", f"{echo}/200", content=b"right")
    bad = httpx.Request("POST", f"{echo}/{status}", content=body)
    with pytest.raises(Failure, match=f"such as: {status} {body.decode()}"):
        wrk.load([good, good, bad], b"right", seconds=1, connections=2)
