"""What comes next in a room, taking back a change of its queue, and its sleep timer."""

import pytest
from harness.client import Ack
from harness.songs import write_song
from harness.waiting import wait_until
from mutagen.flac import FLAC

SONGS = [f"{number}.flac" for number in range(8)]


@pytest.fixture
def room(server):
    content = write_song(server.home / "source.flac", seconds=120, rate=8000).read_bytes()
    for name in SONGS:
        (server.music / name).write_bytes(content)
        song = FLAC(server.music / name)
        song["title"] = name
        song.save()
    client = server.start(server.configure())
    client("add", "")
    return client


@pytest.mark.parametrize("is_random", [0, 1])
def test_upcoming_is_what_then_plays(room, is_random):
    room("random", is_random)
    room("play", 2)
    room("prio", 9, 6)
    upcoming = room("upcoming").values("file")
    assert room("upcoming", "1:3").values("file") == upcoming[1:3]
    assert room("upcoming", "99:").values("songs") == [str(len(upcoming))]
    played = []
    while room("next") or room.status()["state"] == "play":
        played += room("currentsong").values("file")
    assert played == upcoming and len(played) == (7 if is_random else 5)


def test_a_cleared_queue_comes_back_with_its_song_and_place_and_follows_the_library(server, room):
    with pytest.raises(Ack, match="no queue"):
        room("restorequeue")
    room("random", 1)
    room.run_list("seek 3 40", "pause 1")
    room.run_list("clear", "random 0", "add 7.flac", "play")
    (server.music / "0.flac").unlink()
    (server.music / "3.flac").rename(server.music / "moved.flac")
    room("update")
    room.wait_for_scan()
    assert room("undoable").values("songs") == ["8"]
    room("restorequeue")
    assert room.queue() == [name.replace("3", "moved") for name in SONGS[1:]]
    status = room.status()
    assert (status["song"], status["state"], status["random"]) == ("2", "pause", "1")
    assert 40 <= float(status["elapsed"]) < 100
    room("restorequeue")
    assert (room.queue(), room.status()["state"]) == (["7.flac"], "play")


def test_a_long_queue_is_kept_only_on_request(room):
    room.run_list("clear", *['add ""'] * 1251, "clear")
    assert room("undoable").values("songs") == ["0"]
    room.run_list(*['add ""'] * 1251)
    room.run_list("keepqueue", "clear", "clear")
    assert room("undoable").values("songs") == ["10008"]


def test_the_sleep_timer_pauses_the_room_unless_it_is_turned_off(room):
    room("play")
    room("sleep", 3600)
    assert 3500 < int(room.status()["sleep"]) <= 3600
    room("sleep", "off")
    assert "sleep" not in room.status()
    room("sleep", 0.2)
    room.wait_for_status(state="pause")
    assert "sleep" not in room.status()


def test_sleeping_after_the_song_follows_a_skip_and_a_seek(room):
    room.run_list("play", "sleep song", "next")
    assert (room.status()["sleep"], room.status()["state"]) == ("song", "play")
    room("seekcur", 119)
    wait_until(lambda: room.status()["state"] == "pause", "the pause")
    status = room.status()
    # On a busy machine, the pause may come just after the song's end.
    assert (status["song"], float(status["elapsed"]) > 119) in [("1", True), ("2", False)]
