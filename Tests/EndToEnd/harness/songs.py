"""Songs made for a test, and FFmpeg's decoding of them."""

import subprocess
from pathlib import Path

ENCODERS = {".flac": "flac", ".mp3": "libmp3lame", ".ogg": "libvorbis", ".opus": "libopus", ".m4a": "aac"}

# A different sweep on each side: no stretch repeats, so a lost, doubled or swapped block shows.
SWEEPS = "aevalsrc=0.4*sin(2*PI*(220+90*t)*t)|0.3*sin(2*PI*(1400-70*t)*t):s={rate}"


def ffmpeg(*arguments: object) -> bytes:
    command = ["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def write_song(path: Path, *, seconds: float = 1, rate: int = 48000, silent: bool = False, **tags: str) -> Path:
    """The suffix chooses the codec. Silence is quick to make, for songs that must outlast a test."""
    path.parent.mkdir(parents=True, exist_ok=True)
    source = f"anullsrc=r={rate}" if silent else SWEEPS.format(rate=rate)
    depth = ["-sample_fmt", "s16"] if path.suffix == ".flac" else []
    metadata = [word for key, value in tags.items() for word in ("-metadata", f"{key}={value}")]
    ffmpeg("-f", "lavfi", "-i", source, "-t", seconds, "-c:a", ENCODERS[path.suffix], *depth, *metadata, path)
    return path


def write_long_song(path: Path, **tags: str) -> Path:
    return write_song(path, seconds=600, rate=8000, silent=True, **tags)


def decode(path: Path, layout: str) -> bytes:
    """`layout` is one of FFmpeg's raw formats, such as s16le."""
    return ffmpeg("-i", path, "-f", layout, "-")
