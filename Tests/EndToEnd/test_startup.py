"""The ways to start and stop."""

import contextlib
import os
import pty
import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.client import Ack
from harness.songs import write_long_song, write_song
from harness.waiting import wait_until


def songs(client):
    return client("listall").values("file")


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def test_a_folder_is_served_and_nothing_is_written_into_it(server):
    song = write_song(server.home / "My Records/a.flac")
    client = server.start("My Records/", "--port", server.port)
    assert client.greeting == "OK MPD 0.24.0"
    assert songs(client) == ["a.flac"]
    assert list(song.parent.iterdir()) == [song]
    assert any((server.home / ".local/share/rondo").iterdir())


def test_a_file_is_obeyed_and_what_has_no_effect_is_logged(server):
    write_song(server.music / "a.flac")
    file = server.configure('password "sesame@read"', 'default_permissions "read"', 'audio_buffer_size "8 MB"')
    client = server.start("--no-daemon", file)
    assert songs(client) == ["a.flac"]
    assert client("outputs").values("outputname") == ["Silence"]
    with pytest.raises(Ack, match=r"ACK \[4@0\]"):
        client("add", "a.flac")
    assert server.log.count("audio_buffer_size") == 1


def test_with_no_argument_the_music_folder_is_served(server):
    write_song(server.music / "a.flac")
    assert songs(server.start("--port", server.port)) == ["a.flac"]


def test_with_no_argument_the_users_mpd_configuration_is_read(server):
    server.configure(name=".config/mpd/mpd.conf")
    assert server.start()("outputs").values("outputname") == ["Silence"]


@pytest.mark.parametrize(("option", "start"), [("--help", "Usage: rondo"), ("--version", "rondo 0.")])
def test_help_and_version(server, option, start):
    result = server.run_to_exit(option)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith(start) and result.stdout.endswith("\n")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_a_signal_ends_it_cleanly_in_the_middle_of_a_song(server, how):
    write_long_song(server.music / "a.flac")
    client = server.start(server.configure())
    client("add", "a.flac")
    client("play")
    assert server.stop(how) == 0


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_queue_options_and_playlists_come_back(server, how):
    for name in "abc":
        write_long_song(server.music / f"{name}.flac")
    file = server.configure()
    client = server.start(file)
    client("add", "")
    client("move", 2, 0)
    client("playlistadd", "evening", "b.flac")
    client("play", 1)
    client("pause", 1)
    client("setvol", 37)
    options = {"repeat": "1", "random": "1", "single": "1", "consume": "1"}
    for name, value in options.items():
        client(name, value)
    server.stop(how)

    client = server.start(file)
    assert client("playlistinfo").values("file") == ["c.flac", "a.flac", "b.flac"]
    assert client("listplaylist", "evening").values("file") == ["b.flac"]
    expected = {**options, "volume": "37", "state": "pause", "song": "1"}
    assert {name: client.status().get(name) for name in expected} == expected


@pytest.mark.parametrize(
    "host", ["127.0.0.1", pytest.param("::1", marks=pytest.mark.skipif(not has_ipv6(), reason="IPv6 is off"))]
)
@pytest.mark.parametrize("is_named", [False, True], ids=["by default", "when named"])
def test_it_listens_on_loopback(server, host, is_named):
    listen = ["--listen", host] if is_named else []
    client = server.start(server.music, "--port", server.port, *listen, address=(host, server.port))
    assert client.status()["state"] == "stop"


def test_by_default_it_has_a_private_socket_and_no_other_address(server):
    path = server.runtime / "mpd/socket"
    client = server.start(server.music, "--port", server.port, address=path)
    assert client("config").values("music_directory") == [str(server.music)]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    # This address is also on the loopback interface, but only a listener on all addresses would get it.
    with pytest.raises(ConnectionRefusedError):
        server.connect(("127.0.0.2", server.port))


def test_a_named_socket_replaces_tcp_and_is_taken_back_after_a_crash(server):
    path = server.home / "socket"
    for _ in range(2):
        server.start(server.music, "--port", server.port, "--listen", path, address=path)
        with pytest.raises(ConnectionRefusedError):
            server.connect()
        server.stop(signal.SIGKILL)


@pytest.fixture
def many_songs(server):
    """Enough of them for a scan to have some progress to show."""
    song = write_song(server.home / "song.flac", silent=True)
    for album in range(100):
        (server.music / str(album)).mkdir()
        for track in range(20):
            os.link(song, server.music / f"{album}/{track}.flac")


def read_until_closed(terminal):
    output = b""
    # A terminal reports its end as an error.
    with contextlib.suppress(OSError), open(terminal, "rb", buffering=0) as screen:
        while chunk := screen.read(4096):
            output += chunk
    return output.decode()


@pytest.mark.usefixtures("many_songs")
def test_a_scan_shows_a_progress_bar_on_a_terminal(server):
    screen, terminal = pty.openpty()
    with ThreadPoolExecutor() as pool:
        output = pool.submit(read_until_closed, screen)
        try:
            server.start(server.music, "--port", server.port, terminal=terminal)
        finally:
            os.close(terminal)
            server.stop()
    *redrawn, last = output.result().split("\r\x1b[K")
    assert any("%" in line and "\n" not in line for line in redrawn)
    assert last == "" or last.endswith("\n"), "the bar was left on the screen"


@pytest.mark.usefixtures("many_songs")
def test_a_scan_logs_plain_lines_elsewhere(server):
    server.start(server.music, "--port", server.port)
    wait_until(lambda: "2000 songs" in server.log.replace(",", ""), "the scan's summary")
    assert "\r" not in server.log and "\x1b" not in server.log
