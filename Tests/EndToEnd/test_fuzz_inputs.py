"""The command fuzzer's inputs, as they are and with each of their numbers at an extreme."""

import contextlib
import re
import socket

import pytest
from harness.server import REPOSITORY, output_block
from harness.waiting import PATIENCE

INPUTS = sorted((REPOSITORY / "Tests/FuzzTests/Inputs/commands").iterdir())
NUMBER = re.compile(rb"(?<=[ :+'-])\d+(\.\d+)?")
EXTREMES = [
    *(b"%d" % number for number in (-1, 0, 2**31 - 1, 2**32 - 1, 2**63 - 1, -(2**63), 2**64)),
    *(b"nan", b"inf", b"3e38", b"-3e38", b"1e-320"),
]


def variants(requests):
    """Each goes on for a few lines after the changed number, which may do its harm only then."""
    yield requests
    for number in NUMBER.finditer(requests):
        rest = b"".join(requests[number.end() :].splitlines(keepends=True)[:4])
        for extreme in EXTREMES:
            yield requests[: number.start()] + extreme + rest


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.name)
def test_the_server_outlives(server, path):
    server.copy_library("short", "cue", "art", "Classical")
    client = server.start(server.configure(outputs=output_block("null", "one") + output_block("null", "two")))
    for requests in variants(path.read_bytes()):
        print(requests)
        client.run_list("clear", "add short", "add cue")
        for playlist in client("listplaylists").values("playlist"):
            client("rm", playlist)
        first_id = client("playlistinfo", 0).values("Id")[0]
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
            connection.sendall(requests.replace(b"ID", first_id.encode()) + b"\nstatus\nplaylistinfo\n")
            connection.shutdown(socket.SHUT_WR)
            with contextlib.suppress(ConnectionResetError), connection.makefile("rb") as replies:
                assert replies.read().startswith(b"OK MPD")
        assert "state" in client.status()
    assert server.stop() == 0
