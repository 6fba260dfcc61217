"""MPRIS, driven by playerctl on a bus of the test's own."""

import shutil
from contextlib import closing
from pathlib import Path
from signal import SIGKILL
from urllib.parse import unquote

import pytest
from harness.server import LIBRARY, Server
from harness.songs import write_long_song
from harness.waiting import wait_for_text, wait_until

PLAYER = ["--session", "--dest", "org.mpris.MediaPlayer2.rondo", "--object-path", "/org/mpris/MediaPlayer2"]


@pytest.fixture
def bus(server):
    address = f"unix:path={server.runtime}/bus"
    server.environment["DBUS_SESSION_BUS_ADDRESS"] = address
    daemon = server.spawn("dbus-daemon", "--session", "--nofork", f"--address={address}")
    wait_until((server.runtime / "bus").exists, "the bus")
    return daemon


@pytest.fixture
def client(server, bus):
    for number in "12":
        tags = {"title": f"Wäve {number}", "artist": "Shore", "album": "Tides", "track": number}
        write_long_song(server.music / f"Ti des/{number}.flac", **tags)
    shutil.copy(LIBRARY / "art/both/cover.jpg", server.music / "Ti des")
    client = server.start(server.configure())
    client("add", "")
    wait_until(lambda: server.run("playerctl", "--list-all") == "rondo\n", "the player on the bus")
    return client


def call(server, method, *arguments):
    return server.run("gdbus", "call", *PLAYER, "--method", f"org.mpris.MediaPlayer2.Player.{method}", "--", *arguments)


def test_playerctl_drives_playback(server, client):
    for command, expected in [
        ("play", {"state": "play", "song": "0"}),
        ("play-pause", {"state": "pause"}),
        ("next", {"state": "pause", "song": "1"}),
        ("previous", {"state": "pause", "song": "0"}),
        ("position 30", {"elapsed": "30.000"}),
        ("position 10-", {"elapsed": "20.000"}),
        ("shuffle on", {"random": "1"}),
        ("loop track", {"repeat": "1", "single": "1"}),
        ("loop playlist", {"repeat": "1", "single": "0"}),
        ("volume 0.35", {"volume": "35"}),
        ("volume 7", {"volume": "100"}),
        ("stop", {"state": "stop"}),
    ]:
        server.run("playerctl", *command.split())
        client.wait_for_status(**expected)


def test_playerctl_reads_the_song_and_its_cover(server, client):
    client.run_list("play 1", "pause 1", "seekcur 12", "setvol 50", "repeat 1")
    fields = "status title artist album xesam:trackNumber mpris:length position volume xesam:url".split()
    shown = server.run("playerctl", "metadata", "--format", "|".join(f"{{{{{field}}}}}" for field in fields))
    assert shown == f"Paused|Wäve 2|Shore|Tides|2|600000000|12000000|0.5|file://{server.music}/Ti%20des/2.flac\n"
    assert server.run("playerctl", "loop") == "Playlist\n"
    wait_until(lambda: "artUrl" in server.run("playerctl", "metadata"), "the cover")
    cover = Path(unquote(server.run("playerctl", "metadata", "mpris:artUrl").strip().removeprefix("file://")))
    assert cover.read_bytes().startswith(b"\xff\xd8")
    server.stop()
    assert not cover.exists()


def test_the_cover_of_a_killed_server_is_removed_by_the_next(server, client):
    client("play")
    wait_until(lambda: "artUrl" in server.run("playerctl", "metadata"), "the cover")
    [cover] = server.runtime.glob("rondo/cover-*")
    server.stop(SIGKILL)
    server.start(server.configure())
    assert not cover.exists()


def test_other_clients_changes_are_signalled(server, client):
    signals = server.home / "signals"
    server.spawn("gdbus", "monitor", *PLAYER, stdout=signals)
    wait_until(lambda: "is owned by" in signals.read_text(), "the monitor")
    for command, words in [
        ("play", "'PlaybackStatus': <'Playing'>"),
        ("next", "'xesam:title': <'Wäve 2'>"),
        ("seekcur 42", "Seeked (int64 42000000,)"),
        ("setvol 25", "{'Volume': <0.25>}"),
        ("random 1", "{'Shuffle': <true>}"),
    ]:
        client.run_list(command)
        wait_for_text(signals.read_text, words)


def test_a_seek_that_makes_no_sense_follows_the_specification(server, client):
    client.run_list("play", "pause 1", "seekcur 5")
    call(server, "SetPosition", "/rondo/track/999", "1000000")
    call(server, "SetPosition", f"/rondo/track/{client.status()['songid']}", "-1")
    assert client.status()["elapsed"] == "5.000"
    call(server, "Seek", -(2**63))
    assert client.status()["elapsed"] == "0.000"
    call(server, "Seek", 2**63 - 1)
    assert client.status()["song"] == "1"


def test_a_second_server_has_a_name_of_its_own(server, client):
    with closing(Server()) as other:
        other.environment["DBUS_SESSION_BUS_ADDRESS"] = server.environment["DBUS_SESSION_BUS_ADDRESS"]
        other.start(other.configure())
        names = {"rondo", f"rondo.instance{other.pid}"}
        wait_until(lambda: set(server.run("playerctl", "--list-all").split()) == names, "both players")


def test_the_server_outlives_its_bus_in_silence(server, bus, client):
    before = server.log
    bus.terminate()
    bus.wait()
    client.run_list("play", "next", "setvol 5")
    assert (server.stop(), server.log) == (0, before)
