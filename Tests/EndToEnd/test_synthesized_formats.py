"""Tracker modules and game music, in files that the tests assemble."""

import array
import gzip
import struct

import pytest
from harness.listener import Listener
from harness.songs import ffmpeg, level_of


def module():
    """A ProTracker song of one pattern, which holds a square wave for 7.68 seconds."""
    square = b"\x40" * 16 + b"\xc0" * 16
    samples = struct.pack(">22sHBBHH", b"square", 16, 0, 64, 0, 16) + struct.pack(">22sHBBHH", b"", 0, 0, 0, 0, 1) * 30
    pattern = struct.pack(">HH", 428, 0x1000).ljust(1024, b"\0")
    return b"Harbour".ljust(20, b"\0") + samples + b"\1\x7f" + bytes(128) + b"M.K." + pattern + square


def vgm():
    """One second of 440 Hz from a Master System's sound chip."""
    commands = bytes([0x50, 0x8E, 0x50, 0x0F, 0x50, 0x90, 0x61]) + struct.pack("<H", 44100) + b"\x66"
    texts = ["Title Screen", "", "Harbour Quest", "", "Master System", "", "Ann", "", "", "", ""]
    tags = "".join(text + "\0" for text in texts).encode("utf-16-le")
    body = commands + b"Gd3 " + struct.pack("<II", 0x100, len(tags)) + tags
    header = struct.pack("<4s6I", b"Vgm ", 60 + len(body), 0x150, 3579545, 0, 44 + len(commands), 44100)
    return header.ljust(0x34, b"\0") + struct.pack("<I8x", 12) + body


def nsf():
    """Two endless tunes on an NES's first pulse channel: 440 Hz, and 219.8 Hz."""
    # The routine gets the tune's number in A, and makes it the high byte of the period.
    code = bytes.fromhex("AA A9 01 8D 15 40 A9 BF 8D 00 40 A9 08 8D 01 40 A9 FD 8D 02 40 8E 03 40 60")
    header = struct.pack(
        "<5s3B3H32s32s32sH", b"NESM\x1a", 1, 2, 1, 0x8000, 0x8000, 0x8018, b"Harbour", b"Ann", b"", 16639
    )
    return header.ljust(128, b"\0") + code


def describe(listener, uri):
    return dict(listener.client("lsinfo", uri))


def test_a_module_is_listed_plays_as_in_ffmpeg_and_seeks(server):
    (song := server.music / "A.MOD").write_bytes(module())
    listener = Listener(server, 'decoder {\n plugin "openmpt"\n emulate_amiga "no"\n}')
    found = describe(listener, "A.MOD")
    assert found["Title"] == "Harbour" and float(found["duration"]) == pytest.approx(7.68, abs=0.01)
    heard = array.array("f", listener.hear("A.MOD"))
    reference = array.array("f", ffmpeg("-i", song, "-f", "f32le", "-"))
    assert (max(heard) > 0.05, heard[:96000] == reference[:96000], listener.error) == (True, True, None)
    rest = array.array("f", listener.hear("A.MOD", 5.05))
    assert len(rest) == pytest.approx(len(heard) - 5.05 * 96000, abs=4) and max(rest[:9600]) > 0.05
    assert listener.client("readpicture", "A.MOD", 0) == []


@pytest.mark.parametrize(("suffix", "pack"), [("vgm", bytes), ("vgz", gzip.compress)])
def test_a_recorded_game_tune_has_its_tags_and_its_own_length(server, suffix, pack):
    (server.music / f"a.{suffix}").write_bytes(pack(vgm()))
    listener = Listener(server)
    expected = {"Title": "Title Screen", "Album": "Harbour Quest", "Artist": "Ann", "duration": "1.000"}
    assert expected.items() <= describe(listener, f"a.{suffix}").items()
    left = array.array("h", listener.hear(f"a.{suffix}"))[::2]
    assert (len(left), level_of(left, 440, 44100) > 2000, listener.error) == (44100, True, None)


def test_looping_tunes_fade_and_play_in_turn(server):
    (server.music / "a.nsf").write_bytes(nsf())
    listener = Listener(server)
    # Each has the usual two and a half minutes, and eight seconds to fade.
    assert {"Title": "Harbour", "duration": "316.000"}.items() <= describe(listener, "a.nsf").items()
    left = array.array("h", listener.hear("a.nsf", 149))[::2]
    first, faded, second = (left[int(start * 44100) :][:22050] for start in (0, 8.2, 10))
    assert level_of(first, 440, 44100) > 1000 > 10 * level_of(faded, 440, 44100)
    assert level_of(second, 220, 44100) > 1000
    assert len(left) / 44100 == pytest.approx(167, abs=1) and not listener.error


def test_decoder_blocks_change_length_and_sound(server):
    (server.music / "a.mod").write_bytes(module())
    (server.music / "a.nsf").write_bytes(nsf())
    modules = 'decoder {\n plugin "openmpt"\n repeat_count "1"\n stereo_separation "0"\n}'
    listener = Listener(server, modules, 'decoder {\n plugin "gme"\n default_fade "1"\n accuracy "yes"\n}')
    lengths = [float(describe(listener, name)["duration"]) for name in ("a.mod", "a.nsf")]
    assert lengths == pytest.approx([15.36, 302], abs=0.02)
    for start in (5, 14):
        heard = array.array("f", listener.hear("a.mod", start))
        is_mono = heard[::2] == heard[1::2]
        assert is_mono and max(heard) > 0.05 and len(heard) / 96000 == pytest.approx(15.36 - start, abs=0.15)


@pytest.mark.parametrize("name", ["go.mod", "a.nsf", "a.vgz"])
def test_other_files_with_those_suffixes_are_left_out(server, name):
    (server.music / name).write_text("module example.org/harbour\n\ngo 1.21\n" * 9)
    assert server.start(server.configure())("listall") == []
