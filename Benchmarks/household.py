"""A server with the data of a long-time user, and arguments drawn from its library."""

import json
import random
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from listener import SMART_PLAYLISTS, Song, give_profiles, songs_in
from remotes import write_covered_song
from server import quote, values
from subsonic_servers import Rondo

Picks = dict[str, Callable[[], str | list[str]]]

KNOWN_SONGS = 8000
PLAYS = 15_000
YEAR = 365 * 86400
# The library has no covers, lyrics or long songs, so these two come from a source.
COVERED, BOOK = "shelf/extra/song.flac", "shelf/extra/book.flac"
SONG_PREFIX, ALBUM_PREFIX, ARTIST_PREFIX = "so-", "al-", "ar-"


class Household:
    def __init__(self, program: str, library: Path, scratch: Path, seed: int) -> None:
        self.program, self.library, self.scratch = program, library, scratch
        self.rng = random.Random(seed)
        self.server = Rondo(program, library, scratch / "home")
        self.data = self.server.home / "db.rondo"
        self.shelf = scratch / "shelf"
        self.songs: list[Song] = []

    def start(self) -> None:
        self.client = self.server.start()
        self.client.wait_for_update()
        self.password = (self.data / "owner-password").read_text().strip()
        self.client(f"password {self.password}")

    def move_in(self) -> None:
        """Leaves the server stopped."""
        files = sorted(values(self.client("listall"), "file"))
        self.size = len(files)
        self.songs = [self.describe(file) for file in self.rng.sample(files, min(KNOWN_SONGS, self.size))]
        self.fill_shelf()
        self.listen()
        self.make_playlists()
        self.server.stop()
        give_profiles(self.data / "user.db", self.rng)

    def describe(self, file: str) -> Song:
        reply = self.client.run_list([f"trackinfo {quote(file)}", f"songdetails {quote(file)}"])
        album, track, details = songs_in(reply)
        return album | track | details

    def fill_shelf(self) -> None:
        artists = sorted(self.library.iterdir())
        for folder in self.rng.sample(artists, min(20, len(artists))):
            shutil.copytree(folder, self.shelf / "more" / folder.name)
        shutil.copytree(self.shelf / "more", self.scratch / "other")
        extra = write_covered_song(self.shelf / "extra")
        (extra / "song.lrc").write_text("".join(f"[00:{second:02}.00]Line {second}\n" for second in range(60)))
        tags = ["genre=Audiobook", "title=Book", "CHAPTER001=00:00:00.000", "CHAPTER002=00:00:30.000"]
        options = [word for tag in tags for word in ("-metadata", tag)]
        subprocess.run(["ffmpeg", "-v", "error", "-i", extra / "song.flac", "-c", "copy", *options,
                        extra / "book.flac"], check=True)
        for command in (f"sourceadd shelf {quote(str(self.shelf))}", "import shelf/extra"):
            self.client(command)
            self.client.wait_for_update()
        self.covered = self.describe(COVERED)

    def listen(self) -> None:
        rng, app, now = self.rng, self.server.app(), int(time.time())
        heard = self.songs[: len(self.songs) * 5 // 8]
        moments = sorted(rng.sample(range(now - 3 * YEAR, now - 3600), PLAYS))
        # A room counts no play of a song as short as these, but an app's word is taken.
        for start in range(0, PLAYS, 500):
            plays = "".join(f"&id={SONG_PREFIX}{rng.choice(heard)['songid']}&time={moment * 1000}"
                            for moment in moments[start : start + 500])
            if b'"ok"' not in (reply := app.send(app.request("scrobble").replace(b" HTTP", f"{plays} HTTP".encode()))):
                raise RuntimeError(reply)
        for kind, key, rated, loved in (("song", "file", 3000, 1500), ("album", "albumid", 300, 200),
                                        ("artist", "artistid", 50, 100)):
            self.client.run_list(f"rate {kind} {quote(item)} {rng.randint(1, 5)}" for item in self.some(key, rated))
            self.client.run_list(f"love {kind} {quote(item)} 1" for item in self.some(key, loved))
        self.client(f"bookmark {BOOK} 20")

    def make_playlists(self) -> None:
        lengths = {"Long": 5000} | {f"List{n}": 50 if n < 20 else self.rng.randint(20, 500) for n in range(40)}
        for name, length in lengths.items():
            self.client.run_list(["clear", *(f"add {quote(file)}" for file in self.some("file", length)),
                                  f"save {name}"])
        for name, rules in SMART_PLAYLISTS.items():
            self.client(f"smartsave {quote(name)} {quote(json.dumps({**rules, 'limit': 50}))}")

    def some(self, key: str, count: int, prefix: str = "") -> list[str]:
        return [prefix + song[key] for song in self.rng.choices(self.songs, k=count)]

    def picks(self) -> Picks:
        """What the `$names` of one request stand for. Those that describe a song describe the same one."""
        rng = self.rng
        song = rng.choice(self.songs)
        words = [word for title in self.some("Title", 100) for word in title.lower().split() if len(word) > 5]
        word = next(word for word in words if word.isascii())
        decade = int(song["Date"]) // 10 * 10
        fixed = {
            "song": song["file"], "folder": str(Path(song["file"]).parent), "top": Path(song["file"]).parts[0],
            "album": song["albumid"], "artist": song["artistid"], "name": song["Artist"], "title": song["Title"],
            "genre": song["Genre"], "year": song["Date"], "decade": decade, "decade_end": decade + 9,
            "word": word, "letter": word[0], "typo": word[:2] + word[3] + word[2] + word[4:],
            "phrase": f"{song['Artist']} {song['Title']}".lower(), "short": f"List{rng.randrange(20)}",
            "all": '(base "")', "of_album": f'(albumid "{song["albumid"]}")',
            "of_artist": f'(artistid "{song["artistid"]}")', "of_genre": f"(Genre == {quote(song['Genre'])})",
            "of_top": f"(base {quote(Path(song['file']).parts[0])})",
            "with_word": f"(any contains {quote(word)})", "with_letter": f"(any contains {quote(word[0])})",
            "genre_mix": f"smart://mix/genre/{song['Genre']}", "decade_mix": f"smart://mix/decade/{decade}",
            "rules": json.dumps({"all": [{"is": {"genre": song["Genre"]}}, {"gt": {"year": decade - 1}}]}),
            "covered": COVERED, "book": BOOK, "shelf": self.shelf, "now": int(time.time()) - rng.randrange(9999),
        }
        # Places deep in the lists of songs, albums and artists.
        for kind, share in (("song", 1), ("album", 16), ("artist", 80)):
            start = rng.randrange(self.size // share * 9 // 10)
            fixed |= {f"{kind}_offset": start, f"{kind}_window": f"{start}:{start + 100}"}
        return {name: constant(str(value)) for name, value in fixed.items()} | {
            "songs": lambda: self.some("file", 50),
            "albums": lambda: self.some("albumid", 50),
        }


def constant(text: str) -> Callable[[], str]:
    return lambda: text
