"""What cannot work is named, and stops no more than it must."""

import random
import socket

import pytest
from harness.client import Ack
from harness.songs import write_long_song, write_song
from harness.waiting import wait_until


def refusal(server, *arguments):
    """The one line with which the start fails."""
    result = server.run_to_exit(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line


def test_a_missing_folder_stops_the_start(server):
    assert str(server.home / "Musik") in refusal(server, "Musik", "--port", server.port)


def test_a_busy_port_stops_the_start(server):
    with socket.create_server(("127.0.0.1", server.port)):
        line = refusal(server, server.music, "--port", server.port)
    assert str(server.port) in line and "--port" in line


def test_a_locked_data_folder_stops_the_second_server_only(server):
    client = server.start(server.music, "--port", server.port)
    line = refusal(server, server.music, "--listen", server.home / "second")
    assert str(server.home / ".local/share/rondo") in line and "--data" in line
    assert client.status()["state"] == "stop"


def test_a_wrong_setting_stops_the_start(server):
    file = server.configure('auto_updat "yes"')
    assert f'{file}:3: unknown setting "auto_updat"; did you mean "auto_update"?' in refusal(server, file)


def test_a_wrong_output_stops_the_start(server):
    file = server.configure("audio_output {", 'type "null"', 'name "Den"', 'format "loud"', "}")
    line = refusal(server, file)
    assert f"{file}:6" in line and "format" in line


def test_a_wrong_option_stops_the_start(server):
    assert 'did you mean "--port"?' in refusal(server, "--prot", server.port)


def test_corrupt_files_are_logged_and_skipped(server):
    good = write_song(server.music / "good.flac")
    corrupt = {
        "empty.mp3": b"",
        "noise.ogg": random.Random(1).randbytes(20_000),
        "page.m4a": b"<html>Not found</html>",
        "stump.flac": good.read_bytes()[:12],
    }
    for name, content in corrupt.items():
        (server.music / name).write_bytes(content)
    client = server.start(server.music, "--port", server.port)
    assert client("listall").values("file") == ["good.flac"]
    assert [name for name in corrupt if name not in server.log] == []


@pytest.mark.parametrize(
    "damage", [lambda song: song.unlink(), lambda song: song.write_text("?")], ids=["gone", "corrupt"]
)
def test_a_song_that_cannot_play_sets_error_and_the_next_plays(server, damage):
    bad = write_song(server.music / "a.flac")
    write_long_song(server.music / "b.flac")
    client = server.start(server.configure())
    client("add", "")
    damage(bad)
    client("play")
    client.wait_for_status(state="play", song="1")
    assert "a.flac" in client.status()["error"]
    wait_until(lambda: float(client.status()["elapsed"]) > 0, "the next song to advance")
    client("clearerror")
    assert "error" not in client.status()


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("bogus", r'\[5@0\] \{\} unknown command "bogus"'),
        ('add "open', r"\[5@0\] \{\} Missing closing"),
        ("play 99999999999999999999", r"\[2@0\] \{play\}"),
        ("status now", r"\[2@0\] \{status\}"),
        ("add missing.flac", r"\[50@0\] \{add\}"),
    ],
)
def test_a_malformed_command_gets_an_ack_and_the_connection_goes_on(server, line, answer):
    client = server.start(server.configure())
    with pytest.raises(Ack, match=answer):
        client(line)
    assert client.status()["state"] == "stop"
