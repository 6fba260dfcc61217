"""What the page does on the web port, without a browser."""

import gzip
import ssl
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage, HTTPSConnection

from .client import Ack, Reply, quote
from .waiting import PATIENCE


@dataclass
class Response:
    status: int
    headers: HTTPMessage
    body: bytes


class PageClient:
    """With `trust`, it speaks TLS. It keeps its cookie and the proof of its login."""

    def __init__(self, port: int, trust: ssl.SSLContext | None = None, host: str = "127.0.0.1") -> None:
        self._address = (host, port)
        self._trust = trust
        self.cookie = ""
        self.proof = ""

    def connect(self) -> HTTPConnection:
        if self._trust:
            return HTTPSConnection(*self._address, timeout=PATIENCE, context=self._trust)
        return HTTPConnection(*self._address, timeout=PATIENCE)

    def request(self, path: str, body: str | None = None, headers: dict[str, str] | None = None) -> Response:
        origin = "{}://{}:{}".format("https" if self._trust else "http", *self._address)
        own = {"Origin": origin if body is not None else "", "Cookie": self.cookie, "Accept-Encoding": "gzip"}
        sent = {name: value for name, value in (own | (headers or {})).items() if value}
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, body and body.encode(), sent)
            response = connection.getresponse()
            content = response.read()
        is_compressed = response.headers["Content-Encoding"] == "gzip"
        return Response(response.status, response.headers, gzip.decompress(content) if is_compressed else content)

    def log_in(self, password: str) -> Response:
        response = self.request("/login", password)
        if response.status == 200:
            self.cookie = response.headers["Set-Cookie"].split(";")[0]
            self.proof = response.body.decode().strip()
        return response

    def send(self, command: str, *arguments: object) -> Response:
        line = " ".join([command, *map(quote, arguments)])
        return self.request("/commands", line, {"Rondo-Proof": self.proof, "Rondo-Needs": "1"})

    def __call__(self, command: str, *arguments: object) -> Reply:
        text = self.send(command, *arguments).body.decode()
        if not text.endswith("list_OK\nOK\n"):
            raise Ack(text)
        return Reply((key, value) for key, _, value in (line.partition(": ") for line in text.split("\n")[:-3]))
