"""Mistakes with which other servers have broken clients; protocol-notes/clients.md lists them."""

import shutil

import pytest
from harness.server import LIBRARY


def test_noidle_outside_idle_gets_no_answer(reader):
    reader.send("noidle", "getvol")
    assert reader.receive() == [("volume", "100")]


def test_no_event_is_sent_after_noidle(server, client):
    client.send("idle", "noidle")
    client.receive()
    server.connect()("setvol 20")
    assert client("getvol") == [("volume", "20")]
    assert client("idle mixer") == [("changed", "mixer")]


def test_each_pipelined_command_gets_its_own_answer(reader):
    reader.send("ping", "getvol", "ping", "listpartitions")
    assert [reader.receive() for _ in range(4)] == [[], [("volume", "100")], [], [("partition", "default")]]


def test_the_greeting_is_the_version_that_is_implemented(reader):
    assert reader.greeting == "OK MPD 0.24.0"
    new_in_that_version = {"protocol", "searchcount", "searchplaylist", "playlistlength", "stickernamestypes"}
    assert new_in_that_version <= set(reader("commands").values("command"))


def test_the_greeting_is_high_enough_for_mpc_not_to_warn(shared_server):
    assert "volume:100%" in shared_server.mpc("status")


def test_list_takes_several_groups(reader):
    assert reader("list album base Classical group albumartist group date") == [
        ("Date", "2015-11-20"),
        ("AlbumArtist", "The Fjord Players"),
        ("Album", "The Winter Studies"),
    ]


def test_list_album_takes_a_bare_artist(reader):
    assert reader("list", "album", "Slow Tide").values("Album") == ["Long Silences", "Quiet"]


def test_tagtypes_has_subcommands(reader):
    reply = reader.run_list('tagtypes "clear"', "tagtypes enable Title", "lsinfo top.flac")
    assert (reply.values("Title"), reply.values("Artist")) == (["Top Level"], [])


def test_binarylimit_sets_the_chunk_size(reader):
    reader("binarylimit 100")
    assert len(reader("albumart art/both/song.flac 0").binary) == 100


def test_deprecated_and_dull_commands_work(client):
    client("volume -10")
    assert client.status()["volume"] == "90"
    assert {"flac", "mp3", "ogg"} <= set(client("decoders").values("suffix"))
    assert client("listallinfo deep").values("Title") == ["Bottom"]
    assert client.run_list("add top.flac", "playlist") == [("0:file", "top.flac")]


def test_no_update_job_has_the_number_zero(server):
    client = server.start(server.configure())
    first, second = map(int, client.run_list("update", "update").values("updating_db"))
    assert 0 < first < second


def test_status_names_the_next_song(client):
    ids = client.run_list("add long", "playlistinfo").values("Id")
    status = dict(client.run_list("play 2", "status"))
    assert (status["nextsong"], status["nextsongid"]) == ("3", ids[3])
    assert "nextsong" not in dict(client.run_list("play 5", "status"))


def test_numbers_may_be_quoted_and_version_zero_gives_the_whole_queue(client):
    client.run_list("add long", 'move "0" "2"', 'delete "4:6"')
    assert client('plchanges "0"').values("file") == [f"long/{name}.flac" for name in "bcad"]


@pytest.mark.parametrize(
    ("command", "song"), [("albumart", "art/both/song.flac"), ("readpicture", "art/embedded/picture.ogg")]
)
def test_artwork_is_served(reader, command, song):
    picture = reader.picture(command, song)
    assert picture.startswith(b"\x89PNG") and picture.endswith(b"IEND\xaeB`\x82")


def test_search_matches_substrings_of_tags_and_not_of_paths(reader):
    assert reader("search title OMPAS").values("file") == ["long/c.flac"]
    assert reader("search any Compilations") == []
    assert len(reader("search file Compilations").values("file")) == 4


def test_a_reply_may_exceed_mpds_output_buffer(server):
    shutil.copy(LIBRARY / "Classical/The Winter Studies/01 Allegro.flac", server.music / "a.flac")
    client = server.start(server.configure())
    client.run_list(*["add a.flac"] * 10_000)
    reply = client("playlistinfo")
    assert sum(len(key) + len(value) + 3 for key, value in reply) > 8 << 20
    assert reply.values("Pos") == [str(position) for position in range(10_000)]


def test_a_search_does_not_wait_for_a_client_that_is_slow_to_read(server, client):
    # How long a search takes is for Benchmarks to measure.
    client.run_list(*['add ""'] * 100)
    slow = server.connect()
    slow.send(*["playlistinfo"] * 20)
    assert client("search any compass").values("file") == ["long/c.flac"]
    assert slow.receive().values("file") == client.queue()
