"""From mpc to the samples that ALSA receives, under `rondo FOLDER` with no configuration."""

import array
import math
import re

import pytest
from harness.alsa import AlsaCapture
from harness.songs import decode, write_song
from harness.waiting import wait_until


def test_mpc_finds_queues_and_plays_a_flac_bit_for_bit(server):
    uri = "Vela/Tides/01 Luminescence.flac"
    song = write_song(server.music / uri, seconds=20, rate=44100, artist="Vela", title="Luminescence")
    write_song(server.music / "Vela/Tides/02 Undertow.flac", artist="Vela", title="Undertow")
    samples = decode(song, "s16le")

    with AlsaCapture(server.home).held_back("S16_LE-44100-2") as receive:
        client = server.start(server.music, "--port", server.port)
        found = server.mpc("search", "any", "lumine")
        assert found == uri + "\n"
        server.mpc("add", stdin=found)
        assert server.mpc("playlist") == "Vela - Luminescence\n"
        # Debian's mpc has no command that sends playlistadd.
        client("playlistadd", "evening", uri)
        server.mpc("clear")
        assert server.mpc("lsplaylists") == "evening\n"
        server.mpc("load", "evening")

        server.mpc("play")
        title, progress, options = server.mpc("status").splitlines()
        assert title == "Vela - Luminescence"
        assert re.match(r"\[playing\] +#1/1 +0:\d\d/0:20", progress)
        assert options.startswith("volume:100%")

        wait_until(lambda: len(receive()) >= len(samples) and client.status()["state"] == "stop", "the song's end")
        received = receive()

    is_exact = received.startswith(samples)
    assert is_exact
    assert not any(received[len(samples) :]), "only silence may follow the song"
    assert "error" not in client.status()


@pytest.mark.parametrize(("suffix", "rate"), [("mp3", 44100), ("ogg", 44100), ("opus", 48000), ("m4a", 44100)])
def test_a_lossy_song_sounds_as_the_reference_decoder_has_it(server, suffix, rate):
    seconds = 2
    song = write_song(server.music / f"song.{suffix}", seconds=seconds, rate=rate, title="Luminescence")
    # FFmpeg leaves the encoder's padding on the end of some formats.
    reference = array.array("f", decode(song, "f32le"))[: seconds * rate * 2]
    alsa = AlsaCapture(server.home)
    client = server.start(server.music, "--port", server.port)

    server.mpc("add", stdin=server.mpc("search", "any", "lumine"))
    server.mpc("play")
    client.wait_for_status(state="stop")
    assert "error" not in client.status()
    wait_until(lambda: len(alsa.stereo_samples(rate)) >= seconds * rate * 2, "every sample")

    received = alsa.stereo_samples(rate)
    # Two decoders differ by rounding; being one sample early or late gives more than 0.01.
    error = math.dist(received[: len(reference)], reference) / math.hypot(*reference)
    assert error < 0.002
    assert not any(received[len(reference) :]), "only silence may follow the song"
