"""Outputs to a real PipeWire, JACK server and snapclient."""

import array
import contextlib
import socket
import struct
import wave

import pytest
from harness.pipewire import PipeWire
from harness.server import SILENT_OUTPUT, output_block
from harness.songs import frame_numbers, runs, seconds_of_tone, write_counting_song, write_tone
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.peers

RATE = 48000


def start(server, type, more="", **parameters):
    client = server.start(server.configure(outputs=output_block(type, **parameters) + more))
    client.run_list("add /", "repeat 1")
    return client


def test_pipewire_loses_nothing_at_a_pause(server):
    def heard():
        return frame_numbers(pipewire.recorded())

    def hear_more():
        count = len(heard())
        wait_until(lambda: len(heard()) > count + RATE // 2, "more sound")

    pipewire = PipeWire(server)
    write_counting_song(server.music / "song.flac", seconds=60)
    client = start(server, "pipewire", target="speakers")
    client("play")
    pauses = []
    for _ in range(3):
        hear_more()
        client("pause", 1)
        pipewire.wait_for_silence()
        pauses.append(len(heard()))
        client("pause", 0)
    hear_more()
    # On a busy machine the recorder may miss a cycle anywhere, so only the joins are looked at.
    numbers = heard()
    assert [numbers[place] - numbers[place - 1] for place in pauses] == [1, 1, 1]
    assert "error" not in client.status()


class Jack:
    def __init__(self, server):
        self.server = server
        self.name = server.home.name
        server.environment |= {"JACK_DEFAULT_SERVER": self.name, "JACK_NO_AUDIO_RESERVATION": "1"}

    def start(self):
        # In synchronous mode a busy machine delays a cycle rather than dropping it.
        options = ["--no-realtime", "--sync", "--timeout", 5000, "--name", self.name]
        self.process = self.server.spawn("jackd", *options, "-d", "dummy", "--rate", RATE, "--period", 2048)
        self.server.run("jack_wait", "--wait", "--timeout", int(PATIENCE))

    def stop(self):
        """A server that is killed leaves its shared memory behind."""
        self.process.terminate()
        self.process.wait(PATIENCE)

    def connections(self, port):
        return self.server.run("jack_lsp", "--connections", port).split()[1:]


@pytest.fixture
def jack(server):
    jack = Jack(server)
    jack.start()
    yield jack
    jack.stop()


def test_jack_gets_every_sample_across_a_pause(server, jack):
    write_counting_song(server.music / "song.flac", seconds=60)
    client = start(server, "jack", server_name=jack.name)
    client("play")
    wait_until(lambda: float(client.status()["elapsed"]) > 0, "sound")
    assert [jack.connections(f"rondo:{side}") for side in ("left", "right")] == [
        ["system:playback_1"],
        ["system:playback_2"],
    ]
    recording = server.home / "recording.wav"
    recorder = server.spawn("jack_rec", "-f", recording, "-d", 3, "-b", 32, "-B", 500000, "rondo:left", "rondo:right")
    wait_until(lambda: recording.exists() and recording.stat().st_size > RATE * 2, "the recording to begin")
    client("pause", 1)
    size = recording.stat().st_size
    wait_until(lambda: recording.stat().st_size > size + RATE * 3 or recorder.poll() is not None, "the pause")
    client("pause", 0)
    recorder.wait(PATIENCE)
    with wave.open(str(recording)) as file:
        samples = array.array("i", file.readframes(file.getnframes()))
    sound = array.array("h", (round(sample / 2**16) for sample in samples)).tobytes()
    [stretch] = runs(frame_numbers(sound))
    assert RATE // 4 <= len(stretch) < 3 * RATE


def test_jack_takes_its_ports_from_the_settings_and_is_rejoined(server, jack):
    write_tone(server.music / "a.flac", 1000, seconds=9, rate=44100)
    ports = {"client_name": "Den", "source_ports": "a, b, c", "destination_ports": "system:playback_2"}
    client = start(server, "jack", SILENT_OUTPUT, **ports)
    client("play")
    wait_until(lambda: jack.connections("system:playback_2") == ["Den:a", "Den:b", "Den:c"], "the connections")
    jack.stop()
    wait_until(lambda: "JACK" in client.status().get("error", ""), "the error")
    jack.start()
    wait_until(lambda: len(jack.connections("system:playback_2")) == 3, "the connections again")
    wait_until(lambda: "error" not in client.status(), "the error to go")
    client("disableoutput", 0)
    wait_until(lambda: jack.connections("system:playback_2") == [], "the ports to go")


def test_snapclients_play_the_sound_and_a_deaf_one_holds_up_nobody(server):
    def has_played(recording):
        return recording.exists() and seconds_of_tone(recording.read_bytes()[-RATE * 4 :], 1000, RATE) >= 0.5

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) != 0

    write_tone(server.music / "a.flac", 1000, seconds=9, rate=44100)
    port = server.reserve_port()
    client = start(server, "snapcast", port=port, bind_to_address="127.0.0.1", format="48000:16:2")
    wait_until(lambda: "serves Snapcast" in server.log, "the port")
    with contextlib.ExitStack() as stack:
        deaf, rude = (stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE)) for _ in range(2))
        deaf.sendall(struct.pack("<3H5I", 5, 1, 0, 0, 0, 0, 0, 6) + b"\2\0\0\0{}")
        rude.sendall(b"\xff" * 26)
        assert rude.recv(1) == b""

        recordings = [server.home / room for room in ("kitchen", "hall")]
        for recording in recordings:
            player = f"--player=file:filename={recording}"
            server.spawn("snapclient", "--host=127.0.0.1", f"--port={port}", f"--hostID={recording.name}", player)
        client("play")
        wait_until(lambda: all(map(has_played, recordings)), "the tone in both rooms")
    client("pause", 1)
    wait_until(lambda: not any(recordings[0].read_bytes()[-RATE:]), "silence")
    client("pause", 0)
    wait_until(lambda: has_played(recordings[0]), "the tone again")

    client("disableoutput", 0)
    wait_until(is_closed, "the port to close")
