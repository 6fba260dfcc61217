"""A library behind a FUSE mirror that answers as a network share does. It needs root and /dev/fuse."""

import os
import runpy
import shutil
import sys

import pytest
from harness.server import REPOSITORY
from harness.songs import ffmpeg

pytestmark = pytest.mark.skipif(os.geteuid() != 0 or not os.path.exists("/dev/fuse"), reason="needs root and FUSE")

COVER = b"\xff\xd8\xff\xe0" + bytes(1_000_000)
KINDS = {"old.mp3": "-b:a 320k -write_xing 0", "a.m4a": "", "a.ogg": "", "a.opus": "", "a.flac": ""}


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(REPOSITORY / "Benchmarks"), *sys.path])
    return runpy.run_path(str(REPOSITORY / "Benchmarks/share"))


def test_a_share_gives_the_same_library_as_a_disk_and_keeps_the_bulk_of_its_files(server, benchmark):
    library = server.home / "library"
    (library / "big").mkdir(parents=True)
    for name, options in KINDS.items():
        ffmpeg("-f", "lavfi", "-i", "sine=d=40", *options.split(), library / "big" / name)
        benchmark["tag"](library / "big" / name, "Ann", "Tides", COVER)
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", song := server.home / "song.flac")
    for folder in [*(f"{artist}/{album}" for artist in range(40) for album in "ab"), "3/@eaDir", "4/hidden"]:
        (library / folder).mkdir(parents=True)
        shutil.copy(song, library / folder)
    (library / "4/.mpdignore").write_text("hidden\n")
    (library / "5/loop").symlink_to("..")

    def listing(client):
        return [line for line in client("listallinfo") if line[0] not in ("Added", "Last-Modified")]

    local = listing(server.start(server.configure(f'music_directory "{library}"', 'data_directory "local"')))
    server.stop()
    with benchmark["mounted"](library, server.music, 0.2, 1000) as share:
        client = server.start(server.configure())
        assert listing(client) == local and len(client("listall").values("file")) == 85
        assert share.served()[1] < 80 * song.stat().st_size + len(COVER)
        client.run_list("add big/old.mp3", "seek 0 30")
        client.wait_for_status(state="play", audio="44100:16:1")
        assert client.status()["duration"] == dict(client("currentsong"))["duration"]
        server.stop()
