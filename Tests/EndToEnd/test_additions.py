"""Where rondo does more than MPD 0.24, or follows the protocol's document where MPD does not."""

import os
import shutil
import signal

import pytest
from harness.client import Ack
from harness.server import LIBRARY
from harness.songs import ffmpeg, write_song


def test_list_takes_a_window_of_the_outermost_values(reader):
    albums = reader("list album")
    assert reader("list album window 2:5") == albums[2:5]
    assert reader("list album window 3:") == albums[3:]
    assert reader("list album window 900:999") == []
    assert reader("list album base long group artist window 1:2") == [
        ("Artist", "Still Water"),
        ("Album", "Long Silences"),
    ]
    assert reader("list file base long window 1:2") == [("file", "long/b.flac")]


def test_stringnormalization_makes_one_connections_searches_blind_to_accents(reader, shared_server):
    assert reader("stringnormalization available") == [("stringnormalization", "strip_diacritics")]
    assert reader("stringnormalization") == reader("search title orleans") == []
    reader("stringnormalization enable strip_diacritics")
    assert reader("search title orleans").values("Title") == ["Noël à Orléans"]
    assert reader("searchcount", "(artist == 'eloise facade')").values("songs") == ["3"]
    assert reader("find title Ete") == shared_server.connect()("search title orleans") == []
    reader("stringnormalization clear")
    assert reader("search title orleans") == []


def test_covers_have_several_names_in_any_letter_case(server):
    server.copy_library("short")
    client = server.start(server.configure())
    # Each outranks those before it.
    for name in ["ALBUM.PNG", "front.webp", "Folder.JPEG", "Folder.jpg", "Cover.Jpg", "cover.png"]:
        (server.music / "short" / name).write_text(name)
        assert client.picture("albumart", "short/1.flac") == name.encode()


@pytest.mark.parametrize(
    ("command", "song", "file"),
    [("albumart", "art/both/song.flac", "cover.png"), ("readpicture", "art/embedded/picture.flac", "picture.flac")],
)
def test_only_the_first_chunk_of_a_picture_reads_the_file(server, client, command, song, file):
    picture = client.picture(command, song)
    first = client(command, song, 0).binary
    shutil.copy(LIBRARY / "art/embedded/picture.mp3", (server.music / song).with_name(file))
    assert client(command, song, len(first)).binary == picture[len(first) :][:8192] != b""
    assert client(command, song, 0).binary != first


@pytest.mark.parametrize("seconds", [15, 125])
def test_the_fingerprint_is_ffmpegs_for_the_first_two_minutes(server, seconds):
    song = write_song(server.music / "a.flac", seconds=seconds, rate=11025)
    reference = ffmpeg("-i", song, "-t", 120, "-f", "chromaprint", "-fp_format", "base64", "-").decode()
    assert len(reference) > 100
    assert server.start(server.configure())("getfingerprint a.flac") == [("chromaprint", reference)]


def test_a_name_that_is_not_utf8_is_escaped_and_usable(server):
    shutil.copy(LIBRARY / "top.flac", server.music / os.fsdecode(b"caf\xe9\n.flac"))
    client = server.start(server.configure())
    assert client("listall") == [("file", "caf\uefe9\uef0a.flac")]
    assert client("readcomments", "caf\uefe9\uef0a.flac").values("TITLE") == ["Top Level"]


def test_regular_expressions_see_characters(reader):
    assert reader("find", r"(title =~ '^\\wt\\w$')").values("Title") == ["Été"]


def test_a_long_tag_fits_libmpdclients_buffer(server):
    write_song(server.music / "a.flac", title="é" * 5000)
    server.start(server.configure())
    assert set(server.mpc("--format=%title%", "listall").strip()) == {"é"}


def test_a_song_that_fails_is_not_consumed(server, client):
    client.run_list("add long/a.flac", "add long/b.flac", "consume 1")
    (server.music / "long/a.flac").unlink()
    client("play")
    client.wait_for_status(song="1")
    assert client.queue()[0] == "long/a.flac"


def test_stickers_partitions_and_replay_gain_are_kept_with_no_setting(server, client):
    client("sticker set song top.flac rating 8")
    client.run_list("replay_gain_mode album", "newpartition den", "partition den", "add top.flac")
    server.stop(signal.SIGKILL)
    client = server.start(server.configure())
    assert client("sticker list song top.flac") == [("sticker", "rating=8")]
    assert client("replay_gain_status") == [("replay_gain_mode", "album")]
    client("partition den")
    assert client.queue() == ["top.flac"]


def test_deleting_the_stickers_of_a_song_that_has_none_is_an_error(reader):
    with pytest.raises(Ack, match=r"\[50@0\] \{sticker\}"):
        reader("sticker delete song top.flac")
    assert reader("sticker list song top.flac") == []


@pytest.mark.parametrize("current", range(4))
def test_moving_a_range_keeps_the_current_song(client, current):
    song = client.run_list("add long", f"play {current}", "pause 1", "currentsong").values("Id")
    client("move 0:2 1")
    assert client.queue() == [f"long/{name}.flac" for name in "cabdef"]
    assert client("currentsong").values("Id") == song


def test_a_song_may_move_far_before_the_current_one(client):
    client.run_list("add long", "play 5", "pause 1", "move 0 -3")
    assert client.queue() == [f"long/{name}.flac" for name in "bacdef"]


def test_a_cue_track_counts_with_its_own_length(server):
    server.copy_library("cue")
    client = server.start(server.configure())
    assert {("songs", "3"), ("db_playtime", "24")} <= set(client("stats"))


def test_an_extinf_of_minus_one_gives_no_duration(server):
    (server.music / "radio.m3u").write_text("#EXTM3U\n#EXTINF:-1,Harbour FM\nhttp://127.0.0.1/live\n")
    client = server.start(server.configure())
    assert client("listplaylistinfo radio.m3u") == [("file", "http://127.0.0.1/live"), ("Name", "Harbour FM")]


def test_update_finds_a_path_under_several_new_folders(server):
    client = server.start(server.configure())
    server.copy_library("deep", "short")
    client("update deep/one/two/three/bottom.flac")
    client.wait_for_scan()
    assert client("listall").values("file") == ["deep/one/two/three/bottom.flac"]


def test_readcomments_gives_each_txxx_frame_once(reader):
    assert reader("readcomments", "The Brass Owls/Night Shift/Overtime.mp3").values("catalog") == ["BO-1998"]


@pytest.mark.parametrize(("single", "songs"), [(1, ["a", "b"]), (0, ["a"]), (1, ["a"])])
def test_nextsong_is_what_plays_next_under_repeat_and_consume(client, single, songs):
    client.run_list(*(f"add long/{name}.flac" for name in songs), "repeat 1", "consume 1", f"single {single}")
    status = dict(client.run_list("seek 0 19.9", "status"))
    assert status.get("nextsongid") != status["songid"]
    client.wait_for_status(playlistlength=str(len(songs) - 1))
    assert client.status().get("songid") == status.get("nextsongid")
