"""A web server on loopback that serves files and radio, and misbehaves on request."""

import contextlib
import ssl
import subprocess
import threading
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .waiting import PATIENCE


class Exchange(BaseHTTPRequestHandler):
    server: "WebServer"

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        with contextlib.suppress(OSError):
            self.server.routes.get(self.path.partition("?")[0], answer(404))(self)

    def begin(self, status: int, headers: dict[str, object]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def stall(self) -> None:
        """Sends nothing more, until the client hangs up."""
        self.server.stalled.set()
        with contextlib.suppress(ConnectionError):
            self.rfile.read()
        self.server.hung_up.set()

    def log_message(self, format: str, *args: object) -> None:
        pass


Route = Callable[[Exchange], None]


class WebServer(ThreadingHTTPServer):
    def __init__(self, certificate: Path | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.routes: dict[str, Route] = {}
        self.requests: list[str] = []
        self.stalled = threading.Event()
        self.hung_up = threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self._scheme = "https" if certificate else "http"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, path: str, route: Route) -> str:
        """Returns the URL."""
        self.routes[path] = route
        return f"{self._scheme}://{self.host}{path}"

    def close(self) -> None:
        self.shutdown()
        self.server_close()


def answer(status: int, body: bytes = b"", headers: dict[str, object] | None = None, *, stalls: bool = False) -> Route:
    """With no size, unless `headers` give one."""

    def route(exchange: Exchange) -> None:
        exchange.begin(status, headers or {})
        exchange.wfile.write(body)
        if stalls:
            exchange.stall()

    return route


def redirect(url: str) -> Route:
    return answer(302, headers={"Location": url, "Content-Length": 0})


def file(content: bytes | str, kind: str = "application/octet-stream", *, drops_after: int | None = None) -> Route:
    """Accepts ranges."""
    body = content.encode() if isinstance(content, str) else content

    def route(exchange: Exchange) -> None:
        start = int(exchange.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")[0])
        span = f"bytes {start}-{len(body) - 1}/{len(body)}"
        exchange.begin(206, {"Content-Type": kind, "Content-Range": span, "Content-Length": len(body) - start})
        exchange.wfile.write(body[start:][:drops_after])

    return route


def station(sound: bytes, title: bytes, *, stalls: bool = True) -> Route:
    interval = 4000
    text = b"StreamTitle='" + title + b"';"
    blocks = len(text) // 16 + 1
    metadata = bytes([blocks]) + text.ljust(16 * blocks, b"\0")
    body = metadata.join(sound[start : start + interval] for start in range(0, len(sound), interval))
    return answer(200, body, {"icy-name": "Harbour FM", "icy-metaint": interval}, stalls=stalls)


def in_turn(routes: Iterable[Route]) -> Route:
    """One route for each request, and then 404."""
    remaining = iter(routes)
    return lambda exchange: next(remaining, answer(404))(exchange)


def make_certificate(path: Path, name: str, signer: Path | None = None) -> Path:
    """`name` is a subjectAltName such as IP:127.0.0.1. The key is stored beside the certificate."""
    command: list[str | Path] = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-nodes", "-subj", f"/CN={path.stem}", "-addext", f"subjectAltName={name}"]
    command += ["-keyout", path.with_suffix(".key"), "-out", path]
    if signer:
        command += ["-CA", signer, "-CAkey", signer.with_suffix(".key")]
    subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE)
    return path
