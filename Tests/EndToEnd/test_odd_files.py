"""Files that were joined, tagged at the end, or made in rare formats."""

import array
import struct

import pytest
from harness.listener import Listener
from harness.server import LIBRARY
from harness.songs import ffmpeg, write_song
from mutagen.dsf import DSF
from mutagen.id3 import APIC, TIT2

COVER = LIBRARY / "art/both/cover.jpg"


def describe(listener, name):
    return dict(listener.client("lsinfo", name))


@pytest.mark.parametrize("lengths", [(2, 9.5), (4, 2)])
@pytest.mark.parametrize("suffixes", ["mp3 mp3", "ogg ogg", "opus opus", "ogg opus", "opus ogg"])
def test_joined_files_play_as_their_parts_do(server, tmp_path, suffixes, lengths):
    parts = []
    for index, (suffix, seconds) in enumerate(zip(suffixes.split(), lengths, strict=True)):
        parts.append(write_song(server.music / f"{index}.{suffix}", seconds=seconds, title=f"Part {index}"))
        if suffix == "mp3":
            parts[-1].write_bytes(parts[-1].read_bytes() + b"TAG".ljust(128, b"\0"))
        else:
            # This gives every file the same serial number.
            parts[-1].write_bytes(ffmpeg("-i", parts[-1], "-c", "copy", "-fflags", "+bitexact", "-f", "ogg", "-"))
    joined = server.music / f"joined{parts[0].suffix}"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))

    listener = Listener(server)
    first, second = (float(describe(listener, part.name)["duration"]) for part in parts)
    assert float(describe(listener, joined.name)["duration"]) == pytest.approx(first + second, abs=0.002)
    is_whole = listener.hear(joined.name) == b"".join(listener.hear(part.name) for part in parts)
    assert (is_whole, listener.error) == (True, None)
    rest = len(listener.hear(parts[1].name, 1))
    assert len(listener.hear(joined.name, first + 1)) == pytest.approx(rest, abs=400)


def test_a_large_chain_with_one_serial_number_has_its_whole_length(server):
    def link(seconds):
        noise = ["-f", "lavfi", "-i", "anoisesrc=r=48000:seed=1", "-t", seconds]
        return ffmpeg(*noise, "-c:a", "libvorbis", "-q:a", 10, "-fflags", "+bitexact", "-f", "ogg", "-")

    song = server.music / "a.ogg"
    song.write_bytes(link(15) + link(35))
    assert song.stat().st_size > 1 << 20
    assert describe(Listener(server), song.name)["duration"] == "50.000"


@pytest.mark.parametrize("id3v1", [b"", b"TAGOld".ljust(128, b"\0")], ids=["alone", "before-id3v1"])
def test_an_id3v2_tag_at_the_end_is_read(server, id3v1):
    song = write_song(server.music / "a.mp3", seconds=2)
    frame = b"TIT2" + struct.pack(">IH", 6, 0) + b"\x03Tides"
    header = b"\x04\x00\x10" + struct.pack(">I", len(frame))
    song.write_bytes(song.read_bytes() + b"ID3" + header + frame + b"3DI" + header + id3v1)
    listener = Listener(server)
    assert {"Title": "Tides", "duration": "2.000"}.items() <= describe(listener, "a.mp3").items()
    assert (len(listener.hear("a.mp3")), listener.error) == (2 * 48000 * 4, None)


def test_dsf_has_tags_a_picture_and_sound(server):
    rate, block, blocks = 2822400, 4096, 87
    # Three bits in four are set, which is a steady level of one half.
    data = b"\x77" * (2 * block * blocks)
    layout = struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 2, 2, rate, 1, rate, block, 0)
    body = layout + struct.pack("<4sQ", b"data", 12 + len(data)) + data
    song = server.music / "a.dsf"
    song.write_bytes(struct.pack("<4s3Q", b"DSD ", 28, 28 + len(body), 0) + body)
    tagged = DSF(song)
    tagged["TIT2"] = TIT2(text="Tides")
    tagged["APIC"] = APIC(mime="image/jpeg", type=3, data=COVER.read_bytes())
    tagged.save()

    listener = Listener(server)
    assert {"Title": "Tides", "duration": "1.000"}.items() <= describe(listener, "a.dsf").items()
    assert listener.client.picture("readpicture", "a.dsf") == COVER.read_bytes()
    samples = array.array("f", listener.hear("a.dsf"))
    assert (len(samples), listener.error) == (2 * rate // 8, None)
    assert samples[rate // 8] == pytest.approx(0.5, abs=0.01)


def test_matroska_has_its_attached_picture(server, tmp_path):
    song = write_song(tmp_path / "a.flac")
    ffmpeg("-i", song, "-c", "copy", "-attach", COVER, "-metadata:s:t", "mimetype=image/jpeg", server.music / "a.mka")
    assert server.start(server.configure()).picture("readpicture", "a.mka") == COVER.read_bytes()
