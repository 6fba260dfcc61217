"""`rondo FOLDER` follows its folder without being told."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from harness.client import Ack
from harness.songs import write_song
from harness.waiting import wait_until


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("song") / "song.flac", seconds=2, title="Wave")


@pytest.fixture
def client(server, song):
    (server.music / "old/deep").mkdir(parents=True)
    shutil.copyfile(song, server.music / "old/deep/1.flac")
    server.start(server.music, "--port", server.port)
    # A new connection has not heard of the first scan.
    return server.connect()


def expect(client, *files):
    wait_until(lambda: client("listall").values("file") == list(files), f"the library to be {files}")


def test_a_dropped_album_comes_as_one_update_of_that_folder_alone(server, client, song):
    (server.music / "new/album").mkdir(parents=True)
    for track in (1, 2, 3):
        shutil.copyfile(song, server.music / f"new/album/{track}.flac")
    assert client("idle", "database").values("changed") == ["database"]
    assert client("listall", "new").values("file") == [f"new/album/{track}.flac" for track in (1, 2, 3)]
    scans = [line for line in server.log.splitlines() if line.startswith("Scanned")]
    assert len(scans) == 2 and f"{server.music}/new in" in scans[1] and scans[1].endswith("3 songs read")


def test_a_file_that_is_still_being_written_is_read_again(server, client, song):
    data = song.read_bytes()
    with (server.music / "slow.flac").open("wb", buffering=0) as file:
        file.write(data[:20])
        wait_until(lambda: "Skipped slow.flac" in server.log, "the first look")
        file.write(data[20:])
    expect(client, "slow.flac", "old/deep/1.flac")


def test_a_renamed_folder_is_followed_and_still_watched(server, client, song):
    client("add", "old")
    (server.music / "old").rename(server.music / "new")
    expect(client, "new/deep/1.flac")
    client.wait_for_scan()
    assert client("playlistinfo").values("file") == ["new/deep/1.flac"]
    shutil.copyfile(song, server.music / "new/deep/2.flac")
    expect(client, "new/deep/1.flac", "new/deep/2.flac")
    (server.music / "new/deep/1.flac").unlink()
    expect(client, "new/deep/2.flac")


def test_links_and_ignore_files_are_followed(server, client, song):
    (server.music / "link").symlink_to(song.parent)
    expect(client, "link/song.flac", "old/deep/1.flac")
    (server.music / ".mpdignore").write_bytes(b"\xef\xbb\xbfdeep \r\n")
    expect(client, "link/song.flac")
    (server.music / "link").unlink()
    expect(client)


def test_lost_events_bring_a_scan(server, client, song):
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    noise = [server.music / "a.txt", server.music / "b.txt"]
    for path in noise:
        path.touch()
    server.signal(signal.SIGSTOP)
    # The kernel merges an event with the one before it, so these alternate.
    for count in range(limit + 1):
        os.utime(noise[count % 2])
    shutil.copyfile(song, server.music / "old/deep/2.flac")
    server.signal(signal.SIGCONT)
    expect(client, "old/deep/1.flac", "old/deep/2.flac")


@pytest.mark.skipif(os.statvfs("/proc/sys").f_flag & os.ST_RDONLY != 0, reason="a container forbids lower limits")
def test_folders_past_the_limit_on_watches_are_polled(server, song):
    (server.music / "old").mkdir()
    shutil.copyfile(song, server.music / "old/1.flac")
    # A user namespace has limits of its own.
    server.launcher = ["unshare", "-r", "sh", "-c", 'echo 1 > /proc/sys/user/max_inotify_watches; exec "$@"', "sh"]
    client = server.start(server.music, "--port", server.port)
    assert "raise fs.inotify's limits" in server.log
    shutil.copyfile(song, server.music / "old/2.flac")
    expect(client, "old/1.flac", "old/2.flac")


def test_a_data_folder_inside_the_music_folder_is_neither_scanned_nor_served(server, song):
    shutil.copyfile(song, server.music / "1.flac")
    (server.music / "data").mkdir()
    shutil.copyfile(song, server.music / "data/2.flac")
    client = server.start(server.music, "--port", server.port, "--data", server.music / "data")
    assert client("listall").values("file") == ["1.flac"]
    with pytest.raises(Ack, match="No such file"):
        client("listfiles", "data")
