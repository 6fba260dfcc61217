"""A bare client of the MPD protocol."""

import socket
from pathlib import Path

from .waiting import PATIENCE, wait_until

Address = tuple[str, int] | Path


class Ack(Exception):
    """The server refused a command."""


class Reply(list[tuple[str, str]]):
    binary = b""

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
        self.greeting = self.read_line()

    def __call__(self, command: str, *arguments: object) -> Reply:
        self.send(" ".join([command, *map(quote, arguments)]))
        return self.receive()

    def send(self, *lines: str) -> None:
        """Writes the lines at once. A lone surrogate stands for a byte that is not UTF-8."""
        self.write("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))

    def write(self, data: bytes) -> None:
        self._stream.write(data)
        self._stream.flush()

    def receive(self) -> Reply:
        reply = Reply()
        while (line := self.read_line()) != "OK":
            if line.startswith("ACK "):
                raise Ack(line)
            key, value = (line, "") if line == "list_OK" else line.split(": ", 1)
            reply.append((key, value))
            if key == "binary":
                reply.binary = self._stream.read(int(value))
                assert self.read_line() == ""
        return reply

    def run_list(self, *lines: str, begin: str = "command_list_begin") -> Reply:
        self.send(begin, *lines, "command_list_end")
        return self.receive()

    def picture(self, command: str, uri: str) -> bytes:
        """Fetches all the chunks of `albumart` or `readpicture`."""
        reply = self(command, uri, 0)
        data = reply.binary
        while reply.binary and len(data) < int(dict(reply)["size"]):
            reply = self(command, uri, len(data))
            data += reply.binary
        return data

    def queue(self) -> list[str]:
        return self("playlistinfo").values("file")

    def status(self) -> dict[str, str]:
        return dict(self("status"))

    def wait_for_status(self, **expected: str) -> None:
        wait_until(lambda: expected.items() <= self.status().items(), f"the status {expected}")

    def wait_for_scan(self) -> None:
        wait_until(lambda: "updating_db" not in self.status(), "the end of the scan")

    def close(self) -> None:
        self._stream.close()

    def read_line(self) -> str:
        line = self._stream.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the server closed the connection")
        return line[:-1].decode()
