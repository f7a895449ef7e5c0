"""How long keys and tokens are remembered. These import the code, to move its clock."""

import asyncio
import importlib
import ssl
import sys
from types import SimpleNamespace
from unittest import mock

import httpx
import jwt
import pytest
import trustme

from tests.hardening.faults import Issuer, Key
from workshop import course


@pytest.fixture
def world(monkeypatch):
    folder = course.find("06_jwt").server
    with Issuer() as issuer:
        monkeypatch.setenv("OAUTH_ISSUER", issuer.url)
        monkeypatch.setattr(sys, "dont_write_bytecode", True)
        monkeypatch.syspath_prepend(folder)
        keys = importlib.import_module("keys")
        world = SimpleNamespace(issuer=issuer, keys=keys, now=0.0, kid=issuer.keys[0].kid)
        keys.time = SimpleNamespace(monotonic=lambda: world.now)
        cache = keys.KeyCache()

        async def get_after_refresh():
            await cache.get(world.kid)
            await (cache.fetch or asyncio.sleep(0))
            return await cache.get(world.kid)

        world.get = lambda: asyncio.run(get_after_refresh()).key_id
        assert world.get() == world.kid
        yield world
    for file in folder.glob("*.py"):
        sys.modules.pop(file.stem, None)


def test_a_withdrawn_key_stops_working_after_a_minute(world):
    world.issuer.keys = [Key()]
    world.now = 59
    assert world.get() == world.kid
    assert world.issuer.fetches == 1
    world.now = 61
    with pytest.raises(jwt.InvalidKeyError):
        world.get()


@pytest.mark.parametrize("fault", ["503", "html", "list", "reset"])
def test_known_keys_serve_for_an_hour_of_outage_and_no_longer(world, fault):
    world.issuer.fault = fault
    world.now = 3590
    assert world.get() == world.kid
    assert world.issuer.fetches == 2
    world.now = 3601
    with pytest.raises(world.keys.KeysUnavailable):
        world.get()


@pytest.mark.parametrize(
    ("users", "padding", "checks"), [(1000, 0, 1000), (200, 20_000, 400)], ids=["many", "long"]
)
def test_tokens_are_remembered_up_to_a_total_length(world, users, padding, checks):
    module = importlib.import_module("verifier")
    verifier, subjects = module.Verifier(), [f"user-{number}" for number in range(users)]
    tokens = [world.issuer.mint(module.PUBLIC_URL, sub=s, pad="x" * padding) for s in subjects]

    async def twice_round():
        return [(await verifier.verify_token(token)).subject for token in tokens * 2]

    with mock.patch.object(module, "decode", wraps=module.decode) as decode:
        assert asyncio.run(twice_round()) == subjects * 2
    assert decode.call_count == checks


def test_a_remembered_token_fails_when_another_key_takes_its_kid(world):
    module = importlib.import_module("verifier")
    verifier, token = module.Verifier(), world.issuer.mint(module.PUBLIC_URL)

    async def before_and_after():
        before = await verifier.verify_token(token)
        world.issuer.keys, world.now = [Key(kid=world.kid)], 61
        await verifier.keys.refresh()
        return before.subject, await verifier.verify_token(token)

    assert asyncio.run(before_and_after()) == ("user-1", None)


def test_an_issuer_on_https_needs_a_certificate_that_we_trust(world, monkeypatch, tmp_path):
    authority, issuer = trustme.CA(), Issuer()
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    issuer.socket = serving.wrap_socket(issuer.socket, server_side=True)
    url = f"HTTPS://127.0.0.1:{issuer.server_port}/keys"
    with issuer:
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            asyncio.run(world.keys.get_json(url))
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        world.keys.authorities.cache_clear()
        assert asyncio.run(world.keys.get_json(url)) == {"keys": [issuer.keys[0].jwk]}
