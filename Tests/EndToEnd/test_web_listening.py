"""History, places, lyrics, chapters, song radio, favourites and smart playlists on the page."""

import json
import shutil

import pytest
from harness.browser import DESKTOP
from harness.songs import write_long_song, write_song
from harness.waiting import wait_until
from mutagen.flac import FLAC
from selenium.webdriver import Keys

DAWN, NOON, DUSK = [f"Tides/{name}.flac" for name in ("Dawn", "Noon", "Dusk")]
JINGLE, BOOK = "Jingle.flac", "Voyage.flac"
MARKUP = "<img src=x> & more"
CHAPTERS = {"Harbour": "00:00:00.000", "Open sea": "00:10:00.000", MARKUP: "00:40:00.000"}


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    """Dawn has a timed line every 10 s, Noon has plain lyrics, and Dusk has none."""
    folder = tmp_path_factory.mktemp("listening")
    tags = {"artist": "Shore", "genre": "Ambient"}
    for track, title in enumerate(["Dawn", "Noon", "Dusk"], 1):
        write_long_song(folder / f"Tides/{title}.flac", title=title, album="Tides", track=str(track), **tags)
    lines = [f"[{line // 6:02}:{line % 6}0.00]Line {line}\n" for line in range(1, 50)]
    (folder / "Tides/Dawn.lrc").write_text("".join(lines))
    (folder / "Tides/Noon.txt").write_text(f"High sun\n\n{MARKUP}\n")
    write_song(folder / JINGLE, seconds=20, rate=8000, silent=True, title="Jingle", **tags)
    book = FLAC(write_song(folder / BOOK, seconds=3600, rate=8000, silent=True, title="Voyage", genre="Audiobook"))
    for number, (title, time) in enumerate(CHAPTERS.items(), 1):
        book[f"CHAPTER{number:03}"], book[f"CHAPTER{number:03}NAME"] = time, title
    book.save()
    return folder


@pytest.fixture
def start(server, browser, web_port, music):
    """Serves the music with those songs in the room's queue, and opens the page at that route."""

    def start(route, *queue, settings=()):
        shutil.copytree(music, server.music, dirs_exist_ok=True)
        client = server.start(server.configure(f'web_port "{web_port}"', *settings))
        for uri in queue:
            client("add", uri)
        browser.open(web_port, route)
        return client

    return start


def play_on_device(browser, title):
    browser.play_on("This device")
    browser.expect_titles(".names", title)
    browser.tap("Play")


def audio(browser, name):
    return browser.script(f"return document.querySelector('audio').{name}")


def hear(browser, until):
    """Hurries the device to that second of its song, where the browser itself pauses it."""
    browser.script(
        """const [audio, until] = [document.querySelector("audio"), arguments[0]];
        audio.playbackRate = 16;
        audio.ontimeupdate = () => {
            if (audio.currentTime < until || audio.ended) return;
            [audio.ontimeupdate, audio.playbackRate] = [null, 1];
            audio.pause();
        };""",
        until,
    )
    wait_until(lambda: audio(browser, "paused") and audio(browser, "currentTime") >= until, f"second {until}")


def stickers(client, uri):
    return dict(sticker.split("=", 1) for sticker in client("sticker", "list", "song", uri).values("sticker"))


def expect_sticker(client, uri, name, value):
    wait_until(lambda: stickers(client, uri).get(name) == value, f"{name} of {uri} to be {value}")


def expect_place(client, seconds):
    def is_there():
        return float(dict(client("listening", BOOK))["elapsed"]) == pytest.approx(seconds, abs=1)

    wait_until(is_there, f"a bookmark at {seconds} s")


def expect_current(browser, text):
    wait_until(lambda: browser.texts(".line[aria-current] > :first-child") == [text], f"the current line {text!r}")


def is_shown(browser, selector):
    code = "return [...document.querySelectorAll(arguments[0])].some((element) => element.checkVisibility())"
    return browser.script(code, selector)


def is_current_line_in_view(browser):
    return browser.script(
        """const [line, list] = [".line[aria-current]", ".timed"]
            .map((selector) => document.querySelector(selector).getBoundingClientRect());
        return line.top >= list.top && line.bottom <= list.bottom && list.bottom <= innerHeight;"""
    )


def test_the_device_reports_plays_and_skips_by_what_was_heard(browser, start):
    client = start("#/player", DAWN, NOON, JINGLE)
    play_on_device(browser, "Dawn")
    hear(browser, until=12)
    # The half that this passes over would make it a play.
    browser.use("Position", lambda slider: slider.click())
    browser.tap("Next")
    expect_sticker(client, DAWN, "skipCount", "1")

    browser.tap("Next", "Play")
    browser.script("document.querySelector('audio').playbackRate = 16")
    expect_sticker(client, JINGLE, "playCount", "1")
    assert "playCount" not in stickers(client, DAWN) and "skipCount" not in stickers(client, JINGLE)
    assert stickers(client, NOON) == {}


def test_a_play_is_reported_when_the_page_closes_and_counts_once(browser, start, web_port):
    client = start("#/player", JINGLE, DAWN, NOON)
    play_on_device(browser, "Jingle")
    hear(browser, until=5)
    browser.driver.refresh()
    # Neither part is a play by itself.
    browser.tap("Play")
    hear(browser, until=11)
    browser.driver.get("about:blank")
    expect_sticker(client, JINGLE, "playCount", "1")

    browser.open(web_port, "#/queue")
    browser.tap("Dawn")
    hear(browser, until=12)
    browser.tap("Noon")
    # Reports arrive in order.
    expect_sticker(client, DAWN, "skipCount", "1")
    assert stickers(client, JINGLE)["playCount"] == "1"


def test_a_book_goes_on_where_any_device_left_it(browser, start):
    client = start("#/chapters", BOOK)
    client("bookmark", BOOK, 900)
    play_on_device(browser, "Voyage")
    expect_current(browser, "Open sea")
    assert audio(browser, "currentTime") >= 900
    browser.script("document.querySelector('audio').playbackRate = 16")
    wait_until(lambda: float(dict(client("listening", BOOK))["elapsed"]) > 905, "a bookmark while it plays")
    browser.tap("Pause")
    expect_place(client, audio(browser, "currentTime"))
    browser.tap(MARKUP)
    expect_place(client, 2400)
    expect_current(browser, MARKUP)
    wait_until(lambda: browser.script("return JSON.parse(localStorage.deviceListen).storedPlace") == 2400, "the reply")

    # The paused page neither undoes another device's place, nor keeps to its own.
    client("bookmark", BOOK, 300)
    browser.driver.refresh()
    browser.tap("Play")
    expect_current(browser, "Harbour")
    assert 300 <= audio(browser, "currentTime") < 600


def test_a_guest_plays_on_the_device_and_is_asked_for_nothing(browser, start):
    start("#/player", BOOK, DAWN, settings=['default_permissions "read,add,control"'])
    play_on_device(browser, "Voyage")
    hear(browser, until=11)
    browser.tap("Next", "Play", "Lyrics")
    hear(browser, until=10)
    assert browser.texts(".line[aria-current]") != []
    assert browser.texts("dialog, .toast") == []


def test_timed_lyrics_follow_the_room_and_a_tap_seeks(browser, start):
    client = start("#/player", DAWN)
    client.run_list("play", "pause 1", "seekcur 405")
    browser.tap("Lyrics")
    expect_current(browser, "Line 40")
    wait_until(lambda: is_current_line_in_view(browser), "the line to be in view")
    browser.tap("Line 3")
    wait_until(lambda: float(client.status()["elapsed"]) == pytest.approx(30, abs=0.1), "the line's time")
    expect_current(browser, "Line 3")
    client.run_list("seekcur 299.5", "play")
    wait_until(lambda: int(browser.texts(".line[aria-current]")[0].split()[1]) >= 30, "a line to come by itself")
    wait_until(lambda: is_current_line_in_view(browser), "the list to follow")


def test_lyrics_and_chapters_are_offered_only_for_songs_that_have_them(browser, start):
    browser.resize(DESKTOP)
    client = start("#/lyrics", NOON, DUSK, BOOK)
    client("play")
    wait_until(lambda: browser.texts(".lyrics") == [f"High sun\n\n{MARKUP}"], "the plain lyrics")
    assert not is_shown(browser, ".queue, [aria-label=Chapters]")
    client("next")
    wait_until(lambda: is_shown(browser, ".queue"), "the queue in place of the lyrics")
    assert not is_shown(browser, "[aria-label=Lyrics], [aria-label=Chapters]")
    client("next")
    browser.tap("Chapters")
    browser.expect_titles(".chapters", *CHAPTERS)
    browser.tap("Open sea")
    wait_until(lambda: float(client.status()["elapsed"]) >= 600, "the chapter's time")
    expect_current(browser, "Open sea")
    assert browser.script("return document.querySelectorAll('img[src=x]').length") == 0


def test_radio_and_autoplay_in_the_room(browser, start):
    client = start("#/library/songs", BOOK)
    client("random", 1)
    browser.tap("More for Noon", "Start radio")
    client.wait_for_status(state="play", song="0", random="0")
    assert client.queue()[0] == NOON and {DAWN, DUSK} <= set(client.queue()[1:])

    client.run_list("clear", f"add {JINGLE}", f"add {DUSK}", "seek 1 100")
    playing = client.status()["songid"]
    browser.tap("Open the player")
    browser.expect_titles(".names", "Dusk")
    browser.tap("More for Dusk", "Start radio")
    client.wait_for_status(state="play", song="0", songid=playing)
    assert float(client.status()["elapsed"]) >= 100 and {DAWN, NOON} <= set(client.queue()[1:])

    browser.tap("Queue", "Autoplay: Off", "Similar songs")
    client.wait_for_status(autoplay="radio")
    client("autoplay", "albums")
    browser.tap("Autoplay: Random albums", "Off")
    wait_until(lambda: "autoplay" not in client.status(), "autoplay to be off")


def test_radio_and_autoplay_on_the_device(browser, start):
    client = start("#/queue", DAWN)
    browser.play_on("This device")
    browser.tap("Autoplay: Off", "Similar songs", "Play")
    wait_until(lambda: {"Noon", "Dusk"} <= set(browser.texts(".queue .title")), "similar songs in the queue")
    following = browser.texts(".queue .title")[1]
    browser.use("Position", lambda slider: slider.send_keys(Keys.END))
    wait_until(lambda: f"{following}.flac" in audio(browser, "currentSrc"), "the music to go on")

    browser.tap("Autoplay: Similar songs", "Off", "Close the player", "Library", "Songs")
    browser.tap("More for Dusk", "Start radio", "Open the player", "Queue")
    wait_until(lambda: {"Dawn", "Noon"} <= set(browser.texts(".queue .title")[1:]), "the radio's songs")
    assert browser.texts(".queue .title")[0] == "Dusk" and not audio(browser, "paused")
    assert client.queue() == [DAWN] and "autoplay" not in client.status()


def test_favourites_fill_from_the_heart_and_from_a_songs_menu(browser, start):
    client = start("#/library/playlists", DAWN)
    client("play")
    browser.tap("Favourites")
    browser.expect("Tap the heart")
    browser.tap("Open the player", "Favourite")
    expect_sticker(client, DAWN, "like", "2")
    client("sticker", "set", "song", DAWN, "like", 1)
    wait_until(lambda: is_shown(browser, ".names .heart[aria-pressed=false]"), "the heart to follow another client")
    browser.tap("Favourite", "Close the player")
    browser.expect_titles("main", "Dawn")
    browser.tap("More for Dawn")
    wait_until(lambda: is_shown(browser, "dialog .heart[aria-pressed=true]"), "the menu's heart")
    browser.tap("Favourite")
    browser.press(Keys.ESCAPE)
    browser.expect("Tap the heart")
    assert "like" not in stickers(client, DAWN)

    browser.tap("Library", "Songs", "More for Dusk", "Favourite")
    expect_sticker(client, DUSK, "like", "2")
    browser.press(Keys.ESCAPE)
    browser.tap("Playlists", "Favourites")
    browser.expect_titles("main", "Dusk")
    browser.tap("Dusk")
    wait_until(lambda: client.queue() == [DUSK], "the favourites in the queue")


def test_smart_playlists_are_read_only_and_a_bad_one_says_why(server, browser, start):
    rules = {"name": "D songs", "comment": MARKUP, "all": [{"startsWith": {"title": "D"}}], "sort": "title"}
    (server.music / "D songs.nsp").write_text(json.dumps(rules))
    (server.music / "Broken.nsp").write_text(json.dumps({"all": [{"resembles": {"title": "D"}}]}))
    client = start("#/library/playlists")
    client("playlistadd", "Mix", NOON)
    browser.expect_titles("main", "Broken", "D songs", "Mix")
    assert len(browser.texts(".ready-made a")) == 5
    browser.tap("Broken")
    wait_until(lambda: "resembles" in "".join(browser.texts(".notice")), "the cause")

    browser.tap("Back", "More for D songs")
    browser.expect("Edit a copy")
    assert not {"Edit rules", "Rename…", "Delete…"} & set(browser.texts("dialog button"))
    browser.tap("Add to playlist…")
    wait_until(lambda: browser.texts("dialog button") == ["New playlist…", "Mix"], "the playlists that can be changed")
    browser.tap("Mix", "D songs")
    browser.expect_titles("main", "Dawn", "Dusk")
    assert browser.texts(".comment") == [MARKUP] and browser.texts(".handle") == []
    browser.tap("More for Dusk")
    browser.expect("Start radio")
    assert "Remove from playlist" not in browser.texts("dialog button")
    browser.tap("Play")
    wait_until(lambda: client.queue() == [DUSK], "the song in the queue")
    wait_until(lambda: client("listplaylist", "Mix").values("file") == [NOON, DAWN, DUSK], "its songs in the other")

    browser.tap("Back")
    browser.type("Search your music", "Broken")
    browser.expect("Top hit")
    assert "resembles" in browser.texts(".top-hit")[0]
