#!/usr/bin/env python3
"""Regenerate library/. Needs ffmpeg, lame, oggenc, opusenc and mutagen.

Encoder versions affect file sizes, so record the scenarios again afterwards.
"""

import base64
import random
import shutil
import struct
import subprocess
import tempfile
import uuid
import zlib
from pathlib import Path
from typing import Any

import mutagen
from mutagen import id3
from mutagen.flac import FLAC, Picture
from mutagen.mp4 import MP4, MP4Cover

LIBRARY = Path(__file__).resolve().parent / "library"
Tags = dict[str, list[str]]

ID3_FRAMES = {
    "artist": "TPE1", "albumartist": "TPE2", "title": "TIT2", "album": "TALB",
    "tracknumber": "TRCK", "discnumber": "TPOS", "date": "TDRC", "genre": "TCON",
    "composer": "TCOM", "conductor": "TPE3", "grouping": "TIT1", "label": "TPUB",
    "artistsort": "TSOP", "albumsort": "TSOA", "albumartistsort": "TSO2",
    "titlesort": "TSOT", "originaldate": "TDOR", "mood": "TMOO",
}
ID3_USER_FRAMES = {
    "musicbrainz_artistid": "MusicBrainz Artist Id",
    "musicbrainz_albumid": "MusicBrainz Album Id",
}
MP4_ATOMS = {
    "artist": "©ART", "albumartist": "aART", "title": "©nam", "album": "©alb",
    "date": "©day", "genre": "©gen", "composer": "©wrt", "artistsort": "soar",
}


def run(*command: object, stdin: bytes = b"") -> bytes:
    words = [str(word) for word in command]
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def ffmpeg(*arguments: object, stdin: bytes = b"") -> bytes:
    *options, target = arguments
    exact = ["-fflags", "+bitexact", "-flags", "+bitexact", "-map_metadata", "-1"]
    return run("ffmpeg", "-v", "error", "-y", *options, *exact, target, stdin=stdin)


def png(seed: int, side: int) -> bytes:
    """Noise, so the size is close to 3 * side * side bytes."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    noise = random.Random(seed)
    rows = b"".join(b"\0" + noise.randbytes(3 * side) for _ in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def jpeg(seed: int, side: int) -> bytes:
    return ffmpeg("-i", "-", "-q:v", 3, "-f", "mjpeg", "-", stdin=png(seed, side))


def mime_type(image: bytes) -> str:
    return "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"


def mbid(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def write(name: str, content: str | bytes) -> None:
    path = LIBRARY / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def encode(path: Path, seconds: float, rate: int, bits: int, channels: int, alac: bool) -> None:
    pitch = 220 + zlib.crc32(path.name.encode()) % 440
    source = f"anullsrc=r={rate}" if seconds > 5 else f"sine={pitch}:r={rate}"
    pcm = ["-f", "lavfi", "-i", source, "-t", seconds, "-ac", channels]
    if path.suffix == ".flac":
        ffmpeg(*pcm, "-sample_fmt", "s16" if bits == 16 else "s32", path)
    elif path.suffix == ".m4a":
        codec = ["alac", "-sample_fmt", "s16p"] if alac else ["aac", "-b:a", "32k"]
        ffmpeg(*pcm, "-c:a", *codec, path)
    elif path.suffix == ".wav":
        ffmpeg(*pcm, "-c:a", f"pcm_s{bits}le", path)
    else:
        with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
            ffmpeg(*pcm, wav.name)
            if path.suffix == ".mp3":
                run("lame", "--quiet", "-V", 9, "--resample", rate / 1000, wav.name, path)
            elif path.suffix == ".ogg":
                run("oggenc", "-Q", "-q", 0, "-s", 1, "-o", path, wav.name)
            else:
                run("opusenc", "--quiet", "--bitrate", 24, "--serial", 1, wav.name, path)


def tag_mp3(path: Path, tags: Tags, pictures: list[bytes], version: int) -> None:
    frames = id3.ID3()
    encoding = id3.Encoding.UTF8 if version == 4 else id3.Encoding.UTF16
    for key, values in tags.items():
        if key in ID3_FRAMES:
            frames.add(getattr(id3, ID3_FRAMES[key])(encoding=encoding, text=values))
        elif key == "musicbrainz_trackid":
            frames.add(id3.UFID(owner="http://musicbrainz.org", data=values[0].encode()))
        else:
            frames.add(id3.TXXX(encoding=encoding, desc=ID3_USER_FRAMES.get(key, key), text=values))
    for image in pictures:
        frames.add(id3.APIC(encoding=0, mime=mime_type(image), type=3, desc="", data=image))
    if version == 1:
        with path.open("ab") as file:
            file.write(id3.MakeID3v1(frames))
        return
    if version == 3:
        frames.update_to_v23()
    frames.save(path, v1=0, v2_version=version)


def tag_mp4(path: Path, tags: Tags, pictures: list[bytes]) -> None:
    file = MP4(path)
    for key, values in tags.items():
        if key == "tracknumber":
            number, _, total = values[0].partition("/")
            file["trkn"] = [(int(number), int(total or 0))]
        else:
            file[MP4_ATOMS[key]] = values
    if pictures:
        file["covr"] = [MP4Cover(image, MP4Cover.FORMAT_JPEG) for image in pictures]
    file.save()


def tag_xiph(path: Path, tags: Tags, pictures: list[bytes]) -> None:
    file = mutagen.File(path)
    file.tags.clear()
    file.tags.extend((key.upper(), value) for key, values in tags.items() for value in values)
    for image in pictures:
        picture = Picture()
        picture.type, picture.mime, picture.data = 3, mime_type(image), image
        if isinstance(file, FLAC):
            file.add_picture(picture)
        else:
            file.tags.append(("METADATA_BLOCK_PICTURE", base64.b64encode(picture.write()).decode()))
    file.save(padding=lambda _: 0)


def song(file: str, seconds: float = 1.2, *, rate: int = 44100, bits: int = 16,
         channels: int = 2, alac: bool = False, id3_version: int = 4,
         pictures: list[bytes] | None = None, **fields: Any) -> None:
    path = LIBRARY / file
    path.parent.mkdir(parents=True, exist_ok=True)
    encode(path, seconds, rate, bits, channels, alac)
    tags = {key: value if isinstance(value, list) else [str(value)] for key, value in fields.items()}
    if path.suffix == ".mp3" and tags:
        tag_mp3(path, tags, pictures or [], id3_version)
    elif path.suffix == ".m4a":
        tag_mp4(path, tags, pictures or [])
    elif path.suffix in (".flac", ".ogg", ".opus"):
        tag_xiph(path, tags, pictures or [])


def album(folder: str, suffix: str, titles: list[str], **shared: Any) -> None:
    for number, title in enumerate(titles, 1):
        song(f"{folder}/{number:02} {title}.{suffix}", title=title, tracknumber=number, **shared)


def make_albums() -> None:
    vale: dict[str, Any] = dict(
        artist="Aurora Vale", albumartist="Aurora Vale", artistsort="Vale, Aurora",
        albumartistsort="Vale, Aurora", musicbrainz_artistid=mbid("vale"))
    folder = "Aurora Vale/Northern Glass"
    for number, title in enumerate(["First Light", "Lumine", "Glass Harbour", "Luminescence", "Afterglow"], 1):
        song(f"{folder}/{number:02} {title}.flac", title=title, tracknumber=f"{number:02}",
             album="Northern Glass", date="2001-03-09", genre="Ambient", label="Driftwood",
             musicbrainz_albumid=mbid("glass"), musicbrainz_trackid=mbid(title),
             replaygain_track_gain="-3.50 dB", replaygain_album_gain="-4.00 dB", **vale)
    write(f"{folder}/cover.jpg", jpeg(1, 160))
    write(f"{folder}/notes.txt", "Not a song.\n")

    for disc, titles in enumerate([["Paper Moon", "Illuminated", "Tide Table"], ["Zenith", "Lumine (Reprise)"]], 1):
        for number, title in enumerate(titles, 1):
            song(f"Aurora Vale/Paper Moons/{title}.mp3", 2.2, title=title, album="Paper Moons",
                 tracknumber=f"{number}/{len(titles)}", discnumber=f"{disc}/2", date=2005,
                 originaldate=2004, genre=["Ambient", "Pop"], label="Driftwood", mood="Calm",
                 musicbrainz_albumid=mbid("moons"), musicbrainz_trackid=mbid(title), **vale)

    folder = "The Brass Owls/Night Shift"
    for number, title in [(1, "The Whistle"), (2, "Overtime"), (3, "Illuminated Signs"), (10, "clocking out")]:
        song(f"{folder}/{title}.mp3", id3_version=3, title=title, artist="The Brass Owls",
             album="Night Shift", tracknumber=f"{number}/12", date=1998, genre="Jazz",
             composer="Otto Penhallow", catalog="BO-1998")
    write(f"{folder}/cover.png", png(2, 24))

    guests = [(["Aurora Vale", "The Brass Owls"], "Duet at Dusk", ["Jazz", "Ambient"]),
              (["Mica Thorne"], "Luminescence Dub", ["Dub"]),
              (["mica thorne"], "lowercase", ["dub"]),
              (["Zed Quill", "Mica Thorne", "Ada Fenn"], "Three Voices", ["Pop", "Folk"])]
    for number, (artists, title, genres) in enumerate(guests, 1):
        song(f"Compilations/Harbour Sounds/{number:02} {title}.ogg", title=title, artist=artists,
             genre=genres, album="Harbour Sounds", albumartist="Various Artists",
             tracknumber=number, date=2010)

    for number, movement in enumerate(["Allegro", "Largo"], 1):
        song(f"Classical/The Winter Studies/{number:02} {movement}.flac", 0.8, rate=48000, bits=24,
             title=f"The Study: {movement}", titlesort=f"Study: {movement}, The",
             artist="Ilse Marrow", artistsort="Marrow, Ilse", album="The Winter Studies",
             albumsort="Winter Studies, The", albumartist="The Fjord Players",
             albumartistsort="Fjord Players, The", tracknumber=number, discnumber=1,
             name="Winter", genre="Classical", mood="Solemn", date="2015-11-20",
             originaldate=1987, composer="Anton Weirlo", composersort="Weirlo, Anton",
             performer=["Ilse Marrow (piano)", "Tomas Reed (cello)"], conductor="Hedda Lunt",
             work="Study in D", movementname=movement, movement=number, showmovement=1,
             ensemble="The Fjord Players", location="Old Granary", grouping="Studies",
             comment="Recorded live", label="Northlight",
             musicbrainz_artistid=mbid("marrow"), musicbrainz_albumid=mbid("studies"),
             musicbrainz_albumartistid=mbid("fjord"), musicbrainz_trackid=mbid(movement),
             musicbrainz_releasetrackid=mbid(f"release {movement}"),
             musicbrainz_workid=mbid("study"), musicbrainz_releasegroupid=mbid("group"))

    album("Éloïse Façade/Café Après-midi", "opus", ["Été", "Lumière", "Noël à Orléans"],
          artist="Éloïse Façade", album="Café Après-midi", date=2019, genre="Chanson")
    album("Северный Ветер/Огни", "flac", ["Рассвет", "Ночной город"],
          artist="Северный Ветер", album="Огни", date=2012, genre="Rock")
    album("青い灯台/夜の歌", "m4a", ["月光", "さくら"], artist="青い灯台", albumartist="青い灯台",
          artistsort="Aoi Todai", album="夜の歌", date=2021, genre="Pop")
    album("Straßenchor Nord/Große Wege", "m4a", ["Fußweg", "Über Brücken"], alac=True,
          artist="Straßenchor Nord", album="Große Wege", date=1998, genre="Folk", composer="Jörg Weiß")


def make_formats() -> None:
    variants: dict[str, dict[str, Any]] = {
        "flac-16-44.flac": {}, "flac-24-48.flac": dict(rate=48000, bits=24),
        "flac-24-96.flac": dict(rate=96000, bits=24), "flac-mono.flac": dict(channels=1),
        "id3v1.mp3": dict(id3_version=1, tracknumber=7, date=1995, genre="Rock"),
        "id3v23.mp3": dict(id3_version=3), "id3v24.mp3": dict(rate=48000),
        "vorbis.ogg": {}, "opus.opus": {}, "aac.m4a": dict(tracknumber="3/12"),
        "alac.m4a": dict(alac=True),
    }
    for name, options in variants.items():
        song(f"formats/{name}", title=name.split(".")[0], artist="Test Tones", album="Formats", **options)
    song("formats/untagged.mp3")
    song("formats/untagged.flac")
    song("formats/pcm.wav", 0.8, rate=22050, channels=1)
    write("formats/broken.ogg", "This is not audio.\n")


def make_playback() -> None:
    titles = ["Anchor", "Beacon", "Compass", "Drift", "Estuary", "Fathom"]
    for number, title in enumerate(titles, 1):
        song(f"long/{title[0].lower()}.flac", 18 + 2 * number, title=title, tracknumber=number,
             artist="Slow Tide" if number % 2 else "Still Water", album="Long Silences")
    for suffix in ("mp3", "ogg", "opus", "m4a"):
        song(f"lossy/quiet.{suffix}", 20.2, title=f"Quiet {suffix}", artist="Slow Tide", album="Quiet")
    for number in (1, 2, 3):
        song(f"short/{number}.flac", 0.2, title=f"Blip {number}", artist="Test Tones",
             album="Blips", tracknumber=number)


def make_art() -> None:
    pictures = {"flac": [png(3, 80), png(4, 8)], "mp3": [jpeg(5, 160)], "ogg": [png(6, 60)],
                "opus": [png(7, 60)], "m4a": [jpeg(8, 140)]}
    for suffix, images in pictures.items():
        song(f"art/embedded/picture.{suffix}", title=f"Picture {suffix}", artist="Test Tones",
             album="Pictures", pictures=images)
    song("art/both/song.flac", title="Two Covers", artist="Test Tones", album="Pictures")
    write("art/both/cover.png", png(9, 64))
    write("art/both/cover.jpg", jpeg(10, 32))


def make_oddities() -> None:
    song('odd names/say "hello".flac', title='Say "Hello"', artist="Quote 'n' Unquote", album="Odd")
    song("odd names/back\\slash.flac", title="Back\\Slash", artist="AC\\BC", album="Odd")
    song("odd names/it's (100%) & more.flac", title="It's (100%): a  gap", artist="Quote 'n' Unquote", album="Odd")
    song("odd names/UPPER.flac", title="Line one\nline two", artist="Tab\tStop", album="Odd")
    (LIBRARY / "odd names/UPPER.flac").rename(LIBRARY / "odd names/UPPER.FLAC")
    song("deep/one/two/three/bottom.flac", title="Bottom")
    song("top.flac", title="Top Level", artist="Ada Fenn", date=2023)

    write("filtered/.mpdignore", "# Patterns apply to subfolders too.\nskip*\n*.ogg\n")
    for name in ("keep.flac", "skip me.flac", "other.ogg", ".hidden.flac", ".secret/inside.flac",
                 "sub/keep too.flac", "sub/skip too.flac"):
        song(f"filtered/{name}", 0.2, title=Path(name).stem, artist="Test Tones", album="Filtered")
    write("documents/readme.txt", "A folder without songs.\n")

    write("lists/mix.m3u", "../long/c.flac\n../long/a.flac\n../top.flac\n../long/e.flac\n")
    song("cue/live.flac", 24)
    write("cue/cover.png", png(11, 16))
    sheet = 'REM GENRE Folk\nREM DATE 2008\nPERFORMER "Ada Fenn"\nTITLE "Live at the Mill"\nFILE "live.flac" WAVE\n'
    cues = [("Opening", "00:00:00"), ("Millrace", "00:08:00"), ("Encore", "00:17:15")]
    for number, (title, start) in enumerate(cues, 1):
        sheet += f'  TRACK {number:02} AUDIO\n    TITLE "{title}"\n    PERFORMER "Ada Fenn"\n    INDEX 01 {start}\n'
    write("cue/live.cue", sheet)


if __name__ == "__main__":
    shutil.rmtree(LIBRARY, ignore_errors=True)
    for make in (make_albums, make_formats, make_playback, make_art, make_oddities):
        make()
