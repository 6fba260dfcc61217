"""`filter` blocks and the equaliser, heard through a pipe or a mock card."""

import array
from pathlib import Path
from signal import SIGKILL

import pytest
from harness.card import Card, play_to_end
from harness.client import Ack
from harness.server import output_block
from harness.songs import decode, ffmpeg, frame_numbers, level_of, runs, write_chord, write_counting_song, write_song
from harness.waiting import wait_until

PROFILE = """Preamp: -6.0 dB
Filter 1: ON LSC Fc 105 Hz Gain 5.5 dB Q 0.70
Filter 2: ON PK Fc 1000 Hz Gain -4.0 dB Q 1.41
Filter 3: ON PK Fc 3200 Hz Gain 3.1 dB Q 2.50
Filter 4: ON HSC Fc 10000 Hz Gain -2.2 dB Q 0.70
"""
SAME_IN_FFMPEG = (
    "aformat=dbl,volume=-6dB:precision=double,lowshelf=f=105:g=5.5:t=q:w=0.7,equalizer=f=1000:g=-4:t=q:w=1.41,"
    "equalizer=f=3200:g=3.1:t=q:w=2.5,highshelf=f=10000:g=-2.2:t=q:w=0.7"
)


def filter_block(name, plugin, **settings):
    lines = [f' {key} "{value}"' for key, value in {"name": name, "plugin": plugin, **settings}.items()]
    return "\n".join(["filter {", *lines, "}"])


def hear(server, *blocks, **parameters):
    """All the music, as floats."""
    recording = server.home / "recording"
    output = output_block("pipe", command=f"cat >>{recording}", **{"format": "*:f:*", **parameters})
    client = server.start(server.configure(output, outputs="\n".join(blocks)))
    client("add", "/")
    play_to_end(client)
    return array.array("f", recording.read_bytes())


def distance(first, second):
    return max(abs(one - other) for one, other in zip(first, second, strict=True))


def test_graphs_run_in_order_and_on_from_song_to_song(server, tmp_path):
    whole = write_song(tmp_path / "whole.flac", seconds=1)
    ffmpeg("-i", whole, "-af", "atrim=end_sample=20011", server.music / "1.flac")
    ffmpeg("-i", whole, "-af", "atrim=start_sample=20011", server.music / "2.flac")
    first, second = "highpass=f=300,aecho=1:1:200:0.5", "[in]asplit[a][b];[a][b]amix,aresample=32000[out]"
    blocks = [filter_block("b", "ffmpeg", graph=second), filter_block("a", "ffmpeg", graph=first)]
    expected = ffmpeg("-i", whole, "-af", f"aformat=flt,{first},aresample=32000", "-f", "f32le", "-")
    assert distance(hear(server, *blocks, filters="a, b"), array.array("f", expected)) < 1e-4


def test_route_moves_channels(server):
    song = write_chord(server.music / "a.flac", [400, 600], "stereo")
    heard = hear(server, filter_block("wide", "route", routes="0>1, 1>0, 0>3, 5>2"), filters="wide")
    source = array.array("f", decode(song, "f32le"))
    assert [heard[channel::4] == source[origin::2] for channel, origin in [(0, 1), (1, 0), (3, 0)]] == [True] * 3
    assert not any(heard[2::4])


def test_normalize_raises_a_quiet_song_and_keeps_its_length(server):
    write_chord(server.music / "a.flac", [400, 600], "stereo", seconds=3, level=0.1)
    heard = hear(server, filter_block("even", "normalize"), filters="even")
    assert len(heard) == 2 * 3 * 48000 and 0.6 < level_of(heard[::2], 400) <= 1


def test_hdcd_decodes_as_ffmpeg_does(server):
    song = write_song(server.music / "a.flac", seconds=0.5, rate=44100)
    expected = [sample / 2**31 for sample in array.array("i", ffmpeg("-i", song, "-af", "hdcd", "-f", "s32le", "-"))]
    assert distance(hear(server, filter_block("cd", "hdcd"), filters="cd"), expected) < 1e-6


def test_hdcd_leaves_songs_of_24_bits_alone(server):
    song = server.music / "a.flac"
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=r=44100:d=0.2:seed=1", "-ac", 2, "-sample_fmt", "s32", song)
    heard = hear(server, filter_block("cd", "hdcd"), filters="cd")
    assert distance(heard, array.array("f", decode(song, "f32le"))) == 0


def test_a_wrong_graph_is_named_by_check_and_by_status(server):
    write_song(server.music / "a.flac")
    file = server.configure(
        filter_block("odd", "ffmpeg", graph="louder=3"), outputs=output_block("null", filters="odd")
    )
    result = server.run_to_exit("check", file)
    assert result.returncode == 1 and 'The filter "odd" failed' in result.stdout
    client = server.start(file)
    client.run_list("add /", "play")
    client.wait_for_status(state="pause")
    assert 'The filter "odd" failed' in client.status()["error"]


def test_the_equalizer_sounds_as_ffmpegs_filters_do(server):
    song = server.music / "a.flac"
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=r=48000:d=0.4:a=0.3:seed=1", "-ac", 2, "-sample_fmt", "s16", song)
    (server.home / "ParametricEQ.txt").write_text(PROFILE)
    expected = array.array("f", ffmpeg("-i", song, "-af", SAME_IN_FFMPEG, "-f", "f32le", "-"))
    assert distance(hear(server, equalizer="~/ParametricEQ.txt"), expected) < 1e-5


def test_the_equalizer_is_switched_while_playing_and_off_is_bit_exact(server):
    def last_stretch():
        return len(runs(frame_numbers(card.heard[-40000:]))[-1])

    write_counting_song(server.music / "song.flac", seconds=60)
    (server.home / "eq.txt").write_text(PROFILE)
    card = Card(server)
    client = card.serve(equalizer="eq.txt")
    assert client("outputs").values("attribute")[-1] == "equalizer=on"
    client("play")
    card.wait_to_hear_more(40000)
    assert last_stretch() < 100

    watcher = server.connect()
    client("outputset", 0, "equalizer", "off")
    assert watcher("idle", "output").values("changed") == ["output"]
    wait_until(lambda: last_stretch() == 10000, "the song's own samples")
    client("outputset", 0, "equalizer", "on")
    wait_until(lambda: last_stretch() < 100, "equalised samples")
    assert len(card.formats) == 1

    with pytest.raises(Ack, match='"on" or "off"'):
        client("outputset", 0, "equalizer", "loud")
    client.run_list("stop", "outputset 0 equalizer off")
    server.stop(SIGKILL)
    client = card.serve(equalizer="eq.txt")
    assert client("outputs").values("attribute")[-1] == "equalizer=off"
    client("play")
    card.wait_to_hear_more()
    assert [stretch.start for stretch in runs(frame_numbers(card.recordings[1]))] == [1]


def test_filters_and_outputs_load_their_libraries_only_when_they_are_used(server):
    def loaded():
        maps = Path(f"/proc/{server.pid}/maps").read_text()
        return {
            name
            for name in ("avfilter", "avcodec", "shout", "jack", "gme", "openmpt", "curl")
            if f"/lib{name}." in maps
        }

    write_song(server.music / "a.flac", seconds=0.1)
    (server.home / "eq.txt").write_text(PROFILE)
    blocks = [
        output_block("null", "Equalised", equalizer="eq.txt"),
        output_block("null", "Filtered", filters="soft"),
        output_block("jack", "Jack"),
        output_block("shout", "Shout", host="127.0.0.1", port=server.reserve_port(), mount="/a", password="b"),
        output_block("recorder", "Tape", path="tape.ogg"),
    ]
    client = server.start(server.configure(filter_block("soft", "ffmpeg", graph="volume=0.5"), outputs="".join(blocks)))
    client.run_list("add /", *(f"disableoutput {number}" for number in range(1, 5)))
    play_to_end(client)
    assert loaded() == set()
    client("enableoutput", 1)
    play_to_end(client)
    assert "avfilter" in loaded()


def test_an_output_without_an_equalizer_has_no_switch(client):
    assert client("outputs").values("attribute") == []
    with pytest.raises(Ack, match="Unsupported attribute"):
        client("outputset", 0, "equalizer", "on")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), ("Preamp: -1 dB\nGraphicEQ: 20 -1; 21 -2\n", "line 2: only Preamp")]
)
def test_a_bad_equalizer_file_stops_the_start_with_its_cause(server, content, cause):
    if content:
        (server.home / "eq.txt").write_text(content)
    result = server.run_to_exit(server.configure(outputs=output_block("null", equalizer="eq.txt")))
    assert result.returncode != 0 and cause in result.stderr and "rondo.conf:" in result.stderr
