"""The demo's albums. The ensembles are imaginary and the tunes were written for it.

A melody is bars divided by "|", one word to a beat. A word is a note (`F#5`), notes that share the
beat (`D5,E5`), `-` to hold the note before, or `.` for a rest. Each bar has one chord.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    title: str
    beats_per_minute: int
    chords: str
    melody: str


@dataclass(frozen=True)
class Album:
    artist: str
    title: str
    year: int
    genre: str
    suffix: str
    lead: str
    accompaniment: str
    cover: str
    pieces: tuple[Piece, ...]


ALBUMS = (
    Album(
        "The Sine Wave Consort", "Night Ferry", 2021, "Ambient", "flac", "celesta", "harp", "moon",
        (
            Piece(
                "Luminescence", 92, "D Bm G A Bm G A D",
                "F#5 A5 D6 | C#6,D6 B5 F#5 | G5 B5 D6,B5 | A5 - E5 | F#5 B5 D6 | E6,D6 B5 G5 | A5,G5 E5 C#5 | D5 - -",
            ),
            Piece(
                "Harbour Lights", 100, "Am F C G Dm F E Am",
                "E5 - A5,B5 | C6 A5 F5 | G5 - E5,G5 | D5 - . | F5 A5 D6 | C6 -,B5 A5 | B5 G#5 E5 | A5 - -",
            ),
        ),
    ),
    Album(
        "Trío Algorítmico", "Días de Sol", 2018, "Folk", "opus", "flute", "guitar", "sun",
        (
            Piece(
                "Canción del Río", 108, "G D Em C G Am D G C D G",
                "B4 D5 G5 -,A5 | F#5 - D5 - | E5 G5 B5 A5,G5 | E5 - - . | D5 G5 B5 -,A5 | C6 B5,A5 E5 G5 |"
                "F#5 E5,F#5 A5 F#5 | G5 - - D5 | E5 G5 C6 B5 | A5 - F#5 - | G5 - - -",
            ),
            Piece(
                "Mañana", 132, "C G G C F C G C Am Dm G C",
                "E5 G5 C6 | B5 - G5 | F5 D5,E5 F5 | E5 - C5 | A5 C6 A5 | G5 E5 C5 | D5,E5 F5 D5 | E5 - G5 |"
                "A5 E5 C6 | A5 F5 D5 | G5,F5 D5 B4 | C5 - -",
            ),
            Piece(
                "Siesta", 76, "Em Am D G C Am B Em",
                "B4 E5 G5 | A5 -,G5 E5 | F#5 A5 F#5,E5 | D5 - B4 | E5 G5 E5,D5 | C5 E5 A5 | F#5 -,E5 D#5 | E5 - -",
            ),
        ),
    ),
    Album(
        "Oscillator Ensemble Nord", "Snö över fjällen", 2023, "Classical", "mp3", "piano", "piano", "peaks",
        (
            Piece(
                "Première neige", 84, "F C Dm Bb F Gm C F",
                "A5 - G5,F5 C5 | E5 G5 C6 - | D6 A5 F5 E5,F5 | D5 - - F5 | C5 F5 A5 C6 | Bb5 -,A5 G5 D5 |"
                "E5,F5 G5 Bb5 E5 | F5 - - -",
            ),
            Piece(
                "Vaggvisa för en räv", 88, "Dm Gm C F Bb Gm A Dm",
                "D5 F5 A5 | Bb5 -,A5 G5 | E5 G5 C6 | A5 - F5 | D6 C6,Bb5 F5 | G5 Bb5 G5,F5 | E5 A5 C#5 | D5 - -",
            ),
        ),
    ),
)  # fmt: skip
