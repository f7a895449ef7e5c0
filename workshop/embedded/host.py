"""The background process. It lives for as long as somebody holds it."""

import json
import logging
import os
import secrets
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock

from workshop.embedded import control, files, ports
from workshop.embedded.keys import KeyRing
from workshop.embedded.tokens import Issuer

if TYPE_CHECKING:
    from workshop.embedded.oauth.provider import Provider
    from workshop.embedded.publisher import Publisher
    from workshop.embedded.s3.buckets import Buckets

ISSUER_PORT = 8410
S3_PORT = 8411
HANDOVER_SECONDS = 30


class Servers(NamedTuple):
    buckets: "Buckets"
    provider: "Provider"
    publisher: "Publisher"
    ca_file: Path


class Host:
    """Listens at once and loads the servers afterwards, while the first holder gets on.

    A request that comes early waits in its socket's queue.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._oauth = ports.listen(folder, "issuer", ISSUER_PORT)
        self._s3 = ports.listen(folder, "s3", S3_PORT)
        self._issuer = Issuer(
            f"http://{ports.authority(self._oauth)}", KeyRing(folder / "keys.json")
        )
        self._servers: Future[Servers] = Future()

    def calls(self) -> control.Calls:
        servers = self._servers.result
        return {
            "describe": lambda: [
                os.getpid(),
                self._issuer.url,
                f"http://{ports.authority(self._s3)}",
            ],
            "mint": self._issuer.mint,
            "bad_tokens": self._issuer.bad_tokens,
            "rotate_keys": self._issuer.keys.rotate,
            "ca_file": lambda: str(servers().ca_file),
            "publish": lambda file, name, port: servers().publisher.publish(Path(file), name, port),
            "fetches": lambda: servers().publisher.fetches(),
            "forget": self._forget,
        }

    def load_servers(self, seeds: Path) -> None:
        from workshop.embedded.s3 import buckets, server

        storage = buckets.Buckets(seeds, notes=self._folder.parent / "notes")
        server.serve(storage, self._s3)

        from workshop.embedded import certificates, publisher, web
        from workshop.embedded.oauth import app, clients, provider

        ca_file, certificate = certificates.ensure(self._folder)
        known = clients.Clients(self._folder / "clients.json", ca_file)
        oauth = provider.Provider(self._issuer, known)
        web.serve(app.build(oauth), self._oauth)
        self._servers.set_result(Servers(storage, oauth, publisher.Publisher(certificate), ca_file))

    def _forget(self) -> None:
        servers = self._servers.result()
        servers.provider.forget()
        self._issuer.keys.reset()
        servers.buckets.reset()


def _announce(folder: Path, holders: control.Holders, calls: control.Calls) -> None:
    listener, secret = ports.listen_on_first_free(), secrets.token_hex(32)
    address = {"port": listener.getsockname()[1], "secret": secret}
    files.write_json(folder / "address.json", address)
    arguments = (listener, secret, holders, calls)
    threading.Thread(target=control.serve, args=arguments, daemon=True).start()
    # The starter holds on by our standard input until it has a connection like everyone else.
    with holders.one_more():
        print(json.dumps(address), flush=True)
        sys.stdin.read()


def _load_or_exit(host: Host, seeds: Path) -> None:
    try:
        host.load_servers(seeds)
    except Exception:
        logging.exception("The servers did not start")
        os._exit(1)


def main(folder: Path, seeds: Path) -> None:
    # A predecessor may be on its way out, with the ports still in its hands.
    with FileLock(folder / "host.lock", timeout=HANDOVER_SECONDS):
        host, holders = Host(folder), control.Holders()
        _announce(folder, holders, host.calls())
        threading.Thread(target=_load_or_exit, args=(host, seeds), daemon=True).start()
        holders.wait_until_none()
        # All that must last is on disk already. This frees the lock and the ports together.
        os._exit(0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
