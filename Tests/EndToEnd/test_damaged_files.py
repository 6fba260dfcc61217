"""Songs of every format, cut short or with bytes flipped, are scanned, shown and played, and the server lives."""

import contextlib
import io
import os
import random
import struct
import subprocess

import pytest
from harness.client import Ack
from harness.server import LIBRARY, output_block
from harness.songs import SWEEPS, ffmpeg
from mutagen import MutagenError
from mutagen.ogg import OggPage

SEED = int(os.environ.get("DAMAGE_SEED", "1"))
COPIES = int(os.environ.get("DAMAGE_COPIES", "8"))

# Each file's name, and FFmpeg's encoder for it.
ENCODED = {
    "flac.oga": "flac",
    "speex.spx": "libspeex",
    "layer2.mp2": "mp2",
    "adts.aac": "aac",
    "alac.m4a": "alac",
    "plain.wav": "pcm_s16le",
    "pcm.wav": "pcm_s24le",
    "float.wav": "pcm_f32le",
    "adpcm.wav": "adpcm_ms",
    "pcm.w64": "pcm_s16le",
    "pcm.aiff": "pcm_s16be",
    "double.caf": "pcm_f64le",
    "mulaw.au": "pcm_mulaw",
    "wavpack.wv": "wavpack",
    "tta.tta": "tta",
    "wma.wma": "wmav2",
    "flac.mka": "flac",
    "opus.webm": "libopus",
    "ac3.ac3": "ac3",
    "eac3.eac3": "eac3",
    "dca.dts": "dca",
}
PICTURED = [f"picture.{suffix}" for suffix in ("flac", "mp3", "ogg", "opus", "m4a")]


def dsf():
    sound = b"\x69" * 4096 * 8
    fields = struct.pack("<6IQ2I", 1, 0, 2, 2, 2_822_400, 1, len(sound) * 4, 4096, 0)
    chunks = b"fmt " + struct.pack("<Q", 52) + fields + b"data" + struct.pack("<Q", 12 + len(sound)) + sound
    return b"DSD " + struct.pack("<3Q", 28, 28 + len(chunks), 0) + chunks


def dsdiff():
    def chunk(name, body):
        return name + struct.pack(">Q", len(body)) + body

    rate, channels = chunk(b"FS  ", struct.pack(">I", 2_822_400)), chunk(b"CHNL", b"\0\2SLFTSRGT")
    properties = chunk(b"PROP", b"SND " + rate + channels + chunk(b"CMPR", b"DSD \3raw"))
    return chunk(b"FRM8", b"DSD " + chunk(b"FVER", b"\1\5\0\0") + properties + chunk(b"DSD ", b"\x69" * 4096 * 8))


def amr():
    return b"#!AMR\n" + (b"\x3c" + bytes(range(30)) + b"\0") * 100


def oma():
    """An empty tag, then the header of unencrypted PCM."""
    header = b"EA3\1\0\x60\xff\xff".ljust(32, b"\0") + b"\4"
    return b"ea3\3".ljust(10, b"\0") + header.ljust(96, b"\0") + bytes(range(256)) * 100


# FFmpeg cannot write these.
ASSEMBLED = {"dsd.dsf": dsf(), "dsd.dff": dsdiff(), "narrow.amr": amr(), "pcm.oma": oma()}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    options = ["-t", "0.15", "-metadata", "title=Whole", "-strict", "experimental", "-fflags", "bitexact"]
    outputs = [word for name, codec in ENCODED.items() for word in (*options, "-c:a", codec, folder / name)]
    ffmpeg("-f", "lavfi", "-i", SWEEPS.format(rate=48000), *outputs)
    subprocess.run(["mpcenc", "--silent", folder / "plain.wav", folder / "musepack.mpc"], check=True)
    paths = [*folder.iterdir(), *(LIBRARY / "art/embedded" / name for name in PICTURED)]
    return {path.name: path.read_bytes() for path in paths} | ASSEMBLED


def damaged(original, generator):
    data = bytearray(original)

    def position():
        # The sizes and counts that parsers trust lie near the two ends.
        distance = generator.randrange(min(len(data), generator.choice([64, 1024, len(data)])))
        return distance if generator.random() < 0.8 else len(data) - 1 - distance

    if generator.random() < 0.3:
        return data[: position()]
    for _ in range(generator.choice([1, 3, 30])):
        start = position()
        flipped = bytes([data[start] ^ 1 << generator.randrange(8)])
        patch = generator.choice([flipped, flipped, b"\xff" * 4, b"\x00" * 4, b"\x7f" + b"\xff" * 7])
        data[start : start + len(patch)] = patch
    return data


def with_ogg_checksums(data):
    """Without them, damaged pages are dropped before a codec sees them."""
    stream, pages = io.BytesIO(data), b""
    with contextlib.suppress(EOFError, MutagenError, ValueError):
        while True:
            pages += OggPage(stream).write()
    return pages + data[len(pages) :]


def play(client, song, start=0):
    """Returns the error, if there is one."""
    print("Playing", song, "from", start)
    client.run_list("clear", "clearerror", f"add {song}")
    with contextlib.suppress(Ack):
        client("seek", 0, start)
    client.wait_for_status(state="stop")
    return client.status().get("error")


def test_damaged_songs_do_no_harm(server, originals):
    generator = random.Random(SEED)
    copies = {f"{number}-{name}": data for name, data in sorted(originals.items()) for number in range(COPIES)}
    for name, data in (originals | copies).items():
        (server.music / name).write_bytes(data)
    outputs = output_block("null", sync="no", format="*:16:2", mixer_type="software")
    client = server.start(server.configure('replaygain "track"', outputs=outputs))
    client("setvol", 50)

    # The damage follows the first scan, so that the decoders also get the files that a scan turns away.
    for name, data in copies.items():
        (server.music / name).write_bytes(with_ogg_checksums(damaged(data, generator)))
    for name in copies:
        for command in (("readpicture", name, 0), ("readcomments", name)):
            with contextlib.suppress(Ack):
                client(*command)
    errors = [play(client, name) for name in copies]
    assert any(errors) and not all(errors)

    client("rescan")
    client.wait_for_scan()
    songs = client("listallinfo").values("file")
    assert len(originals) < len(songs) < len(originals) + len(copies)
    for song in songs:
        play(client, song, generator.uniform(0, 0.15))
    assert [play(client, name) for name in originals] == [None] * len(originals)
    assert server.stop() == 0
