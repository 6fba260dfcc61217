"""A mock sound card that is absent, unplugged, paused, suspended, or has formats and speakers of its own."""

import array
import time
from pathlib import Path
from signal import SIGKILL

import pytest
from harness.card import Card, play_to_end
from harness.client import Ack
from harness.server import SILENT_OUTPUT, output_block
from harness.songs import decode, ffmpeg, level_of, write_chord, write_counting_song, write_song
from harness.waiting import wait_until

RATE = 48000


def error_of(client):
    return client.status().get("error", "")


@pytest.fixture(scope="module")
def long_song(tmp_path_factory):
    return write_counting_song(tmp_path_factory.mktemp("cards") / "song.flac", seconds=120)


@pytest.fixture
def song(server, long_song):
    (server.music / "song.flac").write_bytes(long_song.read_bytes())


@pytest.mark.skipif(any(Path("/dev/snd").glob("controlC*")), reason="this machine has a sound card")
def test_a_card_that_comes_after_the_start_is_used(server, song):
    card = Card(server, is_default=True)
    card.add_fault("unplugged")
    client = server.start(server.music, "--port", server.port)
    client.run_list("add /", "play")
    wait_until(lambda: error_of(client).startswith("No sound card was found"), "the error")
    wait_until(lambda: float(client.status()["elapsed"]) > 0.3, "time to be kept")

    card.remove_fault("unplugged")
    card.wait_to_hear_more()
    wait_until(lambda: not error_of(client), "the error to go")
    [stretch] = card.stretches()
    assert stretch.start > 0.3 * RATE and client.status()["state"] == "play"


def test_an_unplugged_card_is_reported_and_rejoins_the_other(server, song):
    dac, other = Card(server, "dac"), Card(server, "other")
    client = server.start(server.configure(outputs=dac.block() + other.block()))
    client.run_list("add /", "repeat 1", "play")
    dac.wait_to_hear_more()
    watcher = server.connect()
    dac.add_fault("unplugged")
    assert watcher("idle", "player").values("changed") == ["player"]
    wait_until(lambda: 'Failed to play on "dac"' in error_of(client), "the error")
    assert "missing or unplugged" in error_of(client) and client.status()["state"] == "play"
    # A command that clears errors does not hide for long that the card is still away.
    client("play")
    client("pause", 1)
    client("pause", 0)
    wait_until(lambda: error_of(client), "the error again")

    dac.remove_fault("unplugged")
    dac.wait_to_hear_more()
    wait_until(lambda: not error_of(client), "the error to go")
    before, after = dac.stretches()
    assert after.start > before.stop
    assert len(other.stretches()) == 1
    assert server.log.count("Failed to play") == 1


def test_the_only_card_goes_on_by_itself_once_it_is_plugged_in_again(server, song):
    card = Card(server)
    client = card.serve()
    client("play")
    card.wait_to_hear_more()
    card.add_fault("unplugged")
    client.wait_for_status(state="pause")
    position = float(client.status()["elapsed"])
    card.remove_fault("unplugged")
    card.wait_to_hear_more()
    assert (client.status()["state"], error_of(client)) == ("play", "")
    assert array.array("i", card.recordings[1][:4])[0] / RATE == pytest.approx(position, abs=0.002)


def test_a_returning_card_stays_paused_once_its_error_is_cleared(server, song):
    card = Card(server)
    card.add_fault("unplugged")
    client = card.serve(close_on_pause="yes")
    client("play")
    client.wait_for_status(state="pause")
    client("clearerror")
    card.remove_fault("unplugged")
    wait_until(lambda: "works again" in server.log and not card.is_open, "the card to be found and freed")
    assert (client.status()["state"], card.heard) == ("pause", b"")


def test_a_busy_card_joins_once_it_is_free(server, song):
    card = Card(server)
    card.add_fault("busy")
    client = server.start(server.configure(outputs=card.block() + SILENT_OUTPUT))
    client.run_list("add /", "play")
    wait_until(lambda: error_of(client).endswith("is in use by another program"), "the error")
    client("disableoutput", 0)
    wait_until(lambda: not error_of(client), "the error to go with its output")
    client("enableoutput", 0)
    wait_until(lambda: error_of(client), "the error again")
    card.remove_fault("busy")
    card.wait_to_hear_more()


@pytest.mark.parametrize(
    ("settings", "parameters"),
    [({}, {}), ({}, {"close_on_pause": "yes"}), ({"cannot_pause": "yes"}, {"close_on_pause": "yes"})],
)
def test_a_pause_frees_the_card_and_loses_no_sample(server, song, settings, parameters):
    card = Card(server, **settings)
    client = card.serve(**parameters)
    client("play")
    pauses = 3 if parameters else 1
    for _ in range(pauses):
        card.wait_to_hear_more()
        client("pause", 1)
        wait_until(lambda: not card.is_open, "the card to be free")
        client("pause", 0)
    card.wait_to_hear_more(RATE * 4 * 3 // 4)
    assert [stretch.start for stretch in card.stretches()] == [1]
    assert len(card.formats) == pauses + 1


def test_a_pause_loses_no_sample_of_filtered_and_resampled_songs(server):
    for name in "ab":
        write_song(server.music / f"{name}.flac", seconds=0.7, rate=44100)
    card = Card(server, formats="FLOAT_LE")
    graph = 'filter {\n plugin "ffmpeg"\n name "late"\n graph "adelay=100:all=1,lowpass=f=900"\n}'
    client = card.serve(graph, filters="late", close_on_pause="yes")
    play_to_end(client)
    unbroken = card.heard
    client("play")
    card.wait_to_hear_more()
    client("pause", 1)
    wait_until(lambda: not card.is_open, "the card to be free")
    client("pause", 0)
    client.wait_for_status(state="stop")
    is_same = card.heard == 2 * unbroken
    assert is_same and len(unbroken) / 8 / RATE == pytest.approx(1.5, abs=0.001)


@pytest.mark.parametrize("is_paused", [True, False])
def test_the_song_goes_on_after_a_suspend(server, song, is_paused):
    card = Card(server)
    client = card.serve(close_on_pause="no")
    client("play")
    card.wait_to_hear_more()
    if is_paused:
        client("pause", 1)
        # Longer than a card is kept without that setting.
        time.sleep(3.5)
        assert card.is_open
    card.suspend()
    client("play")
    card.wait_to_hear_more(RATE * 4 * 3 // 4)
    assert ([stretch.start for stretch in card.stretches()], error_of(client)) == ([1], "")


PITCHES = {"FL": 400, "FR": 600, "FC": 900, "LFE": 60, "RL": 1300, "RR": 1700}


def pitches_by_channel(sound, channels):
    samples = array.array("h", sound)
    return [
        {name for name, pitch in PITCHES.items() if level_of(samples[channel::channels], pitch) > 1000}
        for channel in range(channels)
    ]


def test_surround_keeps_its_centre_on_the_default_stereo_device(server):
    write_chord(server.music / "a.flac", list(PITCHES.values()), "5.1")
    card = Card(server, is_default=True)
    play_to_end(card.serve(device="default"))
    assert pitches_by_channel(card.heard, 2) == [{"FL", "FC", "RL"}, {"FR", "FC", "RR"}]


@pytest.mark.parametrize("layout", ["5.1", "5.1(side)"])
@pytest.mark.parametrize(
    ("positions", "expected"),
    [
        (None, "FL FR RL RR FC LFE"),
        ("FL FR FC LFE RL RR", "FL FR FC LFE RL RR"),
        ("FL FR LFE FC SL SR", "FL FR LFE FC RL RR"),
        ("FL FR LFE FC RL RR NA NA", "FL FR LFE FC RL RR - -"),
        ("FL FR LFE FC RL RR RLC RRC", "FL FR LFE FC - - RL RR"),
    ],
)
def test_each_channel_reaches_its_speaker_unchanged(server, layout, positions, expected):
    song = write_chord(server.music / "a.flac", list(PITCHES.values()), layout, seconds=0.1)
    names = expected.split()
    card = Card(server, channels=f"2 {len(names)}", **({"map": positions} if positions else {}))
    play_to_end(card.serve())
    source, heard = array.array("h", decode(song, "s16le")), array.array("h", card.heard)
    for channel, name in enumerate(names):
        wanted = source[list(PITCHES).index(name) :: 6] if name in PITCHES else array.array("h", bytes(9600))
        assert (name, heard[channel :: len(names)] == wanted) == (name, True)


def test_a_card_without_some_speakers_gets_their_sound_on_the_nearest(server):
    write_chord(server.music / "a.flac", list(PITCHES.values()), "5.1")
    card = Card(server, channels="2 4", map="FL FR FC LFE")
    play_to_end(card.serve())
    assert pitches_by_channel(card.heard, 4) == [{"FL", "RL"}, {"FR", "RR"}, {"FC"}, {"LFE"}]


@pytest.mark.parametrize(
    ("name", "layout", "bits"),
    [("S16_BE", "s16be", 16), ("S24_3BE", "s24be", 32), ("S32_BE", "s32be", 32), ("FLOAT_BE", "f32be", 16)],
)
def test_a_big_endian_card_plays_every_bit(server, name, layout, bits):
    song = server.music / "a.flac"
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=r=48000:d=0.1:seed=1", "-ac", 2, "-sample_fmt", f"s{bits}", song)
    card = Card(server, formats=name)
    play_to_end(card.serve())
    assert (card.formats, card.heard == decode(song, layout)) == ([f"{name} 48000 2"], True)


def test_outputset_is_stored_until_the_configuration_changes(server):
    def restart(**parameters):
        server.stop(SIGKILL)
        return card.serve(**parameters)

    write_song(server.music / "a.flac", seconds=0.1)
    card = Card(server, formats="S16_LE S32_LE")
    client = card.serve()
    client.run_list('outputset 0 allowed_formats "*:32:*  dsd64:2=dop"', "outputset 0 dop 1")
    with pytest.raises(Ack, match="Invalid audio format"):
        client("outputset", 0, "allowed_formats", "loud")

    client = restart()
    assert client("outputs").values("attribute") == ["allowed_formats=*:32:* dsd64:2=dop", "dop=1"]
    play_to_end(client)
    assert card.formats == ["S32_LE 48000 2"]
    assert restart(allowed_formats="*:16:*")("outputs").values("attribute") == ["allowed_formats=*:16:*", "dop=1"]


def test_a_command_that_keeps_failing_is_tried_again_only_after_a_while(server, song):
    starts = server.home / "starts"
    failing = output_block("pipe", command=f"date +%s.%N >> {starts}")
    client = server.start(server.configure(outputs=failing + SILENT_OUTPUT))
    client.run_list("add /", "play")
    wait_until(lambda: starts.exists() and len(starts.read_text().split()) >= 2, "the second start")
    first, second = map(float, starts.read_text().split()[:2])
    assert second - first > 1 and client.status()["state"] == "play"
