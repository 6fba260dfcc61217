import re
from contextlib import closing

from harness.ncmpcpp import Ncmpcpp
from harness.songs import write_long_song


def connections(server):
    return len(re.findall(r"\bconnected\b", server.log))


def test_ncmpcpp_browses_searches_queues_and_plays(server):
    for track, title in enumerate(["Ebb", "Flood"], 1):
        path = server.music / f"Vela/Tides/{track}.flac"
        write_long_song(path, artist="Vela", album="Tides", title=title, track=str(track), date="1999")
    write_long_song(server.music / "Zénith/1.flac", artist="Zénith", album="Nuit", title="Luminescence")
    client = server.start("--verbose", server.configure())
    connections_before = connections(server)

    with closing(Ncmpcpp(server)) as screen:
        screen.expect("Playlist (0 items)", "Volume: 100%")

        screen.press("2")
        screen.expect("Browse: /", "[Vela]", "[Zénith]")
        screen.press("Enter")
        screen.expect("[Tides]")
        screen.press("Down", "Space", "1")
        screen.expect("Playlist (2 items, length: 20 minutes)", "Ebb", "Flood")

        screen.press("4")
        screen.expect("Media library", "(1999) Tides", "01 - Ebb", "02 - Flood")

        screen.press("3")
        screen.expect("Search engine")
        screen.press("Enter", "lumine", "Enter", "End", "Up", "Enter")
        screen.expect("Found 1 song", "Luminescence")
        screen.press("Enter")
        screen.expect("Playing: Zénith")
        assert client("playlistinfo").values("Title") == ["Ebb", "Flood", "Luminescence"]
        client.wait_for_status(state="play", song="2")

        screen.press("1", "p")
        screen.expect("Playlist (3 items", "Paused: Zénith")
        client.wait_for_status(state="pause")

        # A change from another client arrives through idle.
        client("play", 0)
        client("setvol", 40)
        screen.expect("Playing: Vela", "Volume: 40%")

    assert connections(server) == connections_before + 1, "ncmpcpp reconnected"
