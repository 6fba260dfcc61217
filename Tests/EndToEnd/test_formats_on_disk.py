"""Every version must open the data folders of those before it, and find all that they hold.

The folders in data_folders are never changed. Before a migration is released, add one for the new format:

    python3 Tests/EndToEnd/test_formats_on_disk.py
"""

import json
import os
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from signal import SIGKILL

import pytest
from harness.editors import check_integrity, configure, write_home
from harness.keepsakes import add_keepsakes, keepsakes
from harness.server import Server

FOLDERS = Path(__file__).with_name("data_folders")


def start(server, template, *settings):
    file = configure(server, template, 'data_directory "data"', *settings)
    return server.start(file, address=server.home / "socket")


def version(file):
    with closing(sqlite3.connect(file)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def unpack(server, archive):
    with tarfile.open(archive) as opened:
        opened.extractall(template := server.home / "template")
    # The source's folder is the only path that has to be true here.
    with closing(sqlite3.connect(template / "data/user.db")) as database, database:
        database.execute("UPDATE source SET folder = ?", [bytes(server.home / "cloud")])
    return template


@pytest.mark.parametrize("keeps_index", [True, False])
@pytest.mark.parametrize("archive", sorted(FOLDERS.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_kept_data_folder_opens_whole(server, archive, keeps_index):
    template = unpack(server, archive)
    if not keeps_index:
        for file in template.glob("data/index.db*"):
            file.unlink()
    client = start(server, template)
    found = keepsakes(client)
    for question, lines in json.loads((template / "expected.json").read_text()).items():
        # A later version may say more.
        keys = {line.split(": ")[0] for line in lines}
        assert [line for line in found[question] if line.split(": ")[0] in keys] == lines, question
    assert client("search", "any", "no 03").values("file") == ["fixed/3.flac"]

    (server.home / "away").rename(server.music / "returned")
    client("update")
    client.wait_for_scan()
    assert client("sticker", "get", "song", "returned/a/1.flac", "note").values("sticker") == ["note=kept"]
    server.stop()
    assert "damaged" not in server.log
    check_integrity(server.home / "data", server.home / "scratch")


def test_the_current_format_has_a_kept_folder(server):
    server.start(server.configure('data_directory "data"'))
    assert (FOLDERS / f"format-{version(server.home / 'data/user.db')}.tar.xz").exists()


def keep_current_format():
    with closing(Server()) as server:
        home = server.home
        write_home(template := home / "template")
        for song in template.rglob("*.flac"):
            os.utime(song, (10**9, 10**9))
        (template / "lists").mkdir()
        (template / "lists/by hand.m3u").write_text("#EXTM3U\n#EXTINF:600,Long\nlong.flac\n")
        # One playlist is the copy of a file, and the others have never been one.
        start(server, template, 'playlist_directory "lists"')("listplaylist", "by hand")
        server.stop()
        client = start(server, template)
        client("sticker", "set", "song", "roaming 0/a/1.flac", "note", "kept")
        (server.music / "roaming 0").rename(home / "away")
        client("update")
        add_keepsakes(client, home)
        (home / "expected.json").write_text(json.dumps(keepsakes(client), indent=1, ensure_ascii=False))
        server.stop(SIGKILL)

        shutil.copytree(home / "data", home / "scratch", ignore=shutil.ignore_patterns("socket"))
        FOLDERS.mkdir(exist_ok=True)
        with tarfile.open(FOLDERS / f"format-{version(home / 'scratch/user.db')}.tar.xz", "x:xz") as archive:
            data = [*home.glob("data/*.db"), *home.glob("data/*.db-wal"), home / "data/copies"]
            for path in [*data, *(home / name for name in ("Music", "away", "cloud", "expected.json"))]:
                archive.add(path, path.relative_to(home))


if __name__ == "__main__":
    keep_current_format()
