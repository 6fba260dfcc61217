"""What a listener has gathered: smart playlists, an Apple Music export, and the songs' profiles."""

import contextlib
import datetime
import random
import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import quote as quote_path

Song = dict[str, str]

PROFILE_LENGTH = 96
SMART_PLAYLISTS: dict[str, dict[str, Any]] = {
    "five stars, by chance": {"all": [{"is": {"rating": 5}}], "sort": "random"},
    "loved, not heard lately": {
        "all": [{"is": {"loved": True}}, {"notInTheLast": {"lastplayed": 90}}],
        "sort": "-year,title",
    },
    "most played": {"all": [{"gt": {"playcount": 20}}], "sort": "-playcount"},
    "a genre in a decade": {"all": [{"is": {"genre": "Jazz"}}, {"inTheRange": {"year": [1970, 1979]}}]},
    "either of two words": {"any": [{"contains": {"title": "lumin"}}, {"startsWith": {"album": "night"}}]},
    "never played, by chance": {"all": [{"is": {"playcount": 0}}], "sort": "random"},
}


def songs_in(reply: bytes) -> list[Song]:
    songs: list[Song] = []
    for line in reply.decode().split("\n"):
        key, _, value = line.partition(": ")
        if key == "file":
            songs.append({})
        if songs:
            songs[-1].setdefault(key, value)
    return songs


def export(songs: list[Song], rng: random.Random) -> dict[str, Any]:
    """With the keys that Music writes. A fifth of the songs have been played, and one in twenty has been renamed."""
    now = datetime.datetime.now().replace(microsecond=0)
    tracks = {}
    for number, song in enumerate(songs):
        path = song["file"] if number % 20 else f"Elsewhere/{number}.m4a"
        added = now - datetime.timedelta(days=rng.randrange(1, 5000))
        track: dict[str, Any] = {
            "Track ID": number,
            **{key: song.get(tag, "") for key, tag in (("Name", "Title"), ("Album Artist", "AlbumArtist"))},
            **{key: song.get(key, "") for key in ("Artist", "Album", "Genre")},
            **{"Kind": "AAC audio file", "Size": 7_000_000, "Total Time": int(float(song["duration"]) * 1000)},
            **{"Disc Number": 1, "Disc Count": 1, "Track Number": int(song.get("Track", 0)), "Track Count": 12},
            **{"Year": 2001, "Date Modified": added, "Date Added": added, "Bit Rate": 256, "Sample Rate": 44100},
            **{"Persistent ID": f"{rng.getrandbits(64):016X}", "Track Type": "File", "File Folder Count": 5},
            "Location": "file:///Users/ann/Music/Media/" + quote_path(path),
        }
        if rng.random() < 0.2:
            track["Play Count"] = 1 + int(rng.expovariate(1 / 8))
            track["Play Date UTC"] = now - datetime.timedelta(days=rng.randrange(1000))
            track["Rating"] = rng.choice([0, 0, 0, 0, 0, 40, 60, 60, 80, 100])
            track["Loved"] = rng.random() < 0.1
        tracks[str(number)] = track
    lists = [rng.sample(range(len(songs)), min(200, len(songs))) for _ in range(50)]
    playlists = [
        {"Name": f"Mix {n}", "Playlist Persistent ID": str(n), "Playlist Items": [{"Track ID": i} for i in items]}
        for n, items in enumerate(lists)
    ]
    return {"Tracks": tracks, "Playlists": playlists}


def give_profiles(user_data: Path, rng: random.Random) -> None:
    """Each song gets a sound of its own, so a scan that reads the files again takes them all for new rips."""
    with contextlib.closing(sqlite3.connect(user_data)) as database, database:
        database.execute("UPDATE song SET sound = id")
        songs = database.execute("SELECT sound, length FROM song").fetchall()
        rows = [(*song, rng.randbytes(PROFILE_LENGTH), rng.randbytes(340)) for song in songs]
        database.executemany("INSERT INTO analysis VALUES (NULL, ?, ?, 0, ?, ?)", rows)
