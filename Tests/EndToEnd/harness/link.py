"""A network between a browser and its server, which fails on request."""

import contextlib
import select
import socket
import threading
import time


class Link:
    """Listens on `port`, and passes what comes to the server's port."""

    def __init__(self, port: int, server_port: int) -> None:
        self.port = port
        # What browsers have sent, and how many bytes they have been sent.
        self.requests = b""
        self.delivered = 0
        # "up"; "down", which refuses; or "tunnel", in which nothing is answered.
        self.state = "up"
        # The link fails by itself once `delivered` reaches this.
        self.allowance = float("inf")
        self._failed_state = "down"
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", port))
        threading.Thread(target=self._accept, daemon=True).start()

    def cut_after(self, size: int, state: str = "down") -> None:
        self._failed_state = state
        self.allowance = self.delivered + size

    def restore(self) -> None:
        self.allowance = float("inf")
        self.state = "up"

    def close(self) -> None:
        self.state = "down"
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=[self._listener.accept()[0]], daemon=True).start()

    def _carry(self, browser: socket.socket) -> None:
        with (
            contextlib.suppress(OSError),
            browser,
            socket.create_connection(("127.0.0.1", self._server_port)) as server,
        ):
            while self.state != "down":
                for end in select.select([browser, server], [], [], 0.05)[0]:
                    while self.state == "tunnel":
                        time.sleep(0.05)
                    if self.state == "down" or not (data := end.recv(1 << 16)):
                        return
                    (server if end is browser else browser).sendall(data)
                    if end is browser:
                        self.requests += data
                    else:
                        self.delivered += len(data)
                        if self.delivered >= self.allowance and self.state == "up":
                            self.state = self._failed_state
