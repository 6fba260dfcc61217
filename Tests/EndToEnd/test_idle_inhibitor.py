"""`inhibit_idle`, with the test in logind's place on a bus of its own."""

import os
import select
from contextlib import closing

import pytest
from harness.songs import write_long_song
from harness.waiting import PATIENCE, wait_until
from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection


class Logind:
    def __init__(self, address):
        self.connection = open_dbus_connection(address, enable_fds=True)
        self.connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.login1"))

    def next_call(self):
        while (message := self.connection.receive(timeout=PATIENCE)).header.message_type != MessageType.method_call:
            pass
        assert message.header.fields[HeaderFields.member] == "Inhibit"
        assert message.body == ("idle", "rondo", "Playing music", "block")
        return message

    def grant(self):
        """Returns a pipe, which ends when the lock does."""
        reading, writing = os.pipe()
        self.connection.send(new_method_return(self.next_call(), "h", (writing,)))
        os.close(writing)
        return open(reading, "rb")

    def close(self):
        self.connection.close()


def is_released(lock, patience=0.0):
    return bool(select.select([lock], [], [], patience)[0])


@pytest.fixture
def logind(server):
    address = server.environment["DBUS_SYSTEM_BUS_ADDRESS"]
    server.spawn("dbus-daemon", "--session", "--nofork", f"--address={address}")
    wait_until((server.runtime / "system-bus").exists, "the bus")
    for name in "ab":
        write_long_song(server.music / f"{name}.flac")
    with closing(Logind(address)) as logind:
        yield logind


def test_the_machine_is_kept_awake_while_something_plays(server, logind):
    client = server.start(server.configure('inhibit_idle "yes"'))
    client("add", "/")
    for ending in ("pause", "stop"):
        client("play", 0)
        with logind.grant() as lock:
            client("next")
            wait_until(lambda: float(client.status()["elapsed"]) > 0.2, "the next song")
            assert not is_released(lock)
            client(ending)
            assert is_released(lock, PATIENCE)


def test_a_refusal_is_logged_and_the_music_plays(server, logind):
    client = server.start(server.configure('inhibit_idle "yes"'))
    client.run_list("add /", "play")
    logind.connection.send(new_error(logind.next_call(), "org.freedesktop.DBus.Error.AccessDenied"))
    wait_until(lambda: "does not keep the machine awake: org.freedesktop.DBus.Error.Access" in server.log, "the log")
    assert client.status()["state"] == "play"
