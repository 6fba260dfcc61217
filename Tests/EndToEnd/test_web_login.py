"""Logging in on the web port, and what a user besides the owner sees there."""

import json
from contextlib import closing

import pytest
from harness.client import Ack
from harness.household import TIDES
from harness.page_client import PageClient
from harness.songs import write_song


def log_in(home, password):
    page = PageClient(home.port)
    assert page.log_in(password).status == 200
    return page


@pytest.fixture
def annas_password(home):
    return dict(home.server.log_in_as_owner(home.mpd)("useradd", "anna"))["password"]


@pytest.fixture
def anna(home, annas_password):
    return log_in(home, annas_password)


def test_a_login_lasts_through_a_restart_and_is_stored_nowhere_in_the_clear(home):
    page = PageClient(home.port)
    assert page.log_in("guess").status == 403 and dict(page("whoami"))["owner"] == "0"
    attributes = page.log_in(home.password).headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes) and "Secure" not in attributes
    home.restart()
    assert dict(page("whoami"))["owner"] == "1"
    stored = (home.data / "browser-logins").read_text() + home.server.log
    assert home.password not in page.cookie + page.proof
    assert not any(secret in stored for secret in (home.password, page.proof, page.cookie.split("=")[1], "guess"))


def test_the_cookie_alone_only_listens_and_the_proof_alone_is_nothing(server, web_port):
    write_song(server.music / "a.flac")
    settings = f'web_port "{web_port}"', 'password "secret@read,player"', 'local_permissions "read"'
    server.start(server.configure(*settings), address=server.runtime / "mpd/socket")
    page = PageClient(web_port)
    page.log_in("secret")
    assert page("whoami").values("permission") == ["read", "player"]
    assert page.send("save", "x").body.endswith(b"\nlacks: control\nneeds: permission\n")
    assert page.request("/audio?uri=a.flac").status == 200
    assert page.request("/commands", "repeat 1").body.startswith(b"ACK [4@0]")
    assert page.request("/commands", "repeat 1", {"Rondo-Proof": "guess"}).status == 403
    assert page.request("/commands", "repeat 1", {"Rondo-Proof": page.proof, "Cookie": ""}).status == 403
    assert page.request("/login", "secret", {"Origin": "http://other.example"}).status == 403
    assert dict(page("status"))["repeat"] == "0"


@pytest.mark.parametrize("ending", ["logout", "revoke", "remove"])
def test_a_login_that_has_ended_does_not_act_as_a_guest(home, anna, ending):
    if ending == "logout":
        assert "Max-Age=0" in anna.request("/logout", "").headers["Set-Cookie"]
    else:
        home.mpd(*{"revoke": ("userrevoke", "anna", "first"), "remove": ("userremove", "anna")}[ending])
    response = anna.send("love", "song", TIDES[0], 1)
    assert (response.status, response.headers["Rondo-Login"]) == (403, "ended")
    assert home.mpd("opinions", "song", TIDES[0]) == []


def test_a_user_has_playlists_opinions_and_plays_of_their_own(home, anna, annas_password):
    home.mpd("playlistadd", "Mine", TIDES[0])
    home.mpd("love", "song", TIDES[0], 1)
    assert anna("listplaylists") == anna("opinions", "song", *TIDES) == []
    with pytest.raises(Ack, match="No such playlist"):
        anna("listplaylist", "Mine")

    anna("playlistcreate", "Mine")
    for uri in TIDES[1:]:
        anna("playlistadd", "Mine", uri)
    anna("playlistmove", "Mine", 0, 1)
    anna("rate", "song", TIDES[1], 4)
    anna("listened", TIDES[2], 1_700_000_000, 30)
    anna("smartsave", "Good", json.dumps({"all": [{"gt": {"rating": 3}}, {"inPlaylist": {"id": "Mine"}}]}))
    assert anna("listplaylist", "Mine").values("file") == [TIDES[2], TIDES[1]]
    assert anna("listplaylist", "Good").values("file") == [TIDES[1]]
    assert anna("history").values("file") == [TIDES[2]]
    assert home.app("anna", annas_password)("getSong", id=home.tides[1])["userRating"] == 4

    assert home.mpd("listplaylists").values("playlist") == ["Mine"]
    assert home.mpd("listplaylist", "Mine").values("file") == [TIDES[0]]
    assert (home.mpd("opinions", "song", *TIDES).values("item"), home.mpd("history")) == ([TIDES[0]], [])
    for refused in (["sticker", "list", "song", TIDES[0]], ["update"], ["users"], ["password", home.password]):
        with pytest.raises(Ack, match=r"\[4@0\]"):
            anna(*refused)


def test_a_page_hears_of_its_own_user_and_room(home, anna):
    home.mpd("newpartition", "den")
    guest = PageClient(home.port)
    with closing(anna.connect()) as hers, closing(guest.connect()) as theirs:
        hers.request("GET", "/events?room=den", headers={"Cookie": anna.cookie})
        theirs.request("GET", "/events")
        streams = [hers.getresponse(), theirs.getresponse()]
        assert [stream.read(7) for stream in streams] == [b"data:\n\n"] * 2
        anna("love", "song", TIDES[0], 1)
        assert streams[0].readline() + streams[0].readline() == b"data: sticker\n\n"
        home.mpd("add", TIDES[0])
        home.mpd.run_list("partition den", "repeat 1")
        assert [stream.readline() for stream in streams] == [b"data: options\n", b"data: playlist\n"]
