"""A sound card that is busy, suspended or absent."""

import subprocess
from pathlib import Path

import harness
import pytest
from harness.server import output_block
from harness.songs import frame_numbers, runs, write_counting_song
from harness.waiting import wait_until


def start_with_faults(server, *faults):
    """Returns a client, and a function that tells which stretches of the song the card has received."""
    library, sound = server.home / "faults.so", server.home / "sound"
    source = Path(harness.__file__).with_name("alsa_faults.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
    server.environment["LD_PRELOAD"] = str(library)
    for fault in faults:
        (server.home / fault).touch()
    write_counting_song(server.music / "song.flac", seconds=2)
    client = server.start(server.configure(outputs=output_block("alsa", device=f"file:FILE={sound},FORMAT=raw")))
    client("add", "/")
    return client, lambda: runs(frame_numbers(sound.read_bytes()))


def test_a_busy_card_pauses_in_place_until_play(server):
    client, received = start_with_faults(server, "busy")
    client("seek", 0, 1)
    client.wait_for_status(state="pause", elapsed="1.000")
    assert client.status()["error"].endswith("is in use by another program")
    (server.home / "busy").unlink()
    client("play")
    client.wait_for_status(state="stop")
    assert received() == [range(48001, 96001)]


@pytest.mark.parametrize("faults", [["suspended"], ["suspended", "cannot-resume"]])
def test_the_song_goes_on_after_a_suspend(server, faults):
    client, received = start_with_faults(server, *faults)
    client("play")
    client.wait_for_status(state="stop")
    assert not (server.home / "suspended").exists()
    assert "error" not in client.status()
    assert received() == [range(1, 96001)]


@pytest.mark.skipif(any(Path("/dev/snd").glob("controlC*")), reason="this machine has a sound card")
def test_with_no_card_the_server_says_so_and_keeps_time(server):
    (server.home / ".asoundrc").write_text("pcm.!default { type hw; card 0 }\n")
    write_counting_song(server.music / "song.flac", seconds=1)
    client = server.start(server.music, "--port", server.port)
    assert "No sound card was found" in server.log
    assert client("outputs").values("plugin") == ["alsa"]
    client.run_list("add /", "play")
    client.wait_for_status(state="stop")
    wait_until(lambda: "error" not in client.status(), "the error to end with the music")
