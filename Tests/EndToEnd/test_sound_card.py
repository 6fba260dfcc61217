"""ALSA in real time, with PulseAudio's null sink for a sound card. What is checked is the sink's recording."""

import pytest
from harness.pulse import RATE, Pulse
from harness.server import output_block
from harness.songs import frame_numbers, runs, seconds_of_tone, write_counting_song, write_tone
from harness.waiting import wait_until


@pytest.fixture
def pulse(server):
    pulse = Pulse(server)
    pulse.start()
    return pulse


def start(server, type="alsa", /, **parameters):
    # A long buffer rides out a busy machine.
    defaults = {"device": "card", "buffer_time": 2_000_000} if type == "alsa" else {}
    client = server.start(server.configure(outputs=output_block(type, **defaults, **parameters)))
    client("add", "/")
    return client


def heard(pulse):
    return frame_numbers(pulse.recorded())


def wait_to_hear(pulse, second):
    wait_until(lambda: max(heard(pulse), default=0) >= second * RATE, f"second {second} to be heard")


def test_play_pause_and_seek_are_heard_to_the_sample(server, pulse):
    write_counting_song(server.music / "song.flac", seconds=60)
    client = start(server)
    client("play")
    wait_to_hear(pulse, 1)
    client("pause", 1)
    pulse.wait_for_silence()
    paused_at = heard(pulse)[-1]
    assert float(client.status()["elapsed"]) == pytest.approx(paused_at / RATE, abs=0.5)

    client("pause", 0)
    wait_to_hear(pulse, paused_at / RATE + 0.5)
    client("seekcur", 59)
    client.wait_for_status(state="stop")
    pulse.wait_for_silence()
    before, after = runs(heard(pulse))
    assert before.start == 1
    assert after == range(59 * RATE + 1, 60 * RATE + 1)


def test_a_change_of_rate_keeps_pitch_and_length(server, pulse):
    songs = [(1000, 44100), (2000, 96000), (3000, 48000)]
    for pitch, rate in songs:
        write_tone(server.music / f"{pitch}.flac", pitch, seconds=1, rate=rate)
    client = start(server)
    client("play")
    client.wait_for_status(state="stop")
    pulse.wait_for_silence()
    assert [seconds_of_tone(pulse.recorded(), pitch, RATE) for pitch, _ in songs] == pytest.approx([1] * 3, abs=0.16)
    assert "error" not in client.status()


@pytest.mark.parametrize("type", ["alsa", "pulse"])
def test_a_lost_sink_pauses_and_play_goes_on_once_it_is_back(server, pulse, type):
    write_counting_song(server.music / "song.flac", seconds=60)
    client = start(server, type, **({"server": pulse.address, "sink": "speakers"} if type == "pulse" else {}))
    client("play")
    wait_to_hear(pulse, 1)
    pulse.kill()
    client.wait_for_status(state="pause")
    status = client.status()
    assert status["error"].startswith(f'Failed to play on "Out" ({type})')
    position = float(status["elapsed"])
    assert position == pytest.approx(heard(pulse)[-1] / RATE, abs=1.5)

    client("play")
    wait_until(lambda: "cannot be reached" in client.status().get("error", ""), "the second error")
    client.wait_for_status(state="pause")
    pulse.start()
    client("play")
    wait_to_hear(pulse, position + 0.5)
    assert heard(pulse)[0] / RATE == pytest.approx(position, abs=0.002)
    assert "error" not in client.status()


@pytest.mark.parametrize("type", ["alsa", "pulse"])
def test_the_hardware_mixer_is_set_and_followed(server, pulse, type):
    pulse.pactl("set-sink-volume", "speakers", "40%")
    where = {"server": pulse.address, "sink": "speakers"} if type == "pulse" else {"mixer_device": "card"}
    client = start(server, type, mixer_type="hardware", **where)
    client.wait_for_status(volume="40")
    client("setvol", 70)
    wait_until(lambda: " 70%" in pulse.pactl("get-sink-volume", "speakers"), "the sink's volume")

    watcher = server.connect()
    watcher.send("idle mixer")
    pulse.pactl("set-sink-volume", "speakers", "25%")
    assert watcher.receive() == [("changed", "mixer")]
    assert client.status()["volume"] == "25"


def test_the_hardware_keeps_its_volume_over_a_stored_one_and_may_come_late(server, pulse):
    client = start(server, mixer_type="software")
    client("setvol", 10)
    server.stop()
    pulse.pactl("set-sink-volume", "speakers", "60%")
    client = start(server, mixer_device="card", mixer_control="Master", mixer_index=0)
    client.wait_for_status(volume="60")
    assert " 60%" in pulse.pactl("get-sink-volume", "speakers")

    pulse.kill()
    wait_until(lambda: "volume" not in client.status(), "the volume to go")
    pulse.start()
    client.wait_for_status(volume="100")


def test_a_wrong_mixer_control_is_answered_with_the_right_ones(server, pulse):
    client = start(server, mixer_device="card", mixer_control="PCM")
    wait_until(lambda: 'no volume control "PCM" with index 0; it has "Master"' in server.log, "the warning")
    assert "volume" not in client.status()
