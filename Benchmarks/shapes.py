"""Libraries of other shapes than that of make_library.py, and the work that `weak_spots` gives a server on them."""

import contextlib
import http.client
import itertools
import os
import random
import shutil
import socket
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from make_library import GENRES, Names
from server import values
from turns import Contender, Turns

Tags = list[tuple[str, str]]

# STREAMINFO for one block of 4,096 frames at 44.1 kHz in 16-bit stereo, and that block, which is silent.
STREAM_INFO = struct.pack(">HH6xQ16x", 4096, 4096, 44100 << 44 | 1 << 41 | 15 << 36 | 4096)
SILENT_BLOCK = bytes.fromhex("fff8c91800c2000000000000b8ee")
# 24 ms at 48 kHz and 192 kbit/s.
SILENT_MP3_FRAME = b"\xff\xfb\xb4\x00".ljust(576, b"\0")
SHARE_BYTES_PER_SECOND = 30e6


def write_flac(path: Path, tags: Tags) -> None:
    """Far quicker than mutagen."""
    def block(kind: int, content: bytes) -> bytes:
        return bytes([kind]) + len(content).to_bytes(3, "big") + content

    fields = [f"{name}={value}".encode() for name, value in tags]
    comments = struct.pack("<II", 0, len(fields)) + b"".join(struct.pack("<I", len(f)) + f for f in fields)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"fLaC" + block(0, STREAM_INFO) + block(0x84, comments) + SILENT_BLOCK)


class Shapes:
    def __init__(self, turns: Turns, rng: random.Random) -> None:
        self.turns, self.rng = turns, rng
        self.names = Names(rng)
        self.artists = [self.names.phrase(2, 3) for _ in range(2000)]
        self.music = turns.scratch / "music"

    def single(self) -> Tags:
        return [("artist", self.rng.choice(self.artists)), ("title", self.names.phrase(1, 5)),
                ("genre", self.rng.choice(GENRES))]

    def singles(self) -> None:
        """No song has an album."""
        for number in range(30_000):
            tags = self.single()
            write_flac(self.music / tags[0][1] / f"{number}.flac", tags)
        self._browse("singles", "30,000", ["list artist", "list genre", "count group artist", "listallinfo"])

    def classical(self) -> None:
        """Long tags with several values, which differ within an album."""
        phrase = self.names.phrase
        for album in range(500):
            title, players, leader = phrase(8, 14), [phrase(3, 4) for _ in range(12)], self.artists[album % 150]
            for piece in range(8):
                work = phrase(5, 9)
                shared = [("album", title), ("albumartist", leader), ("artist", leader), ("work", work),
                          ("composer", self.rng.choice(self.artists[:200])), ("comment", phrase(60, 90))]
                for movement in range(4):
                    own = [("artist", players[movement]), ("title", f"{work}: {phrase(3, 8)}")]
                    performers = [("performer", player) for player in self.rng.sample(players, 6)]
                    write_flac(self.music / str(album) / f"{piece}-{movement}.flac", shared + own + performers)
        self._browse("classical", "16,000", ["list composer", "list artist", "list album group albumartist"])

    def flat_folder(self) -> None:
        for number in range(20_000):
            write_flac(self.music / f"{number}.flac", [*self.single(), ("album", self.names.phrase(1, 4))])
        numbers = itertools.count()

        def add_song(contender: Contender) -> bytes:
            name = f"new{next(numbers)}.flac"
            write_flac(self.music / name, self.single())
            contender(f"update {name}")
            contender.client.wait_for_update()
            return contender(f"lsinfo {name}")

        with self.turns.serving(self.music):
            self.turns.time("flat folder of 20,000: lsinfo", "lsinfo")
            self.turns.time("flat folder of 20,000: update one new song", add_song, runs=3)
        shutil.rmtree(self.music)

    def mp3s_of_unknown_length(self) -> None:
        """A warm cache hides what counting their frames costs, so the bytes that are read stand for the time."""
        self.music.mkdir()
        for number in range(40):
            (self.music / f"{number}.mp3").write_bytes(SILENT_MP3_FRAME * 10_000)
        times, counts = [], []
        for command in self.turns.commands:
            for path in self.music.iterdir():
                drop_from_cache(path)
            contender = Contender(self.turns.new_server(command, self.music))
            try:
                counts.append(contender.finish_first_scan())
                times.append([bytes_read_from_disk(contender.server.process.pid) / SHARE_BYTES_PER_SECOND])
            finally:
                contender.server.stop()
        shutil.rmtree(self.music)
        # Nothing is read if the folder is in memory.
        if all(seconds for [seconds] in times):
            self.turns.report("scan 40 MP3s with no Xing header, at 30 MB/s", times, counts)

    def covers(self) -> None:
        """A screen of the page's albums, all of which were shown before the last restart."""
        cover = self.turns.scratch / "cover.jpg"
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "mandelbrot=s=1400x1400,noise=alls=14:allf=u",
                        "-frames:v", "1", "-q:v", "4", cover], check=True)
        for album in range(60):
            write_flac(self.music / str(album) / "1.flac", [("album", str(album))])
            shutil.copy(cover, self.music / str(album))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]

        def fetch(album: int) -> None:
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", f"/cover?uri={album}/1.flac&edge=400")
                if not connection.getresponse().read().startswith(b"\xff\xd8"):
                    raise RuntimeError("no picture")

        server = self.turns.new_server(self.turns.commands[0], self.music, f'web_port "{port}"')
        times = []
        for _ in range(3):
            contender = Contender(server)
            try:
                contender.finish_first_scan()
                start = time.perf_counter()
                with ThreadPoolExecutor(6) as browser:
                    list(browser.map(fetch, range(60)))
                times.append(time.perf_counter() - start)
            finally:
                server.stop()
        shutil.rmtree(self.music)
        self.turns.report("page: 60 covers after a restart", [times[1:]], [])

    def _browse(self, shape: str, size: str, commands: list[str]) -> None:
        with self.turns.serving(self.music, f"{shape}: first scan of {size}", scans=2):
            for command in commands:
                self.turns.time(f"{shape}: {command}", command)
        shutil.rmtree(self.music)


def drop_from_cache(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def bytes_read_from_disk(pid: int) -> int:
    """By the process and its children. Those that have ended count as their parent's."""
    process = Path(f"/proc/{pid}")
    with contextlib.suppress(OSError):
        children = [child for task in (process / "task").iterdir() for child in (task / "children").read_text().split()]
        own = int(values((process / "io").read_bytes(), "read_bytes")[0])
        return own + sum(bytes_read_from_disk(int(child)) for child in children)
    return 0
