"""Songs made for a test, and FFmpeg's decoding of them."""

import array
import cmath
import math
import operator
import subprocess
import wave
from collections.abc import Sequence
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


def write_counting_song(path: Path, *, seconds: int, rate: int = 48000, **tags: str) -> Path:
    """A FLAC file in which each frame holds its own number, from 1. `frame_numbers` reads them back."""
    with wave.open(str(raw := path.with_suffix(".wav")), "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes(array.array("i", range(1, seconds * rate + 1)))
    metadata = [word for key, value in tags.items() for word in ("-metadata", f"{key}={value}")]
    ffmpeg("-i", raw, *metadata, path)
    raw.unlink()
    return path


def frame_numbers(sound: bytes) -> list[int]:
    """The frames of a counting song within 16-bit stereo sound, without the silence."""
    return [number for number in array.array("i", sound[: len(sound) // 4 * 4]) if number]


def runs(numbers: list[int]) -> list[range]:
    """The unbroken stretches of a counting song."""
    starts = [index for index, number in enumerate(numbers) if index == 0 or number != numbers[index - 1] + 1]
    ends = [*starts[1:], len(numbers)]
    return [range(numbers[start], numbers[end - 1] + 1) for start, end in zip(starts, ends, strict=False)]


def write_tone(path: Path, pitch: int, *, seconds: float, rate: int, **tags: str) -> Path:
    metadata = [word for key, value in tags.items() for word in ("-metadata", f"{key}={value}")]
    source = f"aevalsrc=0.5*sin(2*PI*{pitch}*t):s={rate}:c=stereo"
    ffmpeg("-f", "lavfi", "-i", source, "-t", seconds, "-sample_fmt", "s16", *metadata, path)
    return path


def seconds_of_tone(sound: bytes, pitch: int, rate: int) -> float:
    """For how long 16-bit stereo sound holds a tone from `write_tone`, at its level and pitch."""
    left = array.array("h", sound[: len(sound) // 4 * 4])[::2]
    size = rate // 20
    turns = [cmath.rect(1, 2 * math.pi * pitch * index / rate) for index in range(size)]
    blocks = (left[start : start + size] for start in range(0, len(left) - size, size))
    levels = (abs(sum(map(operator.mul, block, turns))) * 2 / size / 2**15 for block in blocks)
    return sum(0.44 < level < 0.56 for level in levels) / 20


def decode(path: Path, layout: str) -> bytes:
    """`layout` is one of FFmpeg's raw formats, such as s16le."""
    return ffmpeg("-i", path, "-f", layout, "-")


def write_chord(path: Path, pitches: list[int], layout: str, *, seconds: float = 0.3, level: float = 0.5) -> Path:
    """A tone for each channel of one of FFmpeg's layouts, at 48 kHz."""
    tones = "|".join(f"{level}*sin(2*PI*{pitch}*t)" for pitch in pitches)
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc={tones}:s=48000:c={layout}", "-t", seconds, "-sample_fmt", "s16", path)
    return path


def level_of(samples: Sequence[float], pitch: float, rate: int = 48000) -> float:
    """The amplitude of a tone in the middle tenth of a second of one channel."""
    size = rate // 10
    middle = samples[(len(samples) - size) // 2 :][:size]
    turns = (cmath.rect(1, 2 * math.pi * pitch * index / rate) for index in range(size))
    return float(abs(sum(map(operator.mul, middle, turns)))) * 2 / size
