"""Talk to the web port as the page does."""

import http.client

from server import PATIENCE


class PageClient:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        self.headers = {"Origin": f"http://127.0.0.1:{port}", "Accept-Encoding": "gzip"}

    def fetch(self, path: str, body: str | None = None) -> bytes:
        """A POST if there is a body. The answer stays compressed."""
        self.connection.request("GET" if body is None else "POST", path, body and body.encode(), self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"the answer is {response.status} {response.reason}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return answer

    def log_in(self, password: str) -> None:
        self.headers["Rondo-Proof"] = self.fetch("/login", password).decode().strip()

    def close(self) -> None:
        self.connection.close()
