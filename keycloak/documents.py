"""A stand-in for the web site on which a client publishes its metadata document.

PUT stores a document in memory and GET serves it, over HTTPS. Anyone who can reach the port can
publish, so this is for development only. It needs the standard library and `openssl`, which is
what the python image has.
"""

import argparse
import ssl
import subprocess
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock

# Well above the 5,000 bytes that Keycloak accepts, so that the refusal is Keycloak's own.
MAX_BYTES = 64 * 1024
MAX_DOCUMENTS = 500

documents: dict[str, bytes] = {}
writing = Lock()


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        document = documents.get(self.path)
        if document is None:
            self.send_error(HTTPStatus.NOT_FOUND, "Nothing is published here")
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(document)))
        self.send_header("Cache-Control", "max-age=0")
        self.end_headers()
        self.wfile.write(document)

    def do_PUT(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif int(length) > MAX_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"Over {MAX_BYTES} bytes")
        else:
            store(self.path, self.rfile.read(int(length)))
            self.send_response(HTTPStatus.NO_CONTENT)
            self.end_headers()


def store(path: str, document: bytes) -> None:
    """Keep a document, and make room by dropping the one that was published longest ago."""
    with writing:
        documents.pop(path, None)
        documents[path] = document
        if len(documents) > MAX_DOCUMENTS:
            del documents[next(iter(documents))]


def tls(folder: Path) -> ssl.SSLContext:
    """A certificate for 127.0.0.1. It is made once, because a running Keycloak trusts no other."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    if not certificate.exists():
        request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "3650"]
        request += ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*request, "-keyout", key, "-out", certificate], check=True)
        key.chmod(0o600)
        certificate.chmod(0o644)  # Keycloak's container runs as another user.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--certificates", type=Path, required=True)
    options = parser.parse_args()
    context = tls(options.certificates)
    server = ThreadingHTTPServer((options.host, options.port), Handler)
    # Each handshake runs in its request's thread, so that a silent client holds up nobody.
    server.socket = context.wrap_socket(
        server.socket, server_side=True, do_handshake_on_connect=False
    )
    server.serve_forever()


if __name__ == "__main__":
    main()
