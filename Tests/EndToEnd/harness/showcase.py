"""A small collection with invented names and covers that look real, and a history of listening to it."""

import json
import random
import tempfile
import time
from functools import cache
from pathlib import Path

from mutagen.flac import FLAC

from .client import Client
from .songs import ffmpeg

ALBUMS = [
    ("Low Pass Choir", "Salt and Static", 2021, "Electronic"),
    ("Low Pass Choir", "Night Ferry", 2018, "Electronic"),
    ("Low Pass Choir", "Weather Systems for Small Rooms", 2024, "Ambient"),
    ("Marisol Quiroga", "Cartas al Río", 2019, "Latin"),
    ("Marisol Quiroga", "Azul Tardío", 2023, "Latin"),
    ("The Paper Lanterns", "Everything in Transit Lounges", 2007, "Indie Rock"),
    ("The Paper Lanterns", "Half Light", 2011, "Indie Rock"),
    ("Otis Wren Quartet", "Blue Hour at the Alcazar", 1961, "Jazz"),
    ("Otis Wren Quartet", "Sideways", 1964, "Jazz"),
    ("Ingrid Åkesson", "Vinterväg", 2016, "Folk"),
    ("Dele Akinola", "Lagos Overpass", 1977, "Afrobeat"),
    ("Juniper Vale", "Wildfire Season", 2022, "Pop"),
    ("Juniper Vale", "Soft Focus", 2025, "Pop"),
    ("Kestrel & Crow", "The Long Field", 2013, "Folk"),
    ("Nadia Belhadj", "Minuit Passé", 2020, "Soul"),
    ("Harbour Lights", "Signal Fires", 1986, "Pop"),
    ("Cobalt Avenue", "Concrete Gardens", 1994, "Hip-Hop"),
    ("Emmett Rourke", "Dust on the Dial", 1972, "Blues"),
    ("Sable", "Undertow", 1998, "Electronic"),
    ("Yuki Morimoto", "Glass Tide", 2015, "Ambient"),
    ("Velvet Meridian", "Afterglow Motel", 2003, "Indie Rock"),
    ("Rosalind Achebe", "Sunday Best", 1969, "Soul"),
    ("Tomas Brandvold Trio", "Fjordlight", 2009, "Jazz"),
    ("Fennel", "Small Hours", 2026, "Electronic"),
]
FIRST_WORDS = "Northern Slow Glass Paper Silver Winter Golden Quiet Electric Hollow Distant Borrowed Amber Last".split()
LAST_WORDS = "Harbour Current Embers Skyline Letters Orchard Signal Avenue Rain Horizon Waltz Satellites Tide".split()
LYRICS = """The ferry leaves at ten past nine
With all its windows burning
I kept your ticket next to mine
In case the tide was turning
Salt on the glass, static on the line
Tell me again that we have time
The harbour lights go one by one
And still the engine's humming""".splitlines()
MOVEMENTS = ["Aria", *(f"Variatio {number} a 1 Clav." for number in range(1, 6)), "Aria da capo"]
BOOK = "Audiobooks/The Lighthouse Keeper.flac"
# The background's top and bottom, and the pattern.
PALETTES = [
    "14204f c2466b ffc58a",
    "06161f 0d3b52 5fd4d0",
    "f1e8d8 e4cfae d9482b",
    "f7b267 e4572e 3a1533",
    "1b3fa0 5aa0e8 f6f1e4",
    "111111 2c2c30 f2c230",
    "f3c9d4 b9a6ec 2c2160",
    "0f3530 3d7d5f f0e2b6",
    "5a1020 b3262e f6d9c0",
    "dfe7ec 9db4c4 17293b",
    "2a1147 6a2c91 ff8fa3",
]
COVER_EDGE = 360
DAY = 86400


@cache
def silence(seconds: int) -> bytes:
    """Takes a file, since only then does the encoder write the length into it."""
    with tempfile.NamedTemporaryFile(suffix=".flac") as file:
        ffmpeg("-y", "-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono", "-t", seconds, "-map_metadata", -1, file.name)
        return Path(file.name).read_bytes()


def write_track(path: Path, seconds: int, **tags: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(silence(seconds))
    song = FLAC(path)
    song.update({name: str(value) for name, value in tags.items()})
    song.save()


def write_cover(path: Path, seed: int) -> None:
    """One of a few patterns, each a formula that mixes three colours by the place in the picture."""
    chance = random.Random(seed)
    dark, middle, light = (bytes.fromhex(colour) for colour in PALETTES[seed % len(PALETTES)].split())
    x, y = f"(X/W-{chance.uniform(0.3, 0.7):.2f})", f"(Y/H-{chance.uniform(0.35, 0.6):.2f})"
    shape = [
        f"min(0.24-hypot({x},{y}),0.12-{y})",
        f"sin(hypot({x},{y})*46)/46-hypot({x},{y})/26",
        f"sin({y}*34+2.4*sin({x}*7))/34-0.02*(1-Y/H)-0.008",
        f"{y}-abs(mod(X/W*2.5,1)-0.5)*0.55",
        "0.075*Y/H-hypot(mod(X/W,1/7)-1/14,mod(Y/H,1/7)-1/14)",
        f"min(sin(atan2({y},{x})*9)*hypot({x},{y})/9,hypot({x},{y})-0.13)",
        f"0.045-abs(max(abs({x}+{y}),abs({x}-{y}))*0.7-0.2)",
    ][seed % 7]
    channels = [
        f"{name}='lerp(lerp({a},{b},(X/W+2*Y/H)/3),{c},clip(({shape})*W+0.5,0,1))'"
        for name, a, b, c in zip("rgb", dark, middle, light, strict=True)
    ]
    source = f"color=s={COVER_EDGE}x{COVER_EDGE},format=gbrp,geq={':'.join(channels)}"
    ffmpeg("-f", "lavfi", "-i", source, "-frames:v", 1, "-q:v", 2, path)


def write_showcase(music: Path) -> None:
    chance = random.Random(1)
    for seed, (artist, album, year, genre) in enumerate(ALBUMS):
        folder = music / artist / album
        pairs = zip(chance.sample(FIRST_WORDS, 8), chance.sample(LAST_WORDS, 8), strict=True)
        for number, words in enumerate(pairs, 1):
            title = words[1] if number % 3 == 0 else " ".join(words)
            credit = f"{artist} feat. Low Pass Choir" if album == "Soft Focus" and number == 2 else artist
            tags = {"title": title, "artist": credit, "albumartist": artist, "album": album, "genre": genre}
            path = folder / f"{number:02} {title}.flac"
            write_track(path, chance.choice([187, 214, 243, 268, 305]), tracknumber=number, date=year, **tags)
            if seed == 0:
                lines = [f"[{line // 6:02}:{line % 6}0.00]{text}\n" for line, text in enumerate(LYRICS * 2, 1)]
                path.with_suffix(".lrc").write_text("".join(lines))
        write_cover(folder / "cover.jpg", seed)

    folder = music / "Clara Weisz/Bach"
    titles = [f"Goldberg Variations, BWV 988: {movement}" for movement in MOVEMENTS]
    titles += [f"Italian Concerto, BWV 971: {movement}" for movement in ["I. Allegro", "II. Andante", "III. Presto"]]
    tags = {"artist": "Clara Weisz", "album": "Bach: Goldberg Variations", "composer": "Johann Sebastian Bach"}
    tags |= {"genre": "Classical", "date": "2014"}
    for number, title in enumerate(titles, 1):
        write_track(folder / f"{number:02}.flac", 187, title=title, tracknumber=number, **tags)
    write_cover(folder / "cover.jpg", len(ALBUMS))

    tags = {"title": "The Lighthouse Keeper", "album": "The Lighthouse Keeper", "artist": "Maren Holt"}
    for number, title in enumerate(["The Crossing", "A Light Goes Out", "Visitors", "Landfall"], 1):
        tags |= {f"chapter{number:03}": f"00:{14 * (number - 1):02}:00.000", f"chapter{number:03}name": title}
    write_track(music / BOOK, 3500, genre="Audiobook", **tags)
    write_cover(music / "Audiobooks/cover.jpg", len(ALBUMS) + 4)


def listen_to_showcase(client: Client) -> None:
    """Adds plays, favourites, playlists and stations, and leaves the first album paused in its second song."""
    now = int(time.time())
    for age, (artist, album, _, genre) in enumerate(ALBUMS):
        uris = client("find", "album", album).values("file")
        if age % 3 != 2:
            started = now - (age + 1) * DAY * (1 if age < 14 else 30)
            for number, uri in enumerate(uris[: 2 + age % 4]):
                client("listened", uri, started + 400 * number, 180)
        if age % 4 == 0:
            client("love", "album", client("trackinfo", uris[0]).values("albumid")[0], 1)
            client("love", "song", uris[1], 1)
            client("rate", "song", uris[1], 5)
            client("rate", "song", uris[3], 3)
        playlist = "Late drive" if genre in ("Electronic", "Pop") else "Sunday morning"
        client("playlistadd", playlist, uris[len(artist) % 8])
    client("bookmark", BOOK, 1300)
    rules = {"all": [{"gt": {"rating": 2}}, {"any": [{"is": {"genre": "Jazz"}}, {"gt": {"year": 2010}}]}]}
    client("smartsave", "Keepers", json.dumps(rules))
    for name in ("Harbour FM", "Night Jazz", "Radio Meridian"):
        client("stationadd", name, f"https://{name.lower().replace(' ', '')}.example/live")
    client("findadd", "album", ALBUMS[0][1])
    client.run_list("seek 1 52", "pause 1")
