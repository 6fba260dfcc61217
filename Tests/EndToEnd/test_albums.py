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


@pytest.fixture
def client(server):
    template = write_song(server.home / "template.flac", seconds=1)
    for uri, tags in SONGS.items():
        (server.music / uri).parent.mkdir(parents=True, exist_ok=True)
        song = FLAC(shutil.copy(template, server.music / uri))
        song.update(tags)
        song.save()
    return server.start(server.configure())


def test_discs_are_one_album_and_another_copy_is_not(client):
    reply = client("searchalbums", ALL)
    assert (reply[0], reply.values("base")) == (("albums", "4"), ["Box", "Copy", "Mix", "Trio"])
    assert reply[1:8] == [
        ("file", "Box/CD1/1.flac"),
        ("base", "Box"),
        ("Album", "Box"),
        ("AlbumArtist", "Éa"),
        ("Date", "1999"),
        ("songs", "2"),
        ("playtime", "2"),
    ]
    assert reply.values("AlbumArtist") == ["Éa", "Éa", "Zed"]


def test_albums_are_filtered_sorted_and_paged(client):
    assert client("searchalbums", "any", "ebene").values("base") == ["Box"]
    assert client("searchalbums", ALL, "sort", "Album").values("Album") == ["amber", "Box", "Box", "Cedar"]
    page = client("searchalbums", ALL, "sort", "-Date", "window", "1:2")
    assert (page.values("albums"), page.values("Album")) == (["4"], ["Cedar"])
    with pytest.raises(Ack, match="Albums sort by"):
        client("searchalbums", ALL, "sort", "Genre")


def test_the_albums_follow_an_update(server, client):
    client("searchalbums", ALL)
    shutil.rmtree(server.music / "Mix")
    client("update")
    client.wait_for_scan()
    assert client("searchalbums", ALL).values("base") == ["Box", "Copy", "Trio"]


def test_a_folded_sort_ignores_case_and_accents(client):
    assert client("find", ALL, "sort", "Title/folded", "window", "2:5").values("Title") == ["Dust", "ébène", "Fog"]
    assert client("find", ALL, "sort", "-Title", "window", "0:1").values("Title") == ["ébène"]
