"""ncmpcpp's other screens, each of which has its own way of asking."""

from contextlib import closing

import pytest
from harness.ncmpcpp import Ncmpcpp

GLASS = "Aurora Vale/Northern Glass"


@pytest.fixture
def client(server):
    server.copy_library("Aurora Vale", "The Brass Owls", "deep")
    return server.start("--verbose", server.configure("audio_output {", 'type "null"', 'name "Den"', "}"))


@pytest.fixture
def screen(server, client):
    connections = server.log.count(" connected ")
    with closing(Ncmpcpp(server)) as screen:
        screen.expect("Playlist (0 items)")
        yield screen
        screen.expect()
    assert server.log.count(" connected ") == connections + 1, "ncmpcpp reconnected"


@pytest.mark.parametrize(
    ("mode", "label", "text", "count"),
    [
        (0, "no regexes", "lumine", 3),
        (1, "regexes supported", "^Lumine", 3),
        (2, "only if both values are the same", "Lumine", 1),
    ],
)
def test_search_engine(screen, mode, label, text, count):
    screen.press("3", "Enter", text, "Enter", "End", "Up", "Up", *["Enter"] * mode)
    screen.expect(label)
    screen.press("Down", "Enter")
    screen.expect(f"Found {count} song", "Aurora Vale - Lumine")


def test_media_library(screen, client):
    screen.press("4")
    screen.expect("Media library", "<empty>", "Bottom")
    screen.press("Down")
    screen.expect("Northern Glass", "(2005) Paper Moons", "01 - First Light")
    screen.press("Right", "Space", "1")
    screen.expect("Playlist (5 items")
    assert client.queue() == client("listall", GLASS).values("file")

    # The album views read the whole library.
    screen.press("4", "4")
    screen.expect("The Brass Owls - (1998) Night Shift")


def test_playlist_editor(screen, client):
    client("add", GLASS)
    songs = client.queue()
    screen.expect("Playlist (5 items")
    screen.press("S", "evening", "Enter")
    screen.expect('Playlist saved as "evening"')
    screen.press("S", "evening", "Enter")
    screen.expect("already exists, overwrite?")
    screen.press("y")
    screen.expect("Playlist overwritten")

    screen.press("5")
    screen.expect("Playlist editor", "Content (5 items)")
    screen.press("Right", "n", "DC")
    screen.expect("Content (4 items)")
    assert client("listplaylist evening").values("file") == songs[1:]
    screen.press("Left", "e", "C-u", "night", "Enter")
    screen.expect('Playlist renamed to "night"')
    screen.press("Space")
    client.wait_for_status(playlistlength="9")
    assert client("listplaylists").values("playlist") == ["night"]


def test_outputs(screen, client):
    screen.press("7")
    screen.expect("Outputs", "Den", "Silence")
    screen.press("Enter")
    screen.expect('Output "Den" disabled')
    assert client("outputs").values("outputenabled") == ["0", "1"]
