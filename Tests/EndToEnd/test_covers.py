"""Which picture is a cover or an artist's, and how it is drawn. Each picture is known by its width."""

import struct
import subprocess
from contextlib import closing
from functools import cache
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from harness.collection import write_tagged
from harness.server import Server
from harness.songs import ffmpeg

FRONT, BACK = 3, 4
TIDES = {"album": "Tides", "artist": "Shore"}
# The files of a folder, of which the first is the song that is asked for. A star marks the picture that must be chosen.
SHAPES = {
    "above disc folders": ["Box/CD1/1.flac", "Box/CD2/1.flac", "*Box/cover.png"],
    "a disc's own": ["Tides/CD1/1.flac", "Tides/cover.png", "*Tides/CD1/folder.png"],
    "in another disc's folder": [
        "Shore/Tides (Disc 1)/1.flac",
        "Shore/Tides (Disc 2)/1.flac",
        "*Shore/Tides (Disc 2)/cover.png",
        "Shore/folder.png",
    ],
    "beside disc folders, by its title": ["Tides CD1/1.flac", "*Tides.png", "folder.png"],
    "above a format's folder": ["Tides/FLAC/1.flac", "*Tides/folder.png"],
    "named after the album": ["x/1.flac", "x/a.png", "*x/Shore - Tides.png"],
    "albumart": ["x/1.flac", "x/AlbumArtSmall.png", "*x/AlbumArt_{1}_Large.png"],
    "in a folder of scans": ["x/1.flac", "x/IMG_1.png", "x/Scans/01 back.png", "*x/Scans/02 Front.png"],
    "in scans beside the discs": ["x/CD1/1.flac", "*x/Artwork/cover.png"],
    "the only picture": ["x/1.flac", "*x/IMG_1.png", "x/back.png"],
    "one of several": ["x/1.flac", "x/IMG_1.png", "x/IMG_2.png"],
    "only the back": ["x/1.flac", "x/Tides (back).png", "x/artist.png", "x/Shore.png"],
    "only the artist's": ["Shore/Tides/1.flac", "Shore/folder.png"],
}


@cache
def encoded(source, *options):
    return ffmpeg("-f", "lavfi", "-i", source, "-frames:v", 1, *options, "-f", "image2pipe", "-")


def png(width):
    return encoded(f"color=red:{width}x8", "-c:v", "png")


def photo(orientation):
    """Stored, it is 64 by 32 and black, with a white corner at the top left."""
    jpeg = encoded("color=black:64x32,drawbox=w=16:h=16:color=white:t=fill", "-c:v", "mjpeg")
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def write_library(music):
    for name, files in SHAPES.items():
        for file in files:
            path = music / name / file.lstrip("*")
            if file.endswith(".flac"):
                write_tagged(path, tracknumber="1", musicbrainz_albumid=name, **TIDES)
            else:
                put(path, png(60 if file.startswith("*") else 30))
    write_tagged(music / "embedded/front/1.flac", {BACK: png(30), FRONT: png(60)})
    write_tagged(music / "embedded/back/1.flac", {BACK: png(30)})
    put(music / "embedded/back/cover.png", png(60))
    write_tagged(music / "embedded/second/1.flac", album="Second")
    write_tagged(music / "embedded/second/2.flac", {FRONT: png(60)}, album="Second")
    for album in ("One", "Two"):
        write_tagged(music / f"flat/{album}.flac", album=album)
    put(music / "flat/One.png", png(60))
    write_tagged(music / "Gulls, The/Days/1.flac", album="Days", artist="The Gulls")
    put(music / "Gulls, The/Days/cover.png", png(30))
    put(music / "Gulls, The/IMG_1.png", png(60))
    write_tagged(music / "Zoe/1.flac", album="Loose", artist="Zoe")
    put(music / "Zoe/cover.png", png(30))
    write_tagged(music / "Later/1.flac", album="Later", artist="Zoe", date="2020")
    put(music / "Later/cover.png", png(44))
    drawn = {f"{orientation}/cover.jpg": photo(orientation) for orientation in range(1, 9)}
    drawn["tiff/cover.tif"] = encoded("color=white:60x8", "-c:v", "tiff")
    drawn["clear/cover.png"] = encoded("color=black@0:60x8,format=rgba", "-c:v", "png")
    for name, content in drawn.items():
        put(music / "drawn" / name, content)
        write_tagged((music / "drawn" / name).with_name("1.flac"))


class Covers:
    def __init__(self, client, port):
        self.client, self.port = client, port

    def rows(self, **query):
        """The picture's rows of grey pixels. Empty if there is none."""
        with urlopen(f"http://127.0.0.1:{self.port}/cover?{urlencode(query)}") as response:
            if response.headers["Content-Type"] != "image/jpeg":
                return []
            command = ["ffmpeg", "-v", "error", "-i", "-", "-c:v", "pgm", "-pix_fmt", "gray", "-f", "image2pipe", "-"]
            grey = subprocess.run(command, input=response.read(), capture_output=True, check=True).stdout
        width, height = map(int, grey.split(b"\n")[1].split())
        return [grey[-width * height :][row * width :][:width] for row in range(height)]

    def width(self, **query):
        rows = self.rows(**query)
        return len(rows[0]) if rows else None


@pytest.fixture(scope="module")
def covers():
    with closing(Server()) as server:
        write_library(server.music)
        port = server.reserve_port()
        yield Covers(server.start(server.configure(f'web_port "{port}"')), port)


@pytest.mark.parametrize("name", SHAPES)
def test_the_cover_among_a_folders_pictures(covers, name):
    uri, expected = f"{name}/{SHAPES[name][0]}", 60 if any("*" in file for file in SHAPES[name]) else None
    (album,) = covers.client("trackinfo", uri).values("albumid")
    assert (covers.width(uri=uri), covers.width(album=album)) == (expected, expected)


def test_albumart_finds_the_same_files(covers):
    for name in ("above disc folders", "named after the album", "in a folder of scans"):
        assert covers.client("albumart", f"{name}/{SHAPES[name][0]}", 0).values("size") == [str(len(png(60)))]


@pytest.mark.parametrize("folder", ["front", "back", "second"])
def test_only_an_embedded_front_is_the_cover(covers, folder):
    assert covers.width(uri=f"embedded/{folder}/1.flac") == 60


def test_albums_that_share_a_folder_do_not_share_its_only_picture(covers):
    assert (covers.width(uri="flat/One.flac"), covers.width(uri="flat/Two.flac")) == (60, None)


def test_a_picture_in_an_artists_folder_is_theirs_unless_it_is_a_cover(covers):
    ids = [covers.client("searchartists", name).values("artistid")[0] for name in ("gulls", "zoe")]
    # Zoe has no picture, so the cover of her newest album stands in.
    assert [covers.width(artist=id) for id in (*ids, 7, "x")] == [60, 44, None, None]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright(covers, orientation):
    rows = covers.rows(uri=f"drawn/{orientation}/1.flac")
    clockwise = [rows[4][4], rows[4][-4], rows[-4][-4], rows[-4][4]]
    assert len(rows) == (32 if orientation < 5 else 64)
    assert [value > 128 for value in clockwise] == [corner == (orientation - 1) % 4 for corner in range(4)]


@pytest.mark.parametrize("folder", ["tiff", "clear"])
def test_tiff_is_read_and_transparency_is_white(covers, folder):
    assert min(map(min, covers.rows(uri=f"drawn/{folder}/1.flac"))) > 240
