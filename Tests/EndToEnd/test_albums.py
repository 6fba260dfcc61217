"""`searchalbums`, and sorting that ignores case and accents."""

import shutil

import pytest
from harness.client import Ack
from harness.songs import write_song
from mutagen.flac import FLAC

ALL = '(base "")'
SONGS = {
    "Box/CD1/1.flac": {"album": "Box", "artist": "Éa", "discnumber": "1", "date": "1999", "title": "Zinc"},
    "Box/CD2/1.flac": {"album": "Box", "artist": "Éa", "discnumber": "2", "date": "1999", "title": "ébène"},
    "Copy/1.flac": {"album": "Box", "artist": "Éa", "discnumber": "1", "date": "1999", "title": "Dust"},
    "Mix/1.flac": {"album": "amber", "artist": "One", "date": "2005", "title": "Fog"},
    "Mix/2.flac": {"album": "amber", "artist": "Two", "date": "2005", "title": "Box of boxes"},
    "Trio/1.flac": {"artist": ["Zed", "Guest"], "album": "Cedar", "date": "2001", "title": "Ash"},
    "Trio/2.flac": {"artist": "Zed", "album": "Cedar", "date": "2001", "title": "Yew"},
    "single.flac": {"title": "Ivy"},
}


def serve(server, songs):
    template = write_song(server.home / "template.flac", seconds=1)
    for uri, tags in songs.items():
        (server.music / uri).parent.mkdir(parents=True, exist_ok=True)
        song = FLAC(shutil.copy(template, server.music / uri))
        song.update(tags)
        song.save()
    return server.start(server.configure())


@pytest.fixture
def client(server):
    return serve(server, SONGS)


def contents(client, *query):
    filters = client("searchalbums", *query).values("filter")
    return [client("find", own, "sort", "Disc").values("file") for own in filters]


def test_discs_are_one_album_and_another_copy_is_not(client):
    reply = client("searchalbums", ALL)
    assert contents(client, ALL) == [
        ["Box/CD1/1.flac", "Box/CD2/1.flac"],
        ["Copy/1.flac"],
        ["Mix/1.flac", "Mix/2.flac"],
        ["Trio/1.flac", "Trio/2.flac"],
    ]
    assert [field for field in reply[:8] if field[0] != "filter"] == [
        ("albums", "4"),
        ("file", "Box/CD1/1.flac"),
        ("Album", "Box"),
        ("AlbumArtist", "Éa"),
        ("Date", "1999"),
        ("songs", "2"),
        ("playtime", "2"),
    ]
    assert reply.values("AlbumArtist") == ["Éa", "Éa", "Zed"]


@pytest.mark.parametrize(
    ("albums", "artists"),
    [
        ([{"a.flac": {"albumartist": "A"}, "c.flac": {"albumartist": "A"}}, {"b.flac": {"albumartist": "B"}}], "AB"),
        ([{"a.flac": {"artist": "A"}, "b.flac": {"artist": "A feat. X"}, "c.flac": {"artist": "A"}}], "A"),
        ([{"a.flac": {"artist": "X", "albumartist": "A"}, "b.flac": {"artist": "Y"}}], "A"),
        ([{"x/CD 1/a.flac": {}, "x/cd02/a.flac": {}}, {"y/a.flac": {}}], ["", ""]),
        ([{f"x/CD{disc}/{kind}/a.flac": {"discnumber": disc} for disc in "12"} for kind in "mn"], ["", ""]),
        ([{"x/Main/a.flac": {"discnumber": "1"}, "x/Bonus/a.flac": {"discnumber": "2"}}], [""]),
        ([{"a/a.flac": {"discnumber": "1"}}, {f"x/{n}/a.flac": {"discnumber": n} for n in ("1", "2", "10")}], ["", ""]),
    ],
    ids=["one folder", "a guest", "half tagged", "folders as discs", "two formats", "disc order", "a partial copy"],
)
def test_songs_of_one_title_form_the_albums_that_people_mean(server, albums, artists):
    client = serve(server, {uri: {"album": "Hits", **tags} for album in albums for uri, tags in album.items()})
    assert contents(client, ALL) == [list(album) for album in albums]
    reply = client("searchalbums", ALL)
    assert reply.values("AlbumArtist") == list(artists)
    assert reply.values("songs") == [str(len(album)) for album in albums]
    assert contents(client, "file", list(albums[-1])[0]) == [list(albums[-1])]


def test_albums_are_filtered_sorted_and_paged(client):
    assert client("searchalbums", "any", "ebene").values("file") == ["Box/CD1/1.flac"]
    assert client("searchalbums", ALL, "sort", "Album").values("Album") == ["amber", "Box", "Box", "Cedar"]
    assert client("searchalbums", ALL, "sort", "AlbumArtist").values("Album") == ["Box", "Box", "Cedar", "amber"]
    page = client("searchalbums", ALL, "sort", "-Date", "window", "1:2")
    assert (page.values("albums"), page.values("Album")) == (["4"], ["Cedar"])
    with pytest.raises(Ack, match="Albums sort by"):
        client("searchalbums", ALL, "sort", "Genre")


def test_the_albums_follow_an_update(server, client):
    client("searchalbums", ALL)
    shutil.rmtree(server.music / "Mix")
    client("update")
    client.wait_for_scan()
    assert client("searchalbums", ALL).values("Album") == ["Box", "Box", "Cedar"]


def test_a_folded_sort_ignores_case_and_accents(client):
    assert client("find", ALL, "sort", "Title/folded", "window", "2:5").values("Title") == ["Dust", "ébène", "Fog"]
    assert client("find", ALL, "sort", "-Title", "window", "0:1").values("Title") == ["ébène"]
