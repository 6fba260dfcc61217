#!/usr/bin/python3
"""Writes examples/library, the same each time.

Needs Debian's ffmpeg, python3-numpy, python3-pil and fonts-dejavu-core.
"""

import shutil
import subprocess
from pathlib import Path

from covers import paint
from score import ALBUMS, Album
from synthesis import RATE, perform

LIBRARY = Path(__file__).resolve().parent.parent / "library"
ENCODERS = {
    "flac": ["-compression_level", "12"],
    "mp3": ["-q:a", "4"],
    "opus": ["-b:a", "56k", "-vbr", "constrained"],
}


def write_album(album: Album) -> None:
    folder = LIBRARY / album.artist / album.title
    folder.mkdir(parents=True)
    cover = folder / "cover.jpg"
    cover.write_bytes(paint(album))
    # FFmpeg cannot put a picture into an Ogg file.
    picture = ["-i", str(cover), "-c:v", "copy", "-disposition:v", "attached_pic"]
    picture = [] if album.suffix == "opus" else [*picture, "-metadata:s:v", "comment=Cover (front)"]

    for track, piece in enumerate(album.pieces, 1):
        tags = {
            "artist": album.artist,
            "album_artist": album.artist,
            "album": album.title,
            "title": piece.title,
            "track": track,
            "date": album.year,
            "genre": album.genre,
        }
        command = ["ffmpeg", "-v", "error", "-f", "s16le", "-ar", str(RATE), "-ac", "2", "-i", "-", *picture]
        command += [word for key, value in tags.items() for word in ("-metadata", f"{key}={value}")]
        command += [*ENCODERS[album.suffix], "-bitexact", str(folder / f"{track:02} {piece.title}.{album.suffix}")]
        subprocess.run(command, input=perform(piece, album.lead, album.accompaniment), check=True)


if __name__ == "__main__":
    shutil.rmtree(LIBRARY, ignore_errors=True)
    for album in ALBUMS:
        write_album(album)
