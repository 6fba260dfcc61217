"""The web remote in Chromium, with each step's effect checked through the MPD port."""

import shutil
from contextlib import closing

import pytest
from harness.browser import DESKTOP, PHONE
from harness.collection import write_tracks
from harness.server import LIBRARY, SILENT_OUTPUT, output_block
from harness.songs import write_long_song
from harness.subsonic import App
from harness.waiting import wait_until
from mutagen.flac import FLAC
from selenium.webdriver import ActionChains, Keys

TITLES = ["Dawn", "Luminescence", "Dusk"]
DAWN, LUMINESCENCE, DUSK = URIS = [f"Tides/{number} {title}.flac" for number, title in enumerate(TITLES, 1)]


@pytest.fixture(scope="module")
def tides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tides")
    for number, (uri, title) in enumerate(zip(URIS, TITLES, strict=True), 1):
        place = {"track": str(number), "disc": str(1 + number // 3)}
        write_long_song(folder / uri, title=title, artist="Shore", album="Tides", **place)
    write_long_song(folder / "Zebra/one.flac", title="élan", artist="Aa", album="Zebra")
    shutil.copy(LIBRARY / "art/both/cover.jpg", folder / "Tides")
    return folder


@pytest.fixture
def start(server, browser, web_port, tides):
    """Serves the two albums, and opens the page at that route."""

    def start(route="#/library/albums", *settings, **options):
        shutil.copytree(tides, server.music, dirs_exist_ok=True)
        client = server.start(server.configure(f'web_port "{web_port}"', *settings, **options))
        browser.open(web_port, route)
        return client

    return start


def expect_queue(client, *uris):
    wait_until(lambda: client.queue() == list(uris), f"the queue {uris}")


def expect_playlist(client, name, *uris):
    def is_there():
        return name in client("listplaylists").values("playlist") and client("listplaylist", name).values("file")

    wait_until(lambda: is_there() == list(uris), f"the playlist {uris}")


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_journey_from_an_empty_library_to_a_playlist(server, browser, web_port, tides, size):
    shutil.copytree(tides, server.home / "Cloud")
    client = server.start(server.configure(f'web_port "{web_port}"'))
    data = server.home / ".local/share/rondo"
    browser.resize(size)
    browser.open(web_port, "#owner=" + (data / "owner-password").read_text().strip())
    browser.tap("Add source", "Cloud")
    assert browser.route == "#/sync"
    browser.expect("Zebra")
    browser.tap("Add this folder")
    browser.expect("6 paths")
    assert server.log_in_as_owner(client)("sources").values("folder") == [str(server.home / "Cloud")]

    browser.type("Search folders and files", "tides")
    browser.tap("Select 2 Luminescence.flac", "Select Tides")
    browser.type("Search folders and files", "zeb one")
    browser.tap("Select one.flac")
    browser.expect("2 selected")
    browser.tap("Keep a copy", "Import")
    browser.expect_titles(".cards", "Zebra", "Tides")
    assert browser.route == "#/library/albums"
    client.wait_for_scan()
    dawn, luminescence, dusk = uris = [f"Cloud/{uri}" for uri in URIS]
    assert client("listall").values("file") == [*uris, "Cloud/Zebra/one.flac"]
    assert (data / "copies" / dawn).exists()

    browser.type("Search your music", "lumine")
    browser.expect_titles("main", "Luminescence")
    browser.tap("Luminescence")
    client.wait_for_status(state="play")
    browser.tap("More for Luminescence", "Go to album")
    browser.expect("Disc 2")
    browser.tap("More for Dusk", "Add to queue", "More for Dawn", "Play next")
    expect_queue(client, luminescence, dawn, dusk)

    album = browser.route
    browser.tap("Open the player", *["Queue"] * (size == PHONE))
    browser.expect_titles(".queue", "Luminescence", "Dawn", "Dusk")
    browser.drag("Move Luminescence", down=120)
    expect_queue(client, dawn, dusk, luminescence)
    browser.expect_titles(".queue", "Dawn", "Dusk", "Luminescence")
    browser.tap("Remove Dusk")
    expect_queue(client, dawn, luminescence)
    browser.tap("Close the player")
    wait_until(lambda: browser.route == album, "the album again")
    browser.open(web_port, "#/queue")
    browser.tap("Save")
    browser.type("Playlist name", "Evening\n")
    expect_playlist(client, "Evening", dawn, luminescence)
    assert client.status()["state"] == "play"


def test_the_player_controls_the_room_and_follows_other_clients(browser, start):
    client = start("#/player", outputs=f"{SILENT_OUTPUT}\n{output_block('null', 'Kitchen')}")
    browser.expect("Not playing")
    client.run_list("add Tides", "play 1")
    browser.expect_titles(".names", "Luminescence")
    browser.tap("Next")
    client.wait_for_status(song="2")
    browser.tap("Pause")
    client.wait_for_status(state="pause")
    browser.use("Position", lambda slider: slider.click())
    wait_until(lambda: 280 < float(client.status()["elapsed"]) < 320, "the middle of the song")
    browser.use("Volume", lambda slider: slider.send_keys(Keys.HOME))
    browser.tap("Shuffle", "Repeat")
    client.wait_for_status(volume="0", random="1", repeat="1", single="0")
    browser.tap("Choose where to play", "Kitchen")
    wait_until(lambda: client("outputs").values("outputenabled") == ["1", "0"], "the output to be off")


def test_a_tap_plays_its_list_from_there_and_the_space_bar_pauses(browser, start):
    client = start("#/library/songs")
    browser.expect_titles("main", "Dawn", "Dusk", "élan", "Luminescence")
    browser.tap("Dusk")
    client.wait_for_status(state="play", song="1")
    assert client.queue() == [DAWN, DUSK, "Zebra/one.flac", LUMINESCENCE]
    browser.expect_titles(".mini-player", "Dusk")
    ActionChains(browser.driver).send_keys(" ").perform()
    client.wait_for_status(state="pause", song="1")


def test_play_next_comes_next_in_a_shuffle(browser, start):
    client = start()
    client.run_list(*["add Zebra"] * 50, "random 1", "play")
    browser.expect_titles(".mini-player", "élan")
    browser.tap("More for Tides", "Play next")
    browser.expect("Playing next")
    for uri in URIS:
        client("next")
        assert client("currentsong").values("file") == [uri]


def test_playing_what_is_not_there_leaves_the_queue_alone(server, browser, start):
    lists = server.home / "lists"
    lists.mkdir()
    (lists / "Empty.m3u").touch()
    (lists / "Old.m3u").write_text(f"gone.flac\n{DAWN}\n")
    client = start("#/library/playlists", f'playlist_directory "{lists}"')
    client.run_list("add Zebra", "play")
    browser.tap("More for Empty", "Play")
    browser.expect("There is nothing to play")
    browser.tap("Old")
    browser.expect("Not in the library")
    browser.tap("gone")
    browser.expect("“gone” is not in the library")
    assert (client.queue(), client.status()["state"]) == (["Zebra/one.flac"], "play")
    client("rm", "Old")
    browser.expect("This playlist no longer exists")


def test_a_playlist_that_has_changed_under_a_menu_loses_no_other_song(browser, start):
    client = start("#/library/playlists")
    client("playlistadd", "Mix", "Tides")
    browser.tap("Mix", "More for Luminescence")
    client("playlistdelete", "Mix", 0)
    browser.tap("Remove from playlist")
    browser.expect("The playlist has changed")
    expect_playlist(client, "Mix", LUMINESCENCE, DUSK)


def test_each_of_a_songs_artists_is_found_without_accents(server, browser, start):
    song = FLAC(write_long_song(server.music / "duet.flac", title="Duet", album="Søren", album_artist="Others"))
    song["artist"] = ["Łódź", "Bob"]
    song.save()
    start()
    browser.type("Search your music", "lodz")
    browser.expect_titles("main", "Łódź", "Duet")
    browser.tap("More for Duet", "Go to artist")
    browser.expect_titles("main", "Duet", "Søren")
    browser.expect("1 song")


def test_a_search_says_what_it_looked_for_instead_and_opens_all_songs(server, browser, start):
    titles = [f"Wave {number}" for number in range(1, 13)]
    write_tracks(server.music / "Waves", titles, album="Waves", artist="Breakers")
    client = start()
    client("playlistadd", "Breakers live", "Waves/Wave 1.flac")
    browser.type("Search your music", "braekers")
    browser.expect("Showing results for Breakers")
    browser.expect_titles("main", "Breakers", "Waves", *titles[:10], "Breakers live")
    browser.expect_titles(".top-hit", "Breakers")
    browser.tap("Wave 2")
    wait_until(lambda: client("currentsong").values("Title") == ["Wave 2"], "the second song")
    assert client("playlistinfo").values("Title") == titles
    browser.tap("All songs")
    wait_until(lambda: browser.texts(".windowed .title")[:1] == titles[:1], "the whole list")


def test_sections_sort_and_the_back_button_returns(browser, start):
    start()
    browser.expect_titles("main", "Zebra", "Tides")
    browser.tap("Sort", "Title")
    browser.expect_titles("main", "Tides", "Zebra")
    wait_until(lambda: browser.script("return document.querySelector('.card img').naturalWidth") > 1, "the cover")
    browser.tap("Artists", "Shore")
    browser.expect_titles("main", *TITLES, "Tides")
    browser.driver.back()
    browser.expect_titles("main", "Aa", "Shore")
    browser.driver.back()
    browser.expect_titles("main", "Tides", "Zebra")


def test_a_playlist_file_among_the_music_plays_and_cannot_be_changed(server, browser, start):
    (server.music / "Lists").mkdir()
    (server.music / "Lists/Road v1.2.m3u").write_text(f"../{DUSK}\n../{LUMINESCENCE}\n")
    client = start("#/library/playlists")
    client("playlistadd", "Walk", DUSK)
    browser.expect_titles("main", "Walk", "Road v1.2")
    browser.tap("Road v1.2")
    browser.expect("read-only")
    browser.tap("Dusk")
    expect_queue(client, DUSK, LUMINESCENCE)
    browser.tap("More for Luminescence")
    browser.expect("Add to playlist…")
    assert "Remove from playlist" not in browser.texts("body")[0]


def test_a_playlist_is_made_reordered_renamed_and_deleted(browser, start):
    client = start("#/library/playlists")
    browser.tap("New playlist")
    browser.type("Playlist name", "Mix\n")
    browser.expect("No songs yet")
    expect_playlist(client, "Mix")
    browser.tap("Library", "Albums", "More for Tides", "Add to playlist…", "Mix")
    expect_playlist(client, "Mix", *URIS)

    browser.tap("Playlists", "Mix")
    browser.drag("Move Dusk", down=-120)
    browser.expect_titles("main", "Dusk", "Dawn", "Luminescence")
    browser.use("Move Dawn", lambda handle: handle.send_keys(Keys.ARROW_DOWN))
    browser.expect_titles("main", "Dusk", "Luminescence", "Dawn")
    browser.tap("More for Dusk", "Remove from playlist", "More for Mix", "Rename…")
    browser.type("Playlist name", "Blend\n")
    expect_playlist(client, "Blend", LUMINESCENCE, DAWN)

    browser.tap("More for Blend", "Delete…", "Cancel", "More for Blend", "Delete…")
    assert client("listplaylists").values("playlist") == ["Blend"]
    browser.tap("Delete")
    browser.expect("No playlists yet")
    assert client("listplaylists") == []


def test_markup_and_quotes_stay_text(server, browser, start):
    markup = """<img src=x onerror=alert(1)> "q' \\ ?a=b&c#%41"""
    uri = f"{markup}/{markup}.flac"
    write_long_song(server.music / uri, title=markup, artist=markup, album=markup)
    client = start()
    client("playlistadd", markup, uri)
    browser.tap(markup)
    browser.expect("1 song")
    browser.tap("Play")
    expect_queue(client, uri)
    browser.expect_titles(".mini-player", markup)
    browser.tap("Back")
    browser.type("Search your music", markup)
    browser.expect_titles("main", *[markup] * 4)
    assert browser.script("return document.querySelectorAll('img[src=x]').length") == 0


def test_a_password_is_asked_for_and_remembered(server, browser, web_port, tides):
    shutil.copytree(tides, server.music, dirs_exist_ok=True)
    server.start(
        server.configure(f'web_port "{web_port}"', 'password "sésame@read,add,control"', 'local_permissions "read"'),
        address=server.runtime / "mpd/socket",
    )
    browser.open(web_port, "#/library/albums")
    browser.tap("Cancel")
    browser.expect("Locked")
    browser.tap("Unlock")
    browser.type("Password", "guess\n")
    browser.expect("That password is not right")
    browser.type("Password", "sésame\n")
    browser.expect_titles("main", "Zebra", "Tides")
    # A slip in another password does not cost this one.
    browser.tap("Add music", "Add source")
    browser.type("Password", "slip\n")
    browser.expect("That password is not right")
    browser.tap("Cancel")
    browser.open(web_port)
    browser.tap("Tides")
    wait_until(
        lambda: browser.script("return (document.querySelector('.hero img') || {}).naturalWidth > 1"), "the cover"
    )
    # The browser itself reports the two wrong passwords.
    assert ["/login" in error and "403" in error for error in browser.errors()] == [True, True]


def test_adding_a_source_asks_for_the_owners_password(server, browser, start):
    start("#/sync")
    browser.tap("Add source")
    browser.expect("Only the server's owner")
    browser.type("Password", (server.home / ".local/share/rondo/owner-password").read_text())
    browser.expect("Choose a folder")


def test_connecting_a_phone_shows_a_password_that_works(server, browser, start, web_port):
    start("#/sync")
    browser.tap("Connect a phone")
    browser.type("Password", (server.home / ".local/share/rondo/owner-password").read_text())
    browser.type("Name of the phone", "Pixel\n")
    browser.expect("--listen any")
    user, password = browser.texts("dialog code")
    browser.driver.save_screenshot(str(picture := server.home / "screen.png"))
    assert server.run("zbarimg", "--quiet", "--raw", "--nodbus", picture).strip() == password
    with closing(App(web_port, user, password)) as app:
        app("ping")


def test_the_page_recovers_after_a_restart(server, browser, start, web_port):
    start()
    browser.expect_titles("main", "Zebra", "Tides")
    server.stop()
    browser.expect("The server is away")
    browser.tap("Artists")
    browser.expect("This did not load")
    client = server.start(server.home / "rondo.conf")
    client.run_list("add Tides", "play")
    browser.expect_titles(".mini-player", "Dawn")
    browser.expect_titles("main", "Aa", "Shore")
    assert browser.texts(".banner") == [""]
    assert browser.errors_besides_lost_connections() == []


def test_a_long_list_holds_only_the_rows_near_the_viewport(browser, start):
    client = start("#/queue")
    client.run_list(*["add Tides"] * 1000, "add Zebra")
    browser.expect("3,001 songs")

    def has_reached_the_end():
        browser.script("document.querySelector('.queue .scroller').scrollTop = 1e9")
        return browser.texts(".queue .title")[-2:] == ["Dusk", "élan"]

    wait_until(has_reached_the_end, "the last rows")
    assert len(browser.texts(".queue .title")) < 30


def test_albums_show_their_editions_works_and_artists(server, browser, start):
    tags = {"album": "Suites", "artist": "Yo feat. Shore", "composer": "Bach"}
    for folder in ("Suites", "Suites/Car"):
        write_tracks(server.music / folder, ["No. 1: Prelude", "No. 1: Gigue"], **tags)
    start()
    browser.expect_titles("main", "Zebra", "Tides", "Suites", "Suites")
    assert browser.texts(".edition") == ["Car"]
    browser.tap("Artists")
    browser.expect_titles("main", "Aa", "Shore", "Yo")
    browser.tap("Shore")
    browser.expect("Appears on")
    browser.tap("Suites")
    browser.expect_titles(".tracks", "Prelude", "Gigue")
    assert browser.texts(".work small") == ["Bach"]
    browser.tap("Yo")
    browser.expect("4 songs")
