"""rondo's own commands for the page's lists, opinions, mixes, smart playlists and stations."""

import json
import random
import time
from contextlib import ExitStack

import pytest
from harness.client import Ack
from harness.household import HOSTILE, TIDES
from harness.shelf import Shelf

YEAR = 366 * 86400
LOVED = json.dumps({"all": [{"is": {"loved": True}}]})


@pytest.fixture
def shelf(server):
    """Six albums of five songs."""
    with ExitStack() as resources:
        shelf = Shelf(server, resources)
        dice = random.Random(5)
        for album, artist in zip("FEDCBA", ["The Ants", "Émile", "Zed", "Zed", "4 Winds", "bo"], strict=True):
            tags = {"genre": "Jazz" if album < "D" else "Rock", "date": "1975" if album < "E" else "1999"}
            for track in range(1, 6):
                title = "".join(dice.choices("aAbÉé(9я", k=3))
                shelf.put(f"{album}/{track}.flac", artist=artist, album=album, title=title, track=str(track), **tags)
        shelf.start()
        yield shelf


def albums(mpd, *words):
    return "".join(mpd("listalbums", *words).values("Album"))


def pairs(reply):
    return [(first, int(second)) for (_, first), (_, second) in zip(reply[::2], reply[1::2], strict=True)]


def test_albums_are_listed_by_genre_and_year(shelf):
    mpd = shelf.mpd
    assert [value for _, value in mpd("genres")] == ["Jazz", "3", "15", "Rock", "3", "15"]
    assert pairs(mpd("years")) == [("1975", 4), ("1999", 2)]
    assert albums(mpd, "genre", "jazz", "sort", "-Album", "window", "1:") == "BA"
    assert (albums(mpd, "years", 1999, 1990), albums(mpd, "all", "sort", "Album")) == ("EF", "ABCDEF")
    for bad in (["best"], ["genre"], ["years", "x", 1], ["all", "more"], ["all", "sort", "Title"]):
        with pytest.raises(Ack, match=r"\[2@0\]"):
            mpd("listalbums", *bad)


def test_albums_are_listed_by_what_was_played_and_loved(shelf):
    mpd, now = shelf.mpd, int(time.time())
    plays = {"A/1": (now - 2 * YEAR, 1), "B/1": (now - 2 * YEAR, 9), "B/2": (now - 60, 1), "C/1": (now - 30, 4)}
    for song, (moment, count) in plays.items():
        mpd("sticker", "set", "song", f"{song}.flac", "lastPlayed", moment)
        mpd("sticker", "set", "song", f"{song}.flac", "playCount", count)
    mpd("love", "album", dict(mpd("trackinfo", "E/1.flac"))["albumid"], 1)
    assert [albums(mpd, name) for name in ("played", "frequent", "neglected", "loved")] == ["CBA", "BCA", "A", "E"]

    mpd("love", "song", "D/4.flac", 1)
    top = mpd("topsongs", dict(mpd("trackinfo", "C/1.flac"))["artistid"], 4).values("file")
    assert (top[:2], len(top)) == (["C/1.flac", "D/4.flac"], 4)


def test_letters_lead_to_the_first_of_each_initial(shelf):
    mpd = shelf.mpd
    assert pairs(mpd("letters", "artists")) == [("#", 0), ("A", 1), ("B", 2), ("E", 3), ("Z", 4)]
    assert pairs(mpd("letters", "albums", "AlbumArtist")) == pairs(mpd("letters", "artists"))
    assert pairs(mpd("letters", "albums", "Album")) == list(zip("ABCDEF", range(6), strict=True))
    titles = mpd("search", '(base "")', "sort", "Title/folded").values("Title")
    initials = [title[0].upper().replace("É", "E") if title[0].isalpha() else "#" for title in titles]
    assert pairs(mpd("letters", "songs", "Title")) == [(one, initials.index(one)) for one in dict.fromkeys(initials)]


def test_a_page_of_all_songs_is_that_part_of_the_whole_list_also_after_a_change(shelf):
    mpd, dice = shelf.mpd, random.Random(1)
    for _ in range(2):
        for order in ["Title/folded", "-Title/folded", "Title", "Artist/folded", "-Added", "Track", "Title/folded"]:
            whole = mpd("search", '(!(file == ""))', "sort", order).values("file")
            start, end = sorted(dice.sample(range(35), 2))
            page = mpd("search", '(base "")', "sort", order, "window", f"{start}:{end}")
            assert page.values("file") == whole[start:end], order
        assert mpd("searchcount", '(base "")').values("songs") == [str(len(whole))]
        (shelf.server.music / "A/1.flac").unlink(missing_ok=True)
        mpd("update")
        mpd.wait_for_scan()


def test_mixes_hold_songs_of_their_kind_and_none_with_one_star(shelf):
    mpd = shelf.mpd
    assert sorted(mpd("mixes").values("title")) == ["1970s Mix", "1990s Mix", "Jazz Mix", "Rock Mix"]
    mpd("rate", "song", "A/1.flac", 1)
    mpd("sticker", "set", "song", "A/2.flac", "playCount", 1)
    jazz = mpd("listplaylist", "smart://mix/genre/Jazz").values("file")
    assert (
        {uri[0] for uri in jazz} == set("ABC") and len(jazz) == 14 and "A/1.flac" not in jazz and jazz != sorted(jazz)
    )
    assert "smart://mix/unheard" in mpd("mixes").values("playlist")
    assert len(mpd("listplaylist", "smart://mix/unheard")) == 28
    mpd("load", "smart://mix/decade/1990")
    assert {uri[0] for uri in mpd.queue()} == set("EF")


def test_a_guest_without_the_owners_rights_gets_empty_lists_of_the_owners_data(server, shelf):
    shelf.mpd("love", "song", "A/1.flac", 1)
    for name in ("playCount", "lastPlayed"):
        shelf.mpd("sticker", "set", "song", "B/3.flac", name, 5)
    server.stop()
    guest = server.start(server.configure('default_permissions "read,control,admin"'))
    assert guest("opinions", "song", "A/1.flac") == guest("bookmarks") == []
    assert [albums(guest, name) for name in ("played", "frequent", "neglected")] == [""] * 3
    assert "smart://mix/unheard" not in guest("mixes").values("playlist")
    assert guest("topsongs", dict(guest("trackinfo", "B/1.flac"))["artistid"], 1).values("file") == ["B/1.flac"]
    for refused in (["listplaylist", "smart://mix/unheard"], ["smartpreview", LOVED], ["smartsave", "Spy", LOVED]):
        with pytest.raises(Ack, match=r"\[4@0\]"):
            guest(*refused)


def test_hearts_and_stars_are_the_stickers_and_what_apps_see_and_follow_a_move(home):
    mpd = home.mpd
    details = dict(mpd("songdetails", "none.flac", TIDES[0]))
    assert (int(details["size"]), details["suffix"]) == ((home.server.music / TIDES[0]).stat().st_size, "flac")
    assert "path" not in details
    (home.server.music / "Ann").rename(home.server.music / "Moved")
    home.scan()
    moved, name = TIDES[0].replace("Ann", "Moved"), f"song://{details['songid']}"
    mpd("love", "song", name, 1)
    mpd("rate", "song", name, 3)
    assert {"like=2", "rating=6"} <= set(mpd("sticker", "list", "song", moved).values("sticker"))
    assert home.owner("getSong", id=home.ids[moved])["userRating"] == 3
    assert [value for _, value in mpd("opinions", "song", "none", moved)] == [moved, "1", "3", "0", "0"]
    assert dict(home.server.log_in_as_owner(mpd)("songdetails", name))["path"] == str(home.server.music / moved)
    for bad in (["song", moved, 6], ["song", "none", 1], ["song", "song://999", 1], ["album", 5, 1], ["tag", 1, 1]):
        with pytest.raises(Ack):
            mpd("rate", *bad)


def test_a_place_that_comes_late_gives_way_to_a_newer_one(server):
    with ExitStack() as resources:
        shelf = Shelf(server, resources)
        shelf.put("book.flac", seconds=600, genre="Audiobook")
        shelf.start()
        shelf.mpd("bookmark", "book.flac", 100, 3600)
        assert shelf.mpd("bookmarks").values("elapsed") == ["100.000"]
        shelf.mpd("bookmark", "book.flac", 200)
        shelf.mpd("bookmark", "book.flac", 150, 3600)
        assert shelf.mpd("bookmarks").values("elapsed") == ["200.000"]


def test_a_smart_playlist_is_saved_changed_and_removed_and_is_in_a_backup(home):
    mpd, server = home.mpd, home.server
    mpd("love", "song", TIDES[1], 1)
    assert mpd("smartpreview", LOVED).values("file") == [TIDES[1]]
    rules = {"any": [{"is": {"title": HOSTILE}}, {"all": [{"is": {"loved": True}}]}], "comment": "a\nb"}
    mpd("smartsave", "First", LOVED)
    mpd("smartsave", "Second", json.dumps(rules), "First")
    server.run(server.program, "backup", "saved.db")
    mpd("smartremove", "Second")
    assert mpd("listplaylists") == []
    server.stop()
    server.run(server.program, "restore", "saved.db")
    home.start()
    assert json.loads(dict(home.mpd("smartrules", "Second"))["rules"]) == rules
    assert sorted(home.mpd("listplaylist", "Second").values("file")) == [TIDES[1], "odd/odd.flac"]
    assert home.mpd("smartplaylists").values("editable") == ["1"]
    assert "Second" in [playlist["name"] for playlist in home.owner("getPlaylists")["playlist"]]


def test_bad_rules_and_taken_names_are_refused_and_change_nothing(home):
    mpd = home.mpd
    (home.server.music / "File.nsp").write_text(f"// Mine\r\n{LOVED}\r\n")
    home.scan()
    mpd("playlistcreate", "Plain")
    mpd("smartsave", "Smart", LOVED)
    looping = json.dumps({"all": [{"inPlaylist": {"id": "Smart"}}]})
    for words, cause in [
        (["Smart", "{", "Smart"], "Bad rules"),
        (["Smart", '{"all": [{"is": {"colour": 1}}]}', "Smart"], "colour"),
        (["Smart", looping, "Smart"], "lead back"),
        (["Smart", LOVED], "exists"),
        (["Plain", LOVED, "Smart"], "exists"),
        (["File", LOVED], "exists"),
        (["a/b", LOVED], "name"),
        (["Copy", LOVED, "File"], "not made through rondo"),
    ]:
        with pytest.raises(Ack, match=cause):
            mpd("smartsave", *words)
    for command in ("playlistcreate", "rm"):
        with pytest.raises(Ack, match="smart playlist"):
            mpd(command, "Smart")
    assert mpd("listplaylists").values("playlist") == ["Plain", "Smart", "File"]
    assert mpd("smartrules", "Smart") == mpd("smartrules", "File")


def test_stations_are_the_ones_that_apps_see(home):
    mpd = home.mpd
    mpd("stationadd", HOSTILE, "http://127.0.0.1:1/live")
    station = dict(mpd("stations"))
    assert station["name"] == HOSTILE
    mpd("stationedit", station["station"], "Harbour", "https://127.0.0.1:1/live")
    with pytest.raises(Ack, match="must begin with"):
        mpd("stationadd", "File", "/etc/hostname")
    [seen] = home.owner("getInternetRadioStations")["internetRadioStation"]
    assert (seen["name"], seen["streamUrl"]) == ("Harbour", "https://127.0.0.1:1/live")
    mpd("stationremove", station["station"])
    assert mpd("stations") == []


def test_the_music_folder_shows_its_state_and_to_the_owner_its_path(home):
    assert dict(home.mpd("musicfolder")) == {"state": "online", "songs": dict(home.mpd("stats"))["songs"]}
    home.server.music.rename(home.server.home / "away")
    reply = dict(home.server.log_in_as_owner(home.mpd)("musicfolder"))
    assert (reply["state"], reply["folder"]) == ("offline", str(home.server.music))
