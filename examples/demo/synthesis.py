"""Plays a score on instruments made of sine waves."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from score import Piece

Signal = NDArray[np.float64]

RATE = 44100
RING_OUT_SECONDS = 2.0
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


@dataclass(frozen=True)
class Instrument:
    harmonics: tuple[float, ...]
    """The strength of each, from the fundamental up."""
    attack: float
    decay: float
    """Seconds in which the fundamental falls to a third. Higher harmonics fade sooner."""
    release: float
    vibrato: float = 0

    def play(self, pitch: int, seconds: float) -> Signal:
        time = np.arange(int((seconds + self.release) * RATE)) / RATE
        wobble = self.vibrato * np.minimum(time / 0.5, 1) * np.sin(2 * np.pi * 5 * time)
        phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * (time + wobble / (2 * np.pi * 5))
        tone = np.zeros_like(time)
        for number, strength in enumerate(self.harmonics, 1):
            tone += strength * np.sin(number * phase) * np.exp(-time * number**0.7 / self.decay)
        tone *= smooth_step(time / self.attack) * smooth_step((time[-1] - time) / self.release)
        return tone


INSTRUMENTS = {
    "celesta": Instrument((1, 0.12, 0, 0.1), attack=0.006, decay=0.9, release=0.9),
    "harp": Instrument((1, 0.4, 0.15, 0.05), attack=0.01, decay=1.0, release=0.5),
    "flute": Instrument((0.6, 0.16, 0.06, 0.02), attack=0.07, decay=5, release=0.12, vibrato=0.004),
    "guitar": Instrument((1, 0.6, 0.35, 0.15, 0.1, 0.05), attack=0.006, decay=0.7, release=0.2),
    "piano": Instrument((1, 0.45, 0.18, 0.1, 0.04), attack=0.008, decay=1.3, release=0.3),
}


@dataclass
class Note:
    pitch: int
    """A MIDI note number."""
    start: float
    beats: float
    loudness: float


def smooth_step(ramp: Signal) -> Signal:
    return np.asarray(np.sin(np.clip(ramp, 0, 1) * np.pi / 2) ** 2)


def semitone(name: str) -> int:
    return SEMITONES[name[0]] + name.count("#") - name.count("b")


def melody(bars: list[list[str]]) -> list[Note]:
    notes: list[Note] = []
    for beat, word in enumerate(word for bar in bars for word in bar):
        names = word.split(",")
        for index, name in enumerate(names):
            if name == "-":
                notes[-1].beats += 1 / len(names)
            elif name != ".":
                pitch = semitone(name) + 12 * (int(name[-1]) + 1)
                loudness = 1 if beat % len(bars[0]) == index == 0 else 0.82
                notes.append(Note(pitch, beat + index / len(names), 1 / len(names), loudness))
    return notes


def broken_chords(chords: list[str], beats: int) -> Iterator[Note]:
    """Each chord rises and falls in half beats, and rings to the end of its bar. The last is rolled."""
    for bar, chord in enumerate(chords):
        root = 41 + (semitone(chord) - 5) % 12
        tenth = 15 if chord.endswith("m") else 16
        steps = [0, 7, 12, tenth, 12, 7] if beats == 3 else [0, 7, 12, tenth, 19, tenth, 12, 7]
        is_last = bar == len(chords) - 1
        for index, step in enumerate(steps[:4] if is_last else steps):
            offset = index * (0.12 if is_last else 0.5)
            yield Note(root + step, bar * beats + offset, beats - offset, 0.6 if index == 0 else 0.33)


def reverberate(dry: Signal, seed: int) -> Signal:
    """Convolves with fading noise, which is how a hall answers a click."""
    time = np.arange(int(1.5 * RATE)) / RATE
    hall = np.random.RandomState(seed).standard_normal(len(time)) * np.exp(-time / 0.3) * smooth_step(time / 0.04)
    size = 1 << (len(dry) + len(hall)).bit_length()
    wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(hall / np.linalg.norm(hall), size))
    return np.asarray(dry + 0.25 * wet[: len(dry)])


def perform(piece: Piece, lead: str, accompaniment: str) -> bytes:
    """Returns 16-bit stereo at `RATE`."""
    bars = [bar.split() for bar in piece.melody.split("|")]
    chords = piece.chords.split()
    beats = len(bars[0])
    if [len(bar) for bar in bars] != [beats] * len(chords):
        raise ValueError(f"{piece.title}: the bars and the chords do not line up")

    beat = 60 / piece.beats_per_minute
    mix = np.zeros((2, int((len(bars) * beats * beat + RING_OUT_SECONDS) * RATE)))
    parts = [(lead, melody(bars), (0.8, 0.6)), (accompaniment, list(broken_chords(chords, beats)), (0.6, 0.8))]
    for instrument, notes, balance in parts:
        for note in notes:
            sound = INSTRUMENTS[instrument].play(note.pitch, note.beats * beat) * note.loudness
            start = int(note.start * beat * RATE)
            mix[:, start : start + len(sound)] += np.outer(balance, sound)

    stereo = np.stack([reverberate(channel, seed) for seed, channel in enumerate(mix)], axis=1)
    return bytes(np.round(stereo / np.abs(stereo).max() * 0.4 * 32767).astype("<i2").tobytes())
