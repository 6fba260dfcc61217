"""What one client stores or asks for must not break the server for the others."""

import re
import signal

import pytest
from harness.client import Ack
from harness.crowd import cap_memory, unread_bytes
from harness.songs import write_song
from harness.waiting import wait_until
from mutagen.flac import FLAC

LONG = "x" * 4000


@pytest.mark.parametrize(
    "command",
    [
        ("add", f"http://127.0.0.1/{LONG}"),
        ("playlistadd", "p", f"http://127.0.0.1/{LONG}"),
        ("sticker", "set", "song", "top.flac", "note", LONG),
        ("sticker", "set", "song", "top.flac", LONG[:2000], LONG[:2000]),
        ("sticker", "inc", "song", "top.flac", LONG, 1),
        ("subscribe", LONG),
        ("sendmessage", "news", LONG),
        ("newpartition", LONG),
    ],
    ids=lambda command: command[0],
)
def test_text_that_mpc_could_not_read_back_is_refused(reader, command):
    with pytest.raises(Ack, match="over the limit of 3960 bytes"):
        reader(*command)


def test_an_overlong_url_in_a_playlist_file_does_not_break_mpc(server, client):
    (server.music / "radio.m3u").write_text(f"http://127.0.0.1/{LONG}{LONG}\ntop.flac\n")
    assert len(server.mpc("playlist", "radio.m3u").splitlines()) == 2
    client("load", "radio.m3u")
    assert client.queue() == ["top.flac"]


def test_the_number_of_conditions_is_limited(reader):
    assert reader("count", *["title", "Drift"] * 1024).values("songs") == ["1"]
    with pytest.raises(Ack, match="limit of 1024 conditions"):
        reader("count", *["title", "Drift"] * 1025)


def test_an_empty_song_under_repeat_stops(client):
    [song] = client("addid", "long/a.flac").values("Id")
    client("rangeid", song, "20:")
    client("repeat", 1)
    client("play")
    client.wait_for_status(state="stop")


def test_a_list_whose_reply_is_not_read_gives_up_the_queue_after_its_last_edit(server, client):
    stalled = server.connect()
    stalled.send("command_list_begin", "add long", *["listallinfo"] * 2000, "playlist", "command_list_end")
    wait_until(lambda: len(client.queue()) == 6, "the list's edit")
    client("clear")
    assert stalled.receive()[-1] == ("5:file", "long/f.flac")


def test_a_playlist_that_is_not_utf8_can_still_be_replaced(server):
    server.copy_library("long")
    (server.home / "lists").mkdir()
    (server.home / "lists/old.m3u").write_bytes(b"#EXTINF:1,Bj\xf6rk\nlong/a.flac\n")
    client = server.start(server.configure(f'playlist_directory "{server.home}/lists"'))
    with pytest.raises(Ack, match=r"old\.m3u.*UTF-8"):
        client("playlistdelete", "old", 0)
    client("add", "long/b.flac")
    client("save", "old", "replace")
    assert client("listplaylist", "old").values("file") == ["long/b.flac"]


def test_a_hang_up_reopens_the_log(server):
    log = server.home / "rondo.log"
    client = server.start(server.configure(f'log_file "{log}"'))
    log.unlink()
    server.signal(signal.SIGHUP)
    wait_until(log.exists, "a new log")
    client("update")
    wait_until(lambda: "Scanned" in log.read_text(), "a line in the new log")
    assert re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d Scanning ", log.read_text())


def test_a_list_that_takes_long_lets_the_others_through_and_its_songs_follow_an_update(server, client):
    slow = server.connect()
    pattern = "(any !~ '.*.*.*.*[#%]{2}')"
    slow.send("command_list_begin", *["add long"] * 5, *[f'count "{pattern}"'] * 100_000, "stop", "command_list_end")
    wait_until(lambda: unread_bytes(server) == 0, "the list to be read")
    (server.music / "long").rename(server.music / "moved")
    client("update")
    client.wait_for_scan()
    client("add", "top.flac")
    assert client.queue() == [f"moved/{name}.flac" for name in "abcdef"] * 5 + ["top.flac"]


@pytest.mark.parametrize("values", [["same"] * 50, [str(number) for number in range(50)]], ids=["same", "distinct"])
def test_a_song_with_very_many_values_cannot_multiply_a_listing_without_bound(server, values):
    song = FLAC(write_song(server.music / "odd.flac"))
    song.update(dict.fromkeys(["artist", "genre", "composer", "title"], values))
    song.save()
    client = server.start(server.configure())
    cap_memory(server, 1 << 30)
    assert len(client("list", "title", "group", "artist").values("Title")) == len(set(values)) ** 2
    with pytest.raises(Ack, match="limit of 100000 groups"):
        client("list", "title", "group", "artist", "group", "genre", "group", "composer")


def test_large_results_that_nobody_reads_are_limited_and_then_let_go(server):
    (server.music / "radio.m3u").write_text(f"http://127.0.0.1/{LONG[:3000]}\n" * 10_000)
    # A debug build takes longer to read these than a silent client is kept.
    client = server.start(server.configure('connection_timeout "3600"'))
    stalled = [server.connect() for _ in range(8)]
    for other in stalled:
        other.send("listplaylist radio.m3u")
        other.read_line()
    with pytest.raises(Ack, match="limited to 256 MiB"):
        client("listplaylist", "radio.m3u")
    assert len(client("listplaylist", "radio.m3u", "0:10")) == 10
    stalled[0].receive()
    assert client("playlistlength", "radio.m3u").values("songs") == ["10000"]
