"""Rooms, undoing, the queue under shuffle, modes, the sleep timer and stations on the page."""

import shutil
from contextlib import closing

import pytest
from harness.server import SILENT_OUTPUT, output_block
from harness.songs import write_long_song, write_song
from harness.waiting import wait_until
from harness.web import WebServer, answer
from selenium.webdriver import ActionChains, Keys

TITLES = ["One", "Two", "Three", "Four", "Five", "Six"]
ONE, TWO, THREE, *_ = URIS = [f"{title}.flac" for title in TITLES]


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numbers")
    for number, title in enumerate(TITLES, 1):
        write_long_song(folder / f"{title}.flac", title=title, artist="Shore", album="Numbers", track=str(number))
    return folder


@pytest.fixture
def start(server, browser, web_port, music):
    """Serves the songs with all of them in the queue, and opens the page at that route."""

    def start(route, *settings, outputs=SILENT_OUTPUT):
        shutil.copytree(music, server.music, dirs_exist_ok=True)
        client = server.start(server.configure(f'web_port "{web_port}"', *settings, outputs=outputs))
        client.run_list(*(f"add {uri}" for uri in URIS))
        browser.open(web_port, route)
        return client

    return start


@pytest.fixture
def kitchen(server, start):
    """A client in a second room. The page is on the first room's queue."""
    start("#/queue", outputs=f"{SILENT_OUTPUT}\n{output_block('null', 'Shelf')}")
    client = server.connect()
    client.run_list("newpartition Kitchen", "partition Kitchen", "moveoutput Shelf")
    return client


@pytest.fixture
def address(server):
    """That of a station on loopback, which names neither itself nor its songs."""
    sound = write_song(server.home / "live.mp3", seconds=120, rate=8000, silent=True).read_bytes()
    with closing(WebServer()) as radio:
        yield radio.add("/live", answer(200, sound, {"Content-Type": "audio/mpeg"}, stalls=True))


def expect_playing(client, uris, song, after):
    def is_there():
        status = client.status()
        is_at_place = status.get("song") == str(song) and after <= float(status.get("elapsed", 0)) < after + 100
        return client.queue() == uris and status["state"] == "play" and is_at_place

    wait_until(is_there, f"song {song} of {uris} to play after {after} s")


def test_the_music_moves_between_rooms_and_the_device_with_its_queue_and_place(server, browser, kitchen):
    speakers = server.connect()
    speakers.run_list("repeat 1", "seek 2 200")
    browser.expect_titles(".names", "Three")
    browser.play_on("Kitchen")
    expect_playing(kitchen, URIS, song=2, after=200)
    assert speakers.status()["state"] == "pause" and kitchen.status()["repeat"] == "1"

    kitchen("seek", 1, 400)
    browser.expect_titles(".names", "Two")
    browser.play_on("This device")
    kitchen.wait_for_status(state="pause")
    wait_until(lambda: browser.script("return document.querySelector('audio').currentTime") > 400, "the device")
    browser.tap("Remove Five")
    browser.expect_titles(".queue", *TITLES[:4], "Six")
    assert browser.script("return document.activeElement.ariaLabel") == "Remove Six"

    # A song that has left the library meanwhile does not cost the others.
    (server.music / "Four.flac").unlink()
    speakers("update")
    speakers.wait_for_scan()
    browser.play_on("Speakers")
    expect_playing(speakers, [ONE, TWO, THREE, "Six.flac"], song=1, after=400)
    assert browser.script("return document.querySelector('audio').paused")


def test_another_room_is_controlled_without_moving_the_music_and_is_not_taken_unasked(server, browser, kitchen):
    speakers = server.connect()
    speakers("play", 0)
    kitchen.run_list(f"add {THREE}", "play")
    browser.expect_titles(".names", "One")
    browser.tap("Choose where to play", "Kitchen", "Cancel")
    browser.play_on("Kitchen", brings_music=False)
    browser.driver.refresh()
    browser.expect_titles(".queue", "Three")
    browser.tap("Pause")
    kitchen.wait_for_status(state="pause")
    assert (speakers.status()["state"], speakers.queue(), kitchen.queue()) == ("play", URIS, [THREE])
    browser.tap("Choose where to play")
    browser.expect_titles(".outputs", "Shelf")
    browser.press(Keys.ESCAPE)


def test_an_output_with_an_equaliser_has_a_switch_for_it(server, browser, start):
    (server.home / "eq.txt").write_text("Filter 1: ON PK Fc 1000 Hz Gain -4 dB Q 1.41\n")
    client = start("#/player", outputs=f"{SILENT_OUTPUT}\n{output_block('null', 'Desk', equalizer='~/eq.txt')}")
    browser.tap("Choose where to play")
    browser.expect_titles(".outputs", "Silence", "Desk", "Equaliser of Desk")
    browser.tap("Equaliser of Desk")
    wait_until(lambda: client("outputs").values("attribute") == ["equalizer=off"], "the equaliser to be off")
    client("outputset", 1, "equalizer", "on")
    wait_until(lambda: browser.count(".outputs input:checked") == 3, "the switch to follow another client")


def test_a_room_that_is_gone_gives_way_to_the_first(browser, start):
    start("#/queue")
    browser.script("localStorage.room = JSON.stringify('Attic')")
    browser.driver.refresh()
    browser.expect_titles(".queue", *TITLES)
    browser.expect_texts(".player .chooser", "Speakers")


def test_whatever_replaces_or_clears_the_queue_can_be_undone(browser, start):
    client = start("#/search?q=three")
    client("seek", 1, 300)
    browser.expect_titles(".mini-player", "Two")
    for steps in (["Three"], ["More for Three", "Start radio"]):
        browser.tap(*steps)
        browser.expect_titles(".mini-player", "Three")
        browser.tap("Undo")
        expect_playing(client, URIS, song=1, after=300)
        browser.expect_titles(".mini-player", "Two")

    browser.tap("Open the player", "Queue", "Clear")
    browser.expect("The queue is empty")
    browser.driver.refresh()
    browser.tap("Bring back the last queue")
    expect_playing(client, URIS, song=1, after=300)


def test_the_queue_shows_what_really_comes_next_under_shuffle(browser, start):
    client = start("#/queue")
    client.run_list("random 1", "play")
    browser.expect("Playing next")
    browser.expect_titles(".queue", *client("upcoming").values("Title"))
    promised = browser.texts(".queue .title")
    assert len(promised) == 5
    while promised:
        browser.tap("Next")
        browser.expect_titles(".names", promised.pop(0))
        browser.expect_titles(".queue", *promised)
    browser.tap("Shuffle")
    browser.expect_titles(".queue", *TITLES)


def test_single_and_consume_show_when_another_client_sets_them(browser, start):
    client = start("#/player")
    client.run_list("single oneshot", "consume 1")
    browser.expect_texts(".modes button:not([hidden])", "Stops after this song", "Removes played songs")
    browser.tap("Removes played songs")
    client.wait_for_status(single="oneshot", consume="0")
    client("single", 1)
    browser.tap("Stops after each song")
    client.wait_for_status(single="0")
    browser.expect_none(".modes button:not([hidden])")


def test_the_sleep_timer_counts_down_and_pauses_after_the_song(browser, start):
    client = start("#/player")
    client("play")
    browser.tap("Sleep timer", "30 minutes")
    browser.expect("Sleeps in 29:")
    assert 1700 < float(client.status()["sleep"]) <= 1800
    browser.tap("Sleep timer", "Turn off")
    wait_until(lambda: "sleep" not in client.status(), "the timer to be off")
    browser.tap("Sleep timer", "End of this song")
    browser.expect("Sleeps after this song")
    client("seekcur", 599.5)
    client.wait_for_status(state="pause")
    browser.expect_none(".modes button:not([hidden])")


def test_the_tab_names_the_song_and_keys_steer_it(browser, start):
    client = start("#/library/songs")
    browser.expect_titles(".mini-player", "Not playing")
    assert browser.driver.title == "rondo"
    client("play")
    wait_until(lambda: browser.driver.title == "One · Shore", "the song in the title")
    ActionChains(browser.driver).key_down(Keys.SHIFT).send_keys(Keys.ARROW_RIGHT).key_up(Keys.SHIFT).perform()
    wait_until(lambda: browser.driver.title == "Two · Shore", "the next song in the title")
    browser.use("Five", lambda row: row.send_keys(Keys.ARROW_DOWN))
    browser.press(Keys.ENTER)
    browser.expect_titles(".mini-player", "Four")


def test_a_stall_shows_and_the_device_stays_the_player_when_the_server_returns(server, browser, start):
    client = start("#/queue")
    browser.play_on("This device")
    browser.play_on("Speakers", brings_music=False)
    client.run_list("clear", f"add {ONE}")
    browser.expect_titles(".queue", "One")
    server.stop()
    browser.expect_texts(".player .chooser", "This device")
    browser.tap("Five")
    browser.expect_texts(".player .problem", "Waiting for the network…")
    assert browser.count(".player .toggle.stalled") == 1

    server.start(server.home / "rondo.conf")
    browser.expect_texts(".banner, .player .problem", "", "")
    assert browser.texts(".player :is(.names .title, .chooser)") == ["Five", "This device"]
    assert browser.errors_besides_lost_connections() == []


def test_a_pull_closes_the_player_and_the_right_button_opens_a_menu(browser, start):
    start("#/library/songs")
    browser.use("Four", lambda row: ActionChains(browser.driver).context_click(row).perform())
    browser.expect_texts("dialog h2", "Four")
    browser.press(Keys.ESCAPE)
    browser.tap("Open the player")
    browser.expect("Choose something from the library")
    for kind, points in [("Start", [200]), ("Move", [300]), ("Move", [400]), ("End", [])]:
        touch = {"type": f"touch{kind}", "touchPoints": [{"x": 200, "y": y} for y in points]}
        browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
    browser.expect_none(".player")
    assert browser.route == "#/library/songs"


def test_a_refusal_names_the_missing_right(server, browser, web_port, music):
    shutil.copytree(music, server.music, dirs_exist_ok=True)
    client = server.start(server.configure(f'web_port "{web_port}"', 'default_permissions "read"'))
    browser.open(web_port, "#/library/songs")
    browser.tap("More for One", "Add to queue", "Cancel")
    browser.expect_texts(".toast", "This needs the permission “add”.")
    assert client.queue() == []


def test_a_volume_that_cannot_be_set_has_no_slider(browser, start):
    start("#/player", outputs=output_block("null", mixer_type="none"))
    browser.expect_element(".player .toggle:enabled")
    assert browser.count(".player .volume[hidden]") == 1
    browser.play_on("This device")
    browser.expect_none(".player .volume[hidden]")


def test_a_station_is_added_played_renamed_and_removed(browser, start, web_port, address):
    client = start("#/radio")
    browser.tap("Add station")
    browser.type("Name", "<b>Harbour</b>")
    browser.type("Address of its stream", "ftp://127.0.0.1/live\n")
    browser.expect("must begin with http")
    browser.type("Address of its stream", f"{address}\n")
    browser.tap("<b>Harbour</b>")
    wait_until(lambda: client.queue() == [address] and client.status()["state"] == "play", "the station")
    browser.open(web_port, "#/player")
    browser.driver.refresh()
    browser.expect_titles(".names", "<b>Harbour</b>")

    browser.open(web_port, "#/radio")
    browser.tap("More for <b>Harbour</b>", "Edit…")
    browser.type("Name", "Harbour FM\n")
    browser.tap("More for Harbour FM")
    assert client("stations").values("name") == ["Harbour FM"]
    browser.tap("Remove…", "Remove")
    browser.expect("No stations yet")
    assert client("stations") == []
