"""What clients that cannot run here send, as read from their sources, and what they assume of the answers."""

import functools
import threading
from contextlib import contextmanager
from datetime import datetime
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness.client import Ack
from harness.songs import write_song
from harness.waiting import wait_until

COVERED_SONG = "Aurora Vale/Northern Glass/01 First Light.flac"


def commands(client):
    return set(client("commands").values("command"))


def grouped(reply, tag):
    """Each value of `tag` with the group lines in force, which come before it and last until replaced."""
    groups: dict[str, str] = {}
    rows = []
    for key, value in reply:
        groups[key] = value
        if key == tag:
            rows.append(dict(groups))
    return rows


@contextmanager
def web_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


def test_malp(server, client):
    assert {"idle", "searchadd", "playlistfind", "readpicture"} <= commands(client)
    # It stops reading at the first MusicBrainz tag.
    tags = client("tagtypes").values("tagtype")
    assert {"AlbumArtist", "AlbumArtistSort", "ArtistSort", "Date"} <= set(tags[: tags.index("MUSICBRAINZ_ARTISTID")])

    artists = grouped(client("list artist group MUSICBRAINZ_ARTISTID"), "Artist")
    assert {"Artist": "The Brass Owls", "MUSICBRAINZ_ARTISTID": ""} in artists
    groups = "group albumartist group albumartistsort group musicbrainz_albumid group date"
    reply = client(f"list album {groups}")
    assert [key for key, _ in reply[:5]] == ["Date", "MUSICBRAINZ_ALBUMID", "AlbumArtistSort", "AlbumArtist", "Album"]
    albums = {row["Album"]: row for row in grouped(reply, "Album")}
    assert albums["Night Shift"] == {
        "Date": "1998",
        "MUSICBRAINZ_ALBUMID": "",
        "AlbumArtistSort": "The Brass Owls",
        "AlbumArtist": "The Brass Owls",
        "Album": "Night Shift",
    }
    assert albums["Paper Moons"]["AlbumArtistSort"] == "Vale, Aurora" and albums["Paper Moons"]["MUSICBRAINZ_ALBUMID"]
    for only in ('albumartist "Aurora Vale"', 'base "Aurora Vale"'):
        assert client(f"list album {only} {groups}").values("Album") == ["Northern Glass", "Paper Moons"]

    client('searchadd album "long silences"')
    [added] = client('addid "top.flac"  3').values("Id")
    assert {("Pos", "3"), ("Id", added)} <= set(client('playlistfind file "top.flac"'))
    assert len(client("playlistinfo 0:500").values("file")) == 7
    assert client.picture("albumart", COVERED_SONG) == (server.music / COVERED_SONG).with_name("cover.jpg").read_bytes()


def test_malp_and_cantata_reload_when_db_update_grows(server, client):
    before = int(dict(client("stats"))["db_update"])
    for name in ("top.flac", "long/a.flac"):
        (server.music / name).unlink()
        client("update")
        client.wait_for_scan()
        after = int(dict(client("stats"))["db_update"])
        assert after > before
        before = after


def test_mpdroid(server, client):
    parked = server.connect()
    parked.send("idle database mixer options output player playlist sticker update")
    assert {"findadd", "searchaddpl"} <= commands(client)
    albums = grouped(client("list album group albumartist"), "Album")
    assert {"AlbumArtist": "Various Artists", "Album": "Harbour Sounds"} in albums
    assert client('count album "Long Silences" artist "Slow Tide"') == [("songs", "3"), ("playtime", "72")]
    reply = client.run_list(*['list "album" "Still Water"'] * 300, begin="command_list_ok_begin")
    assert reply == [("Album", "Long Silences"), ("list_OK", "")] * 300
    assert len(client("listallinfo").values("file")) == int(dict(client("stats"))["songs"])
    with pytest.raises(Ack, match=r"\[50@"):
        client('sticker "get" "song" "top.flac" "rating"')

    client('findadd album "Long Silences" artist "Slow Tide"')
    assert parked.receive() == [("changed", "playlist")]
    assert client.run_list("seek 0 5", "pause 1", "status").values("time")[0].endswith(":20")


def test_rmpc(client):
    client("binarylimit 262144")
    client("binarylimit", 5 << 20)
    assert client("getvol") == [("volume", "100")]
    [song] = grouped(client("find", r"((Title == 'Lumine \(Reprise\)'))"), "duration")
    for key in ("Last-Modified", "Added"):
        datetime.strptime(song[key], "%Y-%m-%dT%H:%M:%SZ")
    assert float(song["duration"]) == pytest.approx(2.2, abs=0.1)

    client("add long/a.flac")
    client("add long/b.flac 0")
    client("save pair create")
    client("save pair replace")
    client("load pair 0: 1")
    assert client.queue() == ["long/b.flac", "long/b.flac", "long/a.flac", "long/a.flac"]
    client("consume oneshot")
    assert client.status()["consume"] == "oneshot"
    assert client("sticker list song long/a.flac") == []

    with pytest.raises(Ack, match=r"\[50@"):
        client("albumart art/embedded/picture.flac 0")
    reply = client("readpicture art/embedded/picture.flac 0")
    assert reply == [("size", str(len(reply.binary))), ("type", "image/png"), ("binary", str(len(reply.binary)))]


def test_mympd(server):
    server.copy_library()
    socket = server.runtime / "socket"
    client = server.start(server.configure(f'bind_to_address "{socket}"'), address=socket)
    client.run_list('binarylimit "262144"', "protocol all")
    assert {"listplaylists", "mount", "listneighbors", "getfingerprint", "sticker"} <= commands(client)
    assert {"AlbumArtist", "Disc", "MUSICBRAINZ_ALBUMID"} <= set(client("tagtypes available").values("tagtype"))
    assert {("music_directory", str(server.music)), ("pcre", "1")} <= set(client("config"))

    albums = "((Album != '') AND (AlbumArtist != ''))"
    songs = client("search", albums).values("file")
    pages = [client("search", albums, "window", f"{start}:{start + 7}") for start in range(0, len(songs) + 7, 7)]
    assert len(pages) > 5 and [song for page in pages for song in page.values("file")] == songs
    client("searchaddpl", "blips", "(Title starts_with 'blip')")
    assert client("listplaylistinfo blips 1:2").values("Title") == ["Blip 2"]
    assert client("lsinfo").values("playlist") == []

    stickers = server.connect(socket)
    assert {"song", "playlist", "filter", "Album"} <= set(stickers("stickertypes").values("stickertype"))
    for _ in range(2):
        stickers("sticker", "inc", "song", "top.flac", "playCount", 1)
    assert stickers("sticker get song top.flac playCount") == [("sticker", "playCount=2")]
    assert stickers("stickernamestypes song") == [("name", "playCount"), ("type", "song")]


def test_cantata(server, client):
    # All-zero statistics would mean Mopidy to it, and an OK to the probe forked-daapd.
    statistics = dict(client("stats"))
    assert all(int(statistics[key]) for key in ("artists", "albums", "songs", "db_playtime", "db_update"))
    with pytest.raises(Ack):
        client('lsinfo "mpd-client://cantata/2.5.0"')
    assert "Jazz" in client("list genre").values("Genre") and "Ada Fenn" in client("list artist").values("Artist")

    def songs_below(folder):
        reply = client("lsinfo", folder)
        return reply.values("file") + [song for below in reply.values("directory") for song in songs_below(below)]

    assert len(songs_below("")) == int(statistics["songs"])
    client("add long")
    version = client.status()["playlist"]
    [added] = client("addid top.flac").values("Id")
    assert client("plchangesposid", version) == [("cpos", "6"), ("Id", added)]
    assert client("playlistinfo 6").values("file") == ["top.flac"]
    assert client.picture("albumart", "art/both/") == (server.music / "art/both/cover.png").read_bytes()


def test_home_assistant(server, client):
    # It connects anew for each poll and action.
    assert "volume" in server.connect().status()
    assert server.connect()("currentsong") == server.connect()("listplaylists") == []
    assert {"albumart", "readpicture"} <= commands(server.connect())
    assert server.connect()("readpicture top.flac 0") == []
    with pytest.raises(Ack, match=r"\[50@"):
        server.connect()("albumart top.flac 0")

    write_song(server.home / "chime.mp3", seconds=120, rate=8000, silent=True)
    with web_server(server.home) as site:
        url = f"{site}/chime.mp3?authSig=a.b-c"
        for line in ("clear", f'add "{url}"', "play"):
            server.connect()(line)
        wait_until(lambda: float(client.status().get("elapsed", 0)) > 0, "the announcement to play")
        assert client("currentsong").values("file") == [url]
        assert client("readpicture", url, 0) == []
        client("stop")


def test_euphonica(server, client):
    # It wakes its own idle connection with a message.
    channel = "0b9f6c1e-7d52-4c0a-9a51-3f6e2d8b4a17"
    background = server.connect()
    background("subscribe", channel)
    background.send("idle")
    assert background.receive() == [("changed", "subscription")]
    background.send("idle")
    client("sendmessage", channel, "wake")
    assert background.receive() == [("changed", "message")]

    albums = [album for album in client("list album group albumartist").values("Album") if album]
    client.run_list("tagtypes clear", "tagtypes enable album")
    reply = client.run_list(*(f'find album "{album}" window 0:1' for album in albums))
    assert reply.values("Album") == albums and reply.values("Title") == []
    client("sticker set song top.flac rating 8")
    assert client('sticker find song "" rating window 0:128') == [("file", "top.flac"), ("sticker", "rating=8")]


def test_ncmpc(client):
    assert "Conductor" in client.run_list('tagtypes "all"', "tagtypes").values("tagtype")
    wanted = "Artist Album AlbumArtist Title Track Name Genre Date Composer Performer Disc Work Conductor"
    client.run_list('tagtypes "clear"', f"tagtypes enable {wanted}")
    assert set(client("tagtypes").values("tagtype")) == set(wanted.split())
    client("add long")
    first = client("playlistinfo").values("Id")[0]
    assert client.run_list(f'deleteid "{first}"', "status").values("playlistlength") == ["5"]
    client.run_list('delete "3:5"', 'delete "0:2"')
    assert client.queue() == ["long/d.flac"]
    assert client("listpartitions") == [("partition", "default")]


def test_mpdris2(client):
    assert {"idle", "single"} <= commands(client)
    assert "http://" in client("urlhandlers").values("handler")
    [song] = client("addid long/f.flac").values("Id")
    status = dict(client.run_list("play", "pause 1", f"seekid {song} 12", "status"))
    assert {"state": "pause", "random": "0", "repeat": "0", "songid": song}.items() <= status.items()
    assert float(status["elapsed"]) == pytest.approx(12, abs=0.25)


def test_mpdscribble(client):
    client('subscribe "mpdscribble"')
    [song] = client("addid short/1.flac").values("Id")
    client.run_list("repeat 1", "play")
    # It counts a repeat only if that raises `player` and keeps the id.
    for _ in range(3):
        assert client("idle player message") == [("changed", "player")]
        reply = client.run_list("status", "currentsong", begin="command_list_ok_begin")
        assert (reply.values("state"), reply.values("Id")) == (["play"], [song])
