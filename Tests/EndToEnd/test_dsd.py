"""DSD at a mock sound card: native, inside PCM, and converted."""

import array
import math
import random
import struct
import subprocess
import time
from contextlib import closing
from signal import SIGCONT, SIGSTOP

import pytest
from harness.card import Card, play_to_end
from harness.songs import level_of
from harness.waiting import wait_until
from harness.web import WebServer, file

# Bytes a second in each channel of DSD64.
RATE = 352800
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
SILENCE = b"\x69"


def noise(size, channels=2):
    """Each channel's bytes, whose oldest bit is the highest."""
    return [random.Random(channel).randbytes(size) for channel in range(channels)]


def interleave(parts):
    result = bytearray(sum(map(len, parts)))
    for index, part in enumerate(parts):
        result[index :: len(parts)] = part
    return bytes(result)


def write_dsf(path, channels):
    size, block = len(channels[0]), 4096
    blocks = (part[start : start + block].ljust(block, b"\0") for start in range(0, size, block) for part in channels)
    data = b"".join(blocks).translate(MIRRORED)
    kind = {1: 1, 2: 2, 6: 7}[len(channels)]
    body = struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, kind, len(channels), RATE * 8, 1, size * 8, block, 0)
    body += struct.pack("<4sQ", b"data", 12 + len(data)) + data
    path.write_bytes(struct.pack("<4s3Q", b"DSD ", 28, 28 + len(body), 0) + body)
    return path


def write_dff(path, channels):
    def chunk(name, body):
        return name + struct.pack(">Q", len(body)) + body

    fields = (
        chunk(b"FS  ", struct.pack(">I", RATE * 8)) + chunk(b"CHNL", b"\0\2SLFTSRGT") + chunk(b"CMPR", b"DSD \3raw")
    )
    content = chunk(b"FVER", b"\1\5\0\0") + chunk(b"PROP", b"SND " + fields) + chunk(b"DSD ", interleave(channels))
    path.write_bytes(chunk(b"FRM8", b"DSD " + content))


def write_wv(path, channels):
    subprocess.run(["wavpack", "-q", "-d", write_dsf(path.with_suffix(".dsf"), channels)], check=True)


def native(channels, width=4, is_big_endian=True):
    """The ALSA formats DSD_U8 to DSD_U32_BE."""
    padded = [part + SILENCE * (-len(part) % width) for part in channels]
    places = range(width) if is_big_endian else range(width)[::-1]
    return interleave([part[place::width] for part in padded for place in places])


def over_pcm(channels, name):
    """DoP 1.1: the marker, then the older byte, in the top 24 bits."""
    count = len(channels[0]) // 2
    markers, zeros, signs = (b"\x05\xfa" * count)[:count], bytes(count), (b"\0\xff" * count)[:count]
    before, after = {"S24_3LE": ([], []), "S32_LE": ([zeros], []), "S24_LE": ([], [signs])}[name]
    return interleave([row for part in channels for row in [*before, part[1::2], part[::2], markers, *after]])


def dsd_card(server, formats="S16_LE DSD_U32_BE", **settings):
    return Card(server, formats=formats, **{"rates": "44100 88200 176400 352800", **settings})


@pytest.mark.parametrize(
    ("name", "width", "is_big_endian"),
    [("DSD_U8", 1, True), ("DSD_U16_LE", 2, False), ("DSD_U32_LE", 4, False), ("DSD_U32_BE", 4, True)],
)
def test_native_dsd_is_bit_exact_and_gapless(server, name, width, is_big_endian):
    sound = noise(70003)
    write_dsf(server.music / "1.dsf", [part[:30001] for part in sound])
    write_dsf(server.music / "2.dsf", [part[30001:] for part in sound])
    card = dsd_card(server, f"S16_LE {name}")
    play_to_end(card.serve())
    assert card.formats == [f"{name} {RATE // width} 2"]
    is_exact = card.heard == native(sound, width, is_big_endian)
    assert is_exact


@pytest.mark.parametrize(("suffix", "write"), [("dsf", write_dsf), ("dff", write_dff), ("wv", write_wv)])
def test_every_container_plays_and_seeks_to_the_bit(server, suffix, write):
    sound = noise(RATE * 2)
    write(server.music / f"a.{suffix}", sound)
    card = dsd_card(server)
    client = card.serve()
    client.run_list("seek 0 1.75", "pause 1")
    client.wait_for_status(audio="dsd64:2")
    client("pause", 0)
    client.wait_for_status(state="stop")
    assert (card.heard == native([part[RATE * 7 // 4 :] for part in sound]), "error" in client.status()) == (
        True,
        False,
    )


def test_dsd_from_a_web_server_is_native_too(server, tmp_path):
    sound = noise(40000)
    card = dsd_card(server)
    with closing(WebServer()) as web:
        client = card.serve()
        client("add", web.add("/a.dsf", file(write_dsf(tmp_path / "a.dsf", sound).read_bytes())))
        play_to_end(client)
    is_exact = card.heard == native(sound)
    assert is_exact


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("S24_3LE", {"dop": "yes"}), ("S32_LE", {"allowed_formats": "*:16:* dsd64:*=dop"}), ("S24_LE", {"dop": "yes"})],
)
def test_dop_is_bit_exact_across_songs(server, name, parameters):
    sound = noise(60000)
    write_dsf(server.music / "1.dsf", [part[:30003] for part in sound])
    write_dsf(server.music / "2.dsf", [part[30003:] for part in sound])
    card = dsd_card(server, f"S16_LE DSD_U32_BE {name}")
    play_to_end(card.serve(**parameters))
    assert (card.formats, card.heard == over_pcm(sound, name)) == ([f"{name} 176400 2"], True)


def test_surround_dsd_follows_the_cards_map(server):
    left, right, centre, bass, back_left, back_right = sound = noise(20000, 6)
    write_dsf(server.music / "a.dsf", sound)
    card = dsd_card(server, channels="2 6")
    play_to_end(card.serve())
    is_exact = card.heard == native([left, right, back_left, back_right, centre, bass])
    assert is_exact


def test_a_pause_that_frees_the_card_loses_no_bit(server):
    sound = noise(RATE)
    write_dsf(server.music / "a.dsf", sound)
    card = dsd_card(server)
    client = card.serve(close_on_pause="yes")
    client("play")
    card.wait_to_hear_more()
    client("pause", 1)
    wait_until(lambda: not card.is_open, "the card to be free")
    client("pause", 0)
    client.wait_for_status(state="stop")
    is_exact = card.heard == native(sound)
    assert is_exact


def test_an_underrun_loses_no_bit(server):
    sound = noise(RATE)
    write_dsf(server.music / "a.dsf", sound)
    card = dsd_card(server)
    client = card.serve('log_level "verbose"', buffer_time=100_000)
    client("play")
    card.wait_to_hear_more()
    server.signal(SIGSTOP)
    # Longer than the card's buffer lasts.
    time.sleep(0.2)
    server.signal(SIGCONT)
    client.wait_for_status(state="stop")
    is_exact = card.heard == native(sound)
    assert is_exact and "Underrun" in server.log


def test_the_workarounds_play_silence_before_and_after(server):
    write_dsf(server.music / "a.dsf", noise(RATE * 20))
    card = dsd_card(server)
    client = card.serve(stop_dsd_silence="yes", thesycon_dsd_workaround="yes")
    client("play")
    card.wait_to_hear_more()
    client("stop")
    wait_until(lambda: not card.is_open, "the card to be closed")
    assert card.formats == ["S16_LE 44100 2", "DSD_U32_BE 88200 2"]
    before, sound = card.recordings
    assert set(before) == {0} and set(sound[-30000:]) == set(SILENCE) != set(sound)


@pytest.fixture(scope="module")
def tone():
    """1 kHz at half of full scale, from a modulator of the second order."""
    bits, first, second = [], 0.0, 0.0
    for index in range(RATE * 8 // 100):
        level = 1 if second > 0 else -1
        first += 0.5 * math.sin(2 * math.pi * 1000 * index / (RATE * 8)) - level
        second += first - level
        bits.append("1" if level > 0 else "0")
    return [int("".join(bits), 2).to_bytes(len(bits) // 8, "big") * 20] * 2


@pytest.mark.parametrize(
    ("settings", "parameters", "volume"),
    [
        ({"formats": "S16_LE"}, {}, 100),
        # ALSA would cut the samples to 16 bits, and the DAC would play their markers as noise.
        ({"formats": "S16_LE", "is_default": True}, {"device": "default", "dop": "yes"}, 100),
        ({}, {"allowed_formats": "44100:16:2"}, 100),
        ({}, {"format": "44100:16:2"}, 100),
        ({}, {}, 50),
    ],
    ids=["no DSD", "behind plug", "not allowed", "format", "volume"],
)
def test_dsd_that_cannot_pass_is_converted(server, tone, settings, parameters, volume):
    write_dsf(server.music / "a.dsf", tone)
    card = dsd_card(server, **settings)
    client = card.serve(**parameters)
    client("setvol", volume)
    play_to_end(client)
    [(name, rate, _)] = [words.split() for words in card.formats]
    left = array.array("h", card.heard)[::2]
    assert (name, len(left)) == ("S16_LE", int(rate) // 5)
    assert level_of(left, 1000, int(rate)) / 2**15 == pytest.approx(0.5 * (volume / 100) ** 3, rel=0.01)
