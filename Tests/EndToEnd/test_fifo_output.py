"""The fifo output, alone and feeding Snapcast."""

import os
import time

import pytest
from harness.server import REPOSITORY, output_block
from harness.songs import frame_numbers, runs, seconds_of_tone, write_counting_song, write_long_song, write_tone
from harness.waiting import wait_until


def test_a_reader_gets_every_frame_in_real_time(server):
    write_counting_song(server.music / "song.flac", seconds=3, rate=8000)
    client = server.start(server.configure(outputs=output_block("fifo", path="~/fifo")))
    wait_until((server.home / "fifo").is_fifo, "the pipe")
    with open(server.home / "fifo", "rb") as pipe:
        start = time.monotonic()
        client.run_list("add /", "play")
        assert runs(frame_numbers(pipe.read(3 * 8000 * 4))) == [range(1, 24001)]
    assert time.monotonic() - start > 2.8


def test_an_unread_pipe_keeps_the_newest_whole_frames(server):
    write_counting_song(server.music / "song.flac", seconds=1)
    client = server.start(server.configure(outputs=output_block("fifo", path="~/fifo", format="*:16:3")))
    client.run_list("add /", "play")
    client.wait_for_status(state="stop")
    with open(os.open(server.home / "fifo", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        sound = pipe.read()
    fronts = b"".join(sound[start : start + 4] for start in range(0, len(sound), 6))
    [run] = runs(frame_numbers(fronts))
    assert run.start > 1
    assert run[-1] == 48000


def test_a_file_in_the_way_is_left_alone(server):
    write_long_song(server.music / "song.flac")
    (server.home / "notes").write_text("mine")
    client = server.start(server.configure(outputs=output_block("fifo", path="~/notes")))
    client.run_list("add /", "play")
    client.wait_for_status(state="pause")
    assert "notes is not a named pipe" in client.status()["error"]
    assert (server.home / "notes").read_text() == "mine"


@pytest.mark.peers
def test_the_multi_room_example_plays_in_two_rooms(server):
    write_tone(server.music / "song.flac", 1000, seconds=30, rate=44100)
    for name in ("rondo.conf", "snapserver.conf"):
        text = (REPOSITORY / "examples/multi-room" / name).read_text()
        (server.home / name).write_text(text.replace("/tmp/snapfifo", f"{server.home}/snapfifo"))
    client = server.start(server.home / "rondo.conf", "--port", server.port)
    port = server.reserve_port()
    server.spawn(
        *("snapserver", "--config", server.home / "snapserver.conf", f"--server.datadir={server.home}"),
        *("--stream.bind_to_address=127.0.0.1", f"--stream.port={port}", "--http.enabled=false", "--tcp.enabled=false"),
    )
    rooms = [server.home / name for name in ("kitchen", "study")]
    for room in rooms:
        server.spawn(
            *("snapclient", "--host", "127.0.0.1", "--port", port, "--hostID", room.name),
            *("--player", "file:filename=stdout", "--logsink", "stderr"),
            stdout=room,
        )
    client.run_list("add /", "repeat 1", "play")
    wait_until(lambda: all(seconds_of_tone(room.read_bytes(), 1000, 48000) >= 2 for room in rooms), "the tone")
