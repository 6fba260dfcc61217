"""rondo and Debian's mpd, serving the same folder."""

from contextlib import closing

import pytest
from harness.server import Server
from harness.songs import write_song

pytestmark = pytest.mark.peers

ALBUMS = [
    ("Vela", "Tides", "1999", "Ambient", "flac", ["Luminescence", "Illumined", "Ebb & Flow"]),
    ("Vela", "Second Tides", "2004", "Ambient", "mp3", ["Low Water", "The Night's Ebb"]),
    ("Trio Fjärd", "Sjöväg", "2004", "Folk", "ogg", ["Jóla", "Røde Sejl", "Großer Wagen"]),
    ("Ёлочный хор", "Зима", "2011", "Folk", "opus", ["Снег", "NOT (and) OR"]),
    ("青い灯台", "夜の歌", "2020", "Pop", "m4a", ["月光", "100% Night"]),
]


@pytest.fixture(scope="module")
def clients():
    with closing(Server()) as rondo, closing(Server("mpd")) as mpd:
        for artist, album, date, genre, suffix, titles in ALBUMS:
            for track, title in enumerate(titles, 1):
                path = rondo.music / artist / album / f"{track}.{suffix}"
                write_song(path, artist=artist, album=album, date=date, genre=genre, title=title, track=str(track))
        write_song(rondo.music / "untagged.flac")
        mpd.music = rondo.music
        settings = [f'db_file "{mpd.home}/database"', 'bind_to_address "127.0.0.1"', 'zeroconf_enabled "no"']
        theirs = mpd.start("--no-daemon", "--stderr", mpd.configure(*settings))
        theirs("update")
        theirs.wait_for_scan()
        yield rondo.start(rondo.configure()), theirs


@pytest.mark.parametrize(
    "text",
    ["lumine", "LUMINE", "e", "id", "ebb & f", "night's", "FJÄRD", "grosser", "снег", "光", "200", "%", "NOT (and"],
)
def test_search_any_finds_all_that_mpd_does(clients, text):
    ours, theirs = (set(client("search", "any", text).values("file")) for client in clients)
    assert theirs and ours >= theirs


@pytest.mark.parametrize(
    ("text", "uri"),
    [
        ("fjard jola", "Trio Fjärd/Sjöväg/1.ogg"),
        ("rode", "Trio Fjärd/Sjöväg/2.ogg"),
        ("снег елоч", "Ёлочный хор/Зима/1.opus"),
    ],
)
def test_search_any_also_finds_words_in_any_order_and_without_accents(clients, text, uri):
    assert [client("search", "any", text).values("file") for client in clients] == [[uri], []]


@pytest.mark.parametrize(
    "query",
    [
        ("find", "album", "Tides"),
        ("find", "artist", "Vela", "date", "2004"),
        ("find", "album", ""),
        ("find", "((genre == 'Folk') AND (!(date == '2011')))"),
        ("search", "title", "ebb"),
    ],
    ids=" ".join,
)
def test_filters_choose_the_same_songs_with_the_same_tags(clients, query):
    keys = ["file", "Artist", "Album", "Title", "Track", "Date", "Genre", "Time"]
    ours, theirs = ({key: client(*query).values(key) for key in keys} for client in clients)
    assert theirs["file"] and ours == theirs


@pytest.mark.parametrize(
    "query",
    [("artist",), ("albumartist",), ("album", "Vela"), ("title", "genre", "Folk"), ("album", "group", "date")],
    ids=" ".join,
)
def test_list_gives_the_same_answer(clients, query):
    ours, theirs = (client("list", *query) for client in clients)
    assert theirs and ours == theirs
