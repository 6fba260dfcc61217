"""A bare client of the MPD protocol."""

import socket
from pathlib import Path

from .waiting import PATIENCE, wait_until

Address = tuple[str, int] | Path


class Ack(Exception):
    """The server refused a command."""


class Reply(list[tuple[str, str]]):
    def values(self, key: str) -> list[str]:
        return [value for name, value in self if name == key]


def quote(argument: object) -> str:
    return '"' + str(argument).replace("\\", "\\\\").replace('"', '\\"') + '"'


class Client:
    def __init__(self, address: Address) -> None:
        family = (
            socket.AF_UNIX if isinstance(address, Path) else socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        )
        with socket.socket(family) as connection:
            connection.settimeout(PATIENCE)
            connection.connect(str(address) if isinstance(address, Path) else address)
            # The stream keeps the connection open.
            self._stream = connection.makefile("rwb")
        self.greeting = self._read_line()

    def __call__(self, command: str, *arguments: object) -> Reply:
        self._stream.write(" ".join([command, *map(quote, arguments)]).encode() + b"\n")
        self._stream.flush()
        reply = Reply()
        while (line := self._read_line()) != "OK":
            if line.startswith("ACK "):
                raise Ack(line)
            key, value = line.split(": ", 1)
            reply.append((key, value))
        return reply

    def status(self) -> dict[str, str]:
        return dict(self("status"))

    def wait_for_status(self, **expected: str) -> None:
        wait_until(lambda: expected.items() <= self.status().items(), f"the status {expected}")

    def wait_for_scan(self) -> None:
        wait_until(lambda: "updating_db" not in self.status(), "the end of the scan")

    def close(self) -> None:
        self._stream.close()

    def _read_line(self) -> str:
        line = self._stream.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the server closed the connection")
        return line[:-1].decode()
