"""The server under test, and what a run of checks holds open around it."""

from __future__ import annotations

import secrets
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import httpx

from workshop import runner, wire
from workshop.checks.reply import Reply
from workshop.course import Step
from workshop.launcher import Server
from workshop.services import EmbeddedServices, Services, connect

USER_AGENT = "workshop-check"
TIMEOUT_SECONDS = 15

# Making a client takes as long as the checks that use it, so the last one is kept between runs.
_s3_clients: dict[str, Any] = {}


def unique() -> str:
    """A name that no answer can have hard-coded. Reports show it as check-<random>."""
    return f"check-{secrets.token_hex(6)}"


class Target:
    """Everything that it opens is closed with `held`."""

    def __init__(self, step: Step, server: Server, held: ExitStack) -> None:
        self.step, self.server, self.held = step, server, held
        self.latest: Reply | None = None
        self._tokens: dict[tuple[str, str], str] = {}
        self._copies: dict[frozenset[tuple[str, str]], Target] = {}
        self.name = unique()

    @cached_property
    def http(self) -> httpx.Client:
        # uvicorn closes a connection after a crash, and a request that races with that is lost.
        headers = {"User-Agent": USER_AGENT, "Connection": "close"}
        return self.held.enter_context(wire.http_client(headers=headers, timeout=TIMEOUT_SECONDS))

    @cached_property
    def services(self) -> Services:
        return self.server.services or self.held.enter_context(connect())

    @cached_property
    def embedded(self) -> EmbeddedServices:
        if isinstance(self.services, EmbeddedServices):
            return self.services
        return self.held.enter_context(EmbeddedServices())

    @property
    def s3(self) -> Any:
        url = self.services.s3_url
        if url not in _s3_clients:
            _s3_clients.clear()
            _s3_clients[url] = self.services.s3()
        return _s3_clients[url]

    def token(self, user: str, scope: str) -> str:
        """Where it can be minted, a token's subject is new at each run.

        So the checks use up nothing of the learner's own, such as a rate limit.
        """
        if (user, scope) not in self._tokens:
            if isinstance(self.services, EmbeddedServices):
                claims = {"scope": scope, "sub": f"{user}-{self.name}"}
                token = self.services.mint(self.server.url, user, claims=claims)
            else:
                token = self.services.token(self.server.url, user, scope)
            self._tokens[user, scope] = token
        return self._tokens[user, scope]

    def trusting_embedded(self, env: dict[str, str]) -> Target:
        if not env and self.embedded is self.services:
            return self
        key = frozenset(env.items())
        if key not in self._copies:
            copy = runner.start(self.step, self.server.folder, services=self.embedded, env=env)
            self.held.callback(copy.kill)
            self._copies[key] = Target(self.step, copy, self.held)
        return self._copies[key]

    def addresses(self) -> dict[str, str]:
        """The URLs that differ from run to run, each with what a report writes in its place."""
        found = {self.server.base_url: "http://127.0.0.1:<port>"}
        if self.server.services:
            found[self.server.services.issuer] = "<issuer>"
        for copy in self._copies.values():
            found |= copy.addresses()
        return found
