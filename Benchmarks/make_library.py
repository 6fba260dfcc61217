#!/usr/bin/env python3
"""Write a seeded synthetic music library: make_library.py DIR SONGS.

Songs are tagged as a MusicBrainz tagger would leave them and hold one second of
silence, so a scan measures tag reading and indexing, not the disk.
Needs ffmpeg and mutagen.
"""

import io
import itertools
import random
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mutagen.easyid3 import EasyID3
from mutagen.easymp4 import EasyMP4
from mutagen.flac import FLAC
from mutagen.oggopus import OggOpus
from mutagen.oggvorbis import OggVorbis

Tags = dict[str, str]

# suffix: (share of albums, ffmpeg encoder)
FORMATS = {"flac": (45, "flac"), "mp3": (35, "libmp3lame"), "m4a": (10, "aac"),
           "ogg": (5, "libvorbis"), "opus": (5, "libopus")}
TAGGERS: dict[str, Any] = {"flac": FLAC, "m4a": EasyMP4, "ogg": OggVorbis, "opus": OggOpus}
GENRES = ["Rock", "Pop", "Jazz", "Classical", "Electronic", "Folk", "Metal", "Hip-Hop",
          "Ambient", "Blues", "Soul", "Reggae", "Country", "Punk", "Soundtrack", "World"]
LATIN = [c + v for c in "b c d f g h k l m n p r s t v w st tr br sh".split()
         for v in "a e i o u ar en ol ay".split()] + ["lé", "jö", "ña", "çu"]
CYRILLIC = [c + v for c in "бвгдклмнпрст" for v in "аеиоуя"]


class Names:
    """Invented words, drawn with the skewed frequencies of real titles."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.words = ["the", "of", "love", "in", "night", "you"] + [
            "".join(rng.choices(CYRILLIC if i % 25 == 24 else LATIN, k=rng.randint(2, 3)))
            for i in range(40_000)]
        self.words[900], self.words[1500] = "luminescence", "illumined"
        self.weights = list(itertools.accumulate(1 / (rank + 8) for rank in range(len(self.words))))

    def phrase(self, shortest: int, longest: int) -> str:
        count = self.rng.randint(shortest, longest)
        return " ".join(self.rng.choices(self.words, cum_weights=self.weights, k=count)).title()

    def mbid(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))


def songs(rng: random.Random) -> Iterator[tuple[Path, Tags]]:
    names = Names(rng)
    taken: set[str] = set()
    while True:
        artist, artist_id, genre = names.phrase(1, 3), names.mbid(), rng.choice(GENRES)
        if artist in taken:
            continue
        taken.add(artist)
        for year in rng.sample(range(1960, 2026), rng.randint(1, 7)):
            album, album_id = names.phrase(1, 4), names.mbid()
            suffix = rng.choices(list(FORMATS), [share for share, _ in FORMATS.values()])[0]
            for track in range(1, rng.randint(8, 16) + 1):
                title = names.phrase(1, 5)
                yield Path(artist, f"{year} - {album}", f"{track:02} {title}.{suffix}"), {
                    "artist": artist, "albumartist": artist, "album": album, "title": title,
                    "tracknumber": str(track), "discnumber": "1", "date": str(year),
                    "genre": genre, "musicbrainz_artistid": artist_id,
                    "musicbrainz_albumid": album_id, "musicbrainz_trackid": names.mbid()}


def silence(suffix: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"silence.{suffix}")
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anullsrc=r=48000:cl=stereo",
                        "-t", "1", "-c:a", FORMATS[suffix][1], "-map_metadata", "-1", "-bitexact",
                        *(["-b:a", "32k", "-id3v2_version", "0"] if suffix == "mp3" else []),
                        str(path)], check=True)
        return path.read_bytes()


def tagged(audio: bytes, suffix: str, tags: Tags) -> bytes:
    stream = io.BytesIO(audio)
    tagger: Any = EasyID3() if suffix == "mp3" else TAGGERS[suffix](stream)
    tagger.update(tags)
    stream.seek(0)
    tagger.save(stream, padding=lambda _: 0)
    return stream.getvalue()


def main(root: Path, count: int) -> None:
    audio = {suffix: silence(suffix) for suffix in FORMATS}
    for path, tags in itertools.islice(songs(random.Random(1)), count):
        suffix = path.suffix[1:]
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(tagged(audio[suffix], suffix, tags))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]))
