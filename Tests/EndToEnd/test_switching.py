"""Starting on MPD's configuration takes over what MPD has stored, once, and leaves its files alone."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from signal import SIGKILL

import pytest
from harness.server import RONDO, Server, output_block
from harness.songs import write_long_song
from harness.waiting import wait_for_text

OUTPUTS = output_block("null", "Den: left", mixer_type="software") + output_block("null", "Loft", mixer_type="software")
STATE = """sw_volume: 40
audio_device_state:1:Den: left
audio_device_state:0:Loft
state: pause
current: 2
time: 2.500000
repeat: 1
consume: 2
playlist_begin
0:gone.flac
1:long/a.flac
2:long/b.flac
playlist_end
"""
DATABASE = """info_begin
format: 2
info_end
directory: long
begin: long
song_begin: a.flac
Title: added: 5
added: 1000000000
song_end
end: long
song_begin: top.flac
added: 1100000000
song_end
"""


def configure(server, *lines):
    files = [f'{name}_file "{server.home}/mpd/{name}"' for name in ("db", "state", "sticker")]
    (server.home / "mpd/lists").mkdir(parents=True, exist_ok=True)
    common = [f'playlist_directory "{server.home}/mpd/lists"', 'bind_to_address "127.0.0.1"', 'zeroconf_enabled "no"']
    return server.configure(*files, *common, *lines, outputs=OUTPUTS)


def mpd_files(server):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in server.home.glob("mpd/*") if path.is_file()}


@pytest.fixture
def file(server):
    """A configuration, with MPD's three files as they would be after its stop."""
    server.copy_library()
    file = configure(server)
    (server.home / "mpd/state").write_text(STATE)
    (server.home / "mpd/db").write_bytes(gzip.compress(DATABASE.encode()))
    with closing(sqlite3.connect(server.home / "mpd/sticker")) as database, database:
        database.execute("CREATE TABLE sticker (type, uri, name, value)")
        rows = [("song", "top.flac", "rating", 5), ("Album", "Pictures", "note", "line\nbreak")]
        database.executemany("INSERT INTO sticker VALUES (?, ?, ?, ?)", rows)
    return file


def expect_everything(client):
    assert client.queue() == ["long/a.flac", "long/b.flac"]
    expected = {"volume": "40", "state": "pause", "song": "1", "elapsed": "2.500", "repeat": "1", "consume": "oneshot"}
    assert {key: client.status()[key] for key in expected} == expected
    assert client("outputs").values("outputenabled") == ["1", "0"]
    assert client("sticker", "list", "song", "top.flac").values("sticker") == ["rating=5"]
    assert client("sticker", "list", "Album", "Pictures").values("sticker") == ["note=line break"]
    dates = client.run_list("lsinfo long/a.flac", "lsinfo top.flac").values("Added")
    assert dates == ["2001-09-09T01:46:40Z", "2004-11-09T11:33:20Z"]


def test_all_is_taken_once_and_said(server, file):
    before = mpd_files(server)
    client = server.start(file)
    expect_everything(client)
    for words in ["a queue of 2 songs, leaving out 1", "2 stickers", "dates of 2 songs", "volume and output states"]:
        assert words in server.log
    client.run_list("clear", "setvol 70", "sticker delete song top.flac")
    server.stop()
    client = server.start(file)
    assert (client.queue(), client.status()["volume"], client("sticker", "list", "song", "top.flac")) == ([], "70", [])
    assert mpd_files(server) == before


def test_a_kill_at_any_moment_of_the_first_start_neither_loses_nor_doubles(server, file):
    for words in ["the options", "2 stickers", "dates of", "Scanning", "a queue of"]:
        process = server.spawn(server.program, file)
        wait_for_text(lambda: server.log, words, "a queue of")
        process.send_signal(SIGKILL)
        process.wait()
    expect_everything(server.start(file))


def test_the_queue_waits_for_music_that_is_not_there_yet(server, file):
    server.music.rename(server.home / "away")
    server.music.mkdir()
    client = server.start(file)
    assert (client.queue(), client.status()["volume"]) == ([], "40")
    client("add", "http://127.0.0.1:1/mine")
    (server.home / "away").rename(server.music)
    client("update")
    client.wait_for_scan()
    assert client.queue() == ["http://127.0.0.1:1/mine", "long/a.flac", "long/b.flac"]


@pytest.mark.parametrize("is_link", [False, True], ids=["mount point", "link"])
def test_the_queue_waits_for_one_folder_and_says_so_once(server, file, is_link):
    folder, away = server.music / "long", server.home / "away"
    folder.rename(away)
    folder.symlink_to("/nowhere") if is_link else folder.mkdir()
    client = server.start(file)
    client("update")
    client.wait_for_scan()
    assert client.queue() == []
    assert server.log.count(f"MPD's queue waits for songs in {folder},") == 1
    folder.unlink() if is_link else folder.rmdir()
    away.rename(folder)
    client("update")
    client.wait_for_scan()
    expect_everything(client)


def test_a_folder_that_was_deleted_is_not_waited_for(server, file):
    shutil.rmtree(server.music / "long")
    (server.home / "mpd/state").write_text(STATE.replace("gone.flac", "top.flac"))
    assert server.start(file).queue() == ["top.flac"]
    assert "Not found: long/a.flac" in server.log


@pytest.mark.parametrize(("mixer", "volume"), [({}, "100"), ({"mixer_type": "software"}, "40")])
def test_a_volume_that_mpd_set_on_the_card_is_not_applied_again(server, file, mixer, volume):
    file.write_text(file.read_text().replace(OUTPUTS, output_block("alsa", **mixer)))
    assert server.start(file).status()["volume"] == volume


def test_the_log_file_has_all_that_was_taken(server, file):
    server.start(configure(server, 'log_file "own.log"'))
    assert (server.home / "own.log").read_text().count("Took from MPD") == 4


@pytest.mark.parametrize("name", ["state", "sticker", "db"])
def test_a_damaged_file_is_named_and_tried_again(server, file, name):
    path = server.home / "mpd" / name
    whole = path.read_bytes()
    path.write_bytes(whole[:70])
    server.start(file)("sticker", "set", "song", "top.flac", "own", "1")
    assert f"Took nothing from MPD's {path}" in server.log
    assert server.log.count("Took from MPD") == (2 if name == "state" else 3)
    server.stop()
    path.write_bytes(whole)
    client = server.start(file)
    assert client.queue() == ["long/a.flac", "long/b.flac"]
    assert client("sticker", "list", "song", "top.flac").values("sticker") == ["own=1", "rating=5"]


def visible(client):
    options = ["volume", "repeat", "random", "single", "consume", "xfade", "mixrampdelay", "state", "song"]
    return (
        [field for field in client("playlistinfo") if field[0] in ("file", "Title", "Name", "Range", "Prio")],
        {key: client.status().get(key) for key in options},
        round(float(client.status()["elapsed"])),
        client("outputs").values("outputenabled"),
        sorted(client("sticker", "find", "song", "", "rating")),
        {name: client("listplaylist", name) for name in client("listplaylists").values("playlist")},
    )


@pytest.mark.peers
def test_mpd_hands_over_to_rondo_and_comes_back_unharmed():
    with closing(Server("mpd")) as server:
        server.copy_library()
        write_long_song(server.music / "Söng: 1.flac", title="Long")
        arguments = ["--no-daemon", "--stderr", configure(server)]
        client = server.start(*arguments)
        client("update")
        client.wait_for_scan()
        client.run_list("add long", 'add "Söng: 1.flac"', "add cue/live.cue", "load cue/live.cue", "save Mix")
        client("addtagid", client("addid", "http://127.0.0.1:1/radio").values("Id")[0], "Name", "Radio")
        client.run_list("rangeid 2 1:2", "prio 9 3", "repeat 1", "single 1", "crossfade 3", "mixrampdelay 2")
        client.run_list("setvol 40", "disableoutput 1", "play 6", "pause 1", "seek 6 100", "random 1")
        client.run_list("sticker set song top.flac rating 5", 'sticker set song "Söng: 1.flac" rating "ä=1"')
        left = visible(client)
        assert server.stop() == 0
        files = mpd_files(server)

        server.program = RONDO
        client = server.start(*arguments)
        assert visible(client) == left
        client.run_list("clear", "setvol 1", "sticker delete song top.flac")
        assert server.stop() == 0
        assert mpd_files(server) == files

        server.program = "mpd"
        assert visible(server.start(*arguments)) == left


@pytest.mark.peers
@pytest.mark.parametrize("has_pid_file", [False, True])
def test_a_trial_beside_mpd_leaves_the_takeover_for_later(server, has_pid_file):
    with closing(Server("mpd")) as mpd:
        mpd.copy_library("long")
        file = configure(mpd, *[f'pid_file "{mpd.home}/pid"'] * has_pid_file)
        (mpd.home / "mpd/state").write_text("playlist_begin\nplaylist_end\n")
        client = mpd.start("--no-daemon", "--stderr", file)
        client("update")
        client.wait_for_scan()
        client("add", "long/a.flac")

        # Each sign of MPD must do alone.
        if has_pid_file:
            (trial := mpd.home / "trial.conf").write_text(f'{file.read_text()}port "{server.port}"\n')
            server.start(trial)
        else:
            server.start(file, "--port", server.port)
        server.stop()
        assert "MPD is still running" in server.log
        if has_pid_file:
            assert int((mpd.home / "pid").read_text()) == mpd.pid
        mpd.stop()
        assert server.start(file, "--port", server.port).queue() == ["long/a.flac"]


@pytest.mark.peers
@pytest.mark.parametrize("path", ["/etc/mpd.conf", "/usr/share/doc/mpd/mpdconf.example.gz"])
def test_mpds_own_configurations_start(server, path):
    try:
        text = gzip.decompress(Path(path).read_bytes()).decode() if path.endswith(".gz") else Path(path).read_text()
    except OSError as error:
        pytest.skip(str(error))
    # The test has neither that folder nor that user.
    text = text.replace("/var/lib/mpd/music", str(server.music)).replace("/var/lib/mpd", str(server.home))
    (server.home / "mpd.conf").write_text(text.replace("\nuser", "\n#user"))
    server.copy_library("long")
    client = server.start(server.home / "mpd.conf", "--port", server.port)
    assert client("stats").values("songs") == ["6"]
