"""A file that crashes a library costs that file, once."""

import os
import subprocess
from pathlib import Path
from signal import Signals

import pytest
from harness.songs import ffmpeg, write_long_song, write_song

FAULTS = {
    "null": {Signals.SIGSEGV},
    "overflow": {Signals.SIGSEGV},
    "abort": {Signals.SIGABRT},
    "trap": {Signals.SIGILL, Signals.SIGTRAP},
}


@pytest.fixture(scope="module")
def faulty_codecs(tmp_path_factory):
    library = tmp_path_factory.mktemp("codecs") / "faulty.so"
    source = Path(__file__).parent / "harness/faulty_codecs.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-w", source, "-o", library], check=True)
    return library


@pytest.fixture
def server(server, faulty_codecs):
    server.environment |= {"LD_PRELOAD": str(faulty_codecs), "FAULT": "null"}
    for name in {"ASAN_OPTIONS", "TSAN_OPTIONS"} & server.environment.keys():
        # A sanitizer is to let these faults through, and does not survive the start of Swift's backtracer.
        server.environment[name] += ":handle_segv=0"
        server.environment["SWIFT_BACKTRACE"] = "enable=no"
    return server


def write_fatal_song(path):
    ffmpeg("-f", "lavfi", "-i", "sine", "-t", 1, "-ac", 1, path)


def start_and_crash(server):
    """Plays the whole library, and returns the signal that the server dies of."""
    client = server.start(server.configure())
    # Together with an edit, `play` is stored before the decoder starts.
    client.send("command_list_begin", 'add ""', "repeat 1", "play", "command_list_end")
    return -server.wait()


@pytest.mark.parametrize("fault", FAULTS)
def test_playback_resumes_past_a_song_that_crashed_the_decoder(server, fault):
    server.environment["FAULT"] = fault
    write_fatal_song(server.music / "a.opus")
    write_long_song(server.music / "b.flac")
    assert start_and_crash(server) in FAULTS[fault]
    client = server.start(server.configure())
    client.wait_for_status(state="play", song="1")
    assert '"a.opus"; It crashed the decoder' in client.status()["error"]

    # The blame outlasts a power cut.
    server.stop(Signals.SIGKILL)
    client = server.start(server.configure())
    client("play", 0)
    client.wait_for_status(state="play", song="1")
    assert "crashed the decoder" in client.status()["error"]


def test_the_blame_falls_on_the_song_that_was_decoded_ahead(server):
    write_song(server.music / "a.flac", seconds=0.5)
    write_fatal_song(server.music / "b.opus")
    write_long_song(server.music / "c.flac")
    start_and_crash(server)
    client = server.start(server.configure())
    client.wait_for_status(state="play", song="2")
    assert '"b.opus"; It crashed the decoder' in client.status()["error"]
    assert "a.flac" not in server.log


@pytest.mark.parametrize("reason", ["changed file", "clean restart"])
def test_a_blamed_song_gets_another_chance(server, reason):
    write_fatal_song(server.music / "a.opus")
    start_and_crash(server)
    client = server.start(server.configure())
    client.wait_for_status(state="stop")
    if reason == "changed file":
        os.utime(server.music / "a.opus", (1, 1))
    else:
        assert server.stop() == 0
        client = server.start(server.configure())
    client.send("play")
    assert server.wait() == -Signals.SIGSEGV


def test_another_crash_pauses_the_next_start_and_a_kill_does_not(server):
    write_long_song(server.music / "a.flac")
    server.start(server.configure()).run_list('add ""', "play")
    assert server.stop(Signals.SIGABRT) == -Signals.SIGABRT
    client = server.start(server.configure())
    assert client.status()["state"] == "pause"
    assert "The last run crashed" in server.log
    client("play")
    server.stop(Signals.SIGKILL)
    assert server.start(server.configure()).status()["state"] == "play"


def test_a_file_that_crashes_the_tag_reader_costs_one_line_until_it_changes(server):
    write_song(server.music / "a.flac")
    (server.music / "b.flac").write_text("POISON")
    write_song(server.music / "c.flac")
    client = server.start(server.configure())
    assert client("listall").values("file") == ["a.flac", "c.flac"]

    def lines_after_update():
        client("update")
        client.wait_for_scan()
        return [line for line in server.log.splitlines() if "b.flac" in line]

    [line] = lines_after_update()
    assert "crashed the tag reader" in line
    server.stop()
    client = server.start(server.configure())
    # A new neighbour has the folder read again.
    write_song(server.music / "d.flac")
    assert lines_after_update() == [line]
    (server.music / "b.flac").write_text("POISON, still")
    assert lines_after_update() == [line, line]
