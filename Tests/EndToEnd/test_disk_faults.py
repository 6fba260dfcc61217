"""A disk that is full, read-only or failing: an edit is refused and changes nothing, and the music plays on."""

import errno
import itertools
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from signal import SIGKILL

import pytest
from harness.client import Ack
from harness.editors import (
    SONGS,
    Mover,
    PlaylistEditor,
    QueueEditor,
    SourceEditor,
    StickerEditor,
    check_integrity,
    configure,
)
from harness.waiting import wait_until


def starter(server, home, folder, *settings):
    file = configure(server, home, f'data_directory "{folder}/data"', *settings)
    return lambda: server.start(file, address=server.home / "socket")


def stored(folder, query):
    with closing(sqlite3.connect(f"file:{folder}/data/user.db?mode=ro", uri=True)) as database:
        return database.execute(query).fetchone()[0]


def assert_playback_obeys(client):
    client("pause", 1)
    client("seekcur", 100)
    client("setvol", 40)
    client.wait_for_status(state="pause", elapsed="100.000", volume="40")
    client("play")
    wait_until(lambda: float(client.status()["elapsed"]) > 100.1, "the song to go on")


@pytest.mark.parametrize(("error", "lasts"), [(errno.EIO, False), (errno.ENOSPC, True)], ids=["once", "lasting"])
@pytest.mark.parametrize("kind", ["queue", "playlists", "playlist files", "stickers", "sources"])
def test_a_fault_at_each_step_of_an_edit(server, editors_home, disk, kind, error, lasts):
    lists = f'playlist_directory "{disk.folder}/lists"' if kind == "playlist files" else ""
    start, dice = starter(server, editors_home, disk.folder, lists), random.Random(error)
    editor = {
        "queue": QueueEditor(server, dice, "default"),
        "stickers": StickerEditor(server, dice),
        "sources": SourceEditor(server, dice, disk.folder / "data"),
    }.get(kind, PlaylistEditor(server, dice))
    start()
    editor.connect()
    editor.acknowledged = editor.observe()
    refusals = 0
    for number in range(12):
        # The same edit meets the fault one step later each time, until it gets through.
        choice = editor.dice.getstate()
        for step in itertools.count(1):
            editor.dice.setstate(choice)
            disk.fail(error, step=step, lasts=lasts)
            with suppress(Ack):
                editor.edit()
                break
            assert disk.has_failed()
            refusals += 1
            editor.attempted = None
            editor.check()
            if number < 2:
                server.stop(SIGKILL)
                check_integrity(disk.folder / "data", server.home / "scratch")
                disk.mend()
                start()
                editor.connect()
                editor.check()
        if kind == "sources":
            # The job that carries the edit out may have met the fault.
            disk.mend()
            editor.client("update")
            wait_until(lambda: editor.observe() == editor.acknowledged, "the edit to be carried out")
        editor.check()
    assert refusals >= 8 and "damaged" not in server.log


def test_a_fault_at_each_step_of_a_scan_that_finds_moved_songs(server, editors_home, disk):
    starter(server, editors_home, disk.folder)()("newpartition", "roaming")
    mover = Mover(server, random.Random(0))
    mover.connect()
    mover.attach()
    mover.acknowledged = mover.observe()
    # A page takes two writes.
    for step in itertools.count(1, 2):
        disk.fail(errno.ENOSPC, step=step)
        mover.edit()
        mover.client.wait_for_scan()
        if not disk.has_failed():
            break
        disk.mend()
        mover.check()
    assert step > 20
    server.stop(SIGKILL)
    check_integrity(disk.folder / "data", server.home / "scratch")


@pytest.mark.parametrize("error", [errno.ENOSPC, errno.EROFS, errno.EIO], ids=errno.errorcode.get)
def test_playback_goes_on_and_is_stored_once_the_fault_has_gone(server, editors_home, disk, error):
    start = starter(server, editors_home, disk.folder)
    client = start()
    client.run_list(f"add {SONGS[0]}", "add long.flac", "consume 1")
    disk.fail(error)
    client("play")
    wait_until(lambda: client.queue() == ["long.flac"], "the first song to be consumed")
    for command in ["clear", "repeat 1", "enableoutput 1\ndisableoutput 1", "save mix", "newpartition other"]:
        with pytest.raises(Ack, match=r"\[52@"):
            client.run_list(command)
    assert_playback_obeys(client)
    client("pause", 1)
    before = client.status()

    disk.mend()
    wait_until(lambda: stored(disk.folder, "SELECT transport FROM partition") == "pause", "the state to be stored")
    server.stop(SIGKILL)
    client = start()
    assert client.queue() == ["long.flac"]
    client.wait_for_status(state="pause", volume="40", repeat="0")
    assert float(client.status()["elapsed"]) == pytest.approx(float(before["elapsed"]), abs=0.5)


def test_a_start_and_a_scan_with_no_room_at_all(server, editors_home, disk):
    start = starter(server, editors_home, disk.folder, 'auto_update "yes"')
    start().run_list("add long.flac", "play")
    server.stop(SIGKILL)
    shutil.copy(server.music / SONGS[0], server.music / "new.flac")
    disk.fail(errno.ENOSPC)
    client = start()
    assert_playback_obeys(client)
    assert client("search", "file", "fixed").values("file") == SONGS
    assert "The update stopped" in server.log

    disk.mend()
    wait_until(lambda: client("find", "file", "new.flac"), "the scan to be tried again")
    client("add", "new.flac")
    server.stop(SIGKILL)
    assert start().queue() == ["long.flac", "new.flac"]


def test_playlist_files_on_another_disk_can_still_be_edited(server, editors_home, disk):
    client = starter(server, editors_home, disk.folder, 'playlist_directory "lists"')()
    client("playlistadd", "mix", SONGS[0])
    disk.fail(errno.ENOSPC)
    client("playlistadd", "mix", SONGS[1])
    assert client("listplaylist", "mix").values("file") == SONGS[:2]
    disk.mend()
    client("playlistadd", "mix", SONGS[2])
    assert client("listplaylist", "mix").values("file") == SONGS[:3]


def run_in_own_mounts(server, script):
    """Has the server start after `script`, in a namespace that outlasts it. Returns that namespace's root."""
    if subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("unshare is not allowed here")
    holder = server.spawn("unshare", "-rm", "sh", "-c", f"{script} && touch mounted && exec sleep 600")
    wait_until((server.home / "mounted").exists, "the mount")
    server.launcher = ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"]
    return Path(f"/proc/{holder.pid}/root")


def test_a_file_system_that_is_really_full(server, editors_home):
    folder = server.home / "small"
    root = run_in_own_mounts(server, "mkdir small && mount -t tmpfs -o size=4m tmpfs small")
    start, filler = starter(server, editors_home, folder), Path(f"{root}{folder}/filler")
    client = start()
    client.run_list("add long.flac", "play")
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(4 << 20))
    queue = ["long.flac"]
    # The log may have room of its own left.
    with pytest.raises(Ack, match="full"):
        for _ in range(10_000):
            client("add", "fixed")
            queue += SONGS
    assert client.queue() == queue
    assert_playback_obeys(client)

    server.stop(SIGKILL)
    client = start()
    assert client.queue() == queue
    assert_playback_obeys(client)
    filler.unlink()
    client("add", "fixed")
    server.stop(SIGKILL)
    assert start().queue() == queue + SONGS


def test_a_start_on_a_read_only_folder_names_the_cause(server):
    run_in_own_mounts(server, "mkdir data && mount -t tmpfs -o ro tmpfs data")
    with pytest.raises(AssertionError, match="exited with status 1"):
        server.start(server.configure('data_directory "data"'))
    assert "Read-only file system; choose a data folder that can be written" in server.log


def test_the_position_is_stored_while_nobody_asks(server, editors_home, disk):
    start = starter(server, editors_home, disk.folder)
    start().run_list("add long.flac", "play")
    positions = {0.0}

    def has_been_stored_twice():
        positions.add(stored(disk.folder, "SELECT elapsed FROM partition") / 1e6)
        return sum(position > 1 for position in positions) == 2

    wait_until(has_been_stored_twice, "two positions")
    # These are the song's seconds, which a busy machine slows down with the server.
    assert all(later - earlier <= 10 for earlier, later in itertools.pairwise(sorted(positions)))
    server.stop(SIGKILL)
    assert float(start().status()["elapsed"]) >= max(positions) - 0.001


@pytest.mark.parametrize(
    ("command", "file", "has_reader"),
    [
        ("add long.flac", "data/user.db-wal", False),
        ("add long.flac", "data/user.db-wal", True),
        ("playlistadd mix long.flac", "lists/mix.m3u", False),
        ("playlistmove mix 0 1", "lists", False),
    ],
)
def test_a_change_is_synced_within_a_second(server, editors_home, disk, command, file, has_reader):
    client = starter(server, editors_home, disk.folder, f'playlist_directory "{disk.folder}/lists"')()
    client("playlistadd", "mix", "fixed")

    def delay_of_sync():
        client.run_list(command)
        count, acknowledged = disk.syncs(file), time.monotonic()
        wait_until(lambda: disk.syncs(file) > count, "a sync")
        return time.monotonic() - acknowledged

    with closing(sqlite3.connect(disk.folder / "data/user.db")) as reader:
        if has_reader:
            # As a backup does, which keeps the log from being moved into the file.
            reader.executescript("BEGIN; SELECT * FROM playlist")
        delays = [delay_of_sync() for _ in range(4)]
    print("Delays:", delays)
    # A busy machine can make any one of them late. The first may have joined an earlier sync.
    assert min(delays[1:]) < 1
