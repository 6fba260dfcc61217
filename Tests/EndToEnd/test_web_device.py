"""Playing in the browser itself."""

import pytest
from harness.songs import ffmpeg, write_song
from harness.waiting import wait_until
from selenium.webdriver import Keys


@pytest.fixture
def room(server, browser, web_port):
    """The queue holds a song that Chromium plays, one that it tries in vain, and one that it knows it cannot."""
    source = write_song(server.home / "source.flac", seconds=60, rate=8000, artist="Shore")
    for name, codec in [("1.flac", "flac"), ("2.m4a", "alac"), ("3.wv", "wavpack")]:
        ffmpeg("-i", source, "-c:a", codec, "-metadata", f"title={codec}", server.music / name)
    client = server.start(server.configure(f'web_port "{web_port}"'))
    client("add", "")
    browser.open(web_port, "#/player")
    return client


def audio(browser, name):
    return browser.script(f"return document.querySelector('audio').{name}")


def expect_sound(browser, title, after):
    def is_there():
        is_its_turn = browser.script("return navigator.mediaSession.metadata?.title") == title
        return is_its_turn and after < audio(browser, "currentTime") < after + 20

    wait_until(is_there, f"{title} to play past {after} s")
    assert not audio(browser, "paused")


def test_songs_play_seek_and_follow_each_other_while_the_room_stays_as_it_is(browser, room):
    before = room.status()
    browser.play_on("This device")
    browser.expect_titles(".names", "flac")
    browser.tap("Play")
    wait_until(lambda: audio(browser, "currentSrc").endswith("/audio?uri=1.flac"), "the song's own file")
    for title in ("flac", "alac", "wavpack"):
        expect_sound(browser, title, after=0.3)
        browser.use("Position", lambda slider: slider.click())
        expect_sound(browser, title, after=30.3)
        assert audio(browser, "duration") == pytest.approx(60, abs=0.5)
        browser.use("Position", lambda slider: slider.send_keys(Keys.END))
    wait_until(lambda: browser.script("return navigator.mediaSession.playbackState") == "paused", "the queue's end")
    assert room.status() == before


def test_the_device_takes_over_from_the_room_and_has_a_queue_of_its_own(browser, room):
    room("seek", 0, 20)
    browser.expect("0:2")
    browser.play_on("This device")
    expect_sound(browser, "flac", after=20)
    room.wait_for_status(state="pause")
    browser.tap("Queue", "Remove alac")
    browser.expect_titles(".queue", "flac", "wavpack")
    browser.driver.refresh()
    browser.expect_titles(".queue", "flac", "wavpack")
    assert browser.script("return Number(document.querySelector('.player [aria-label=Position]').value)") >= 20
    browser.tap("wavpack")
    expect_sound(browser, "wavpack", after=0)
    browser.play_on("Speakers", brings_music=False)
    browser.expect_titles(".queue", "flac", "alac", "wavpack")
    assert audio(browser, "paused") and room.status()["state"] == "pause"
    browser.play_on("This device", brings_music=False)
    browser.expect_titles(".queue", "flac", "wavpack")


def test_a_song_that_is_gone_is_skipped(server, browser, room):
    (server.music / "1.flac").unlink()
    browser.play_on("This device")
    browser.expect_titles(".names", "flac")
    browser.tap("Play")
    browser.expect("“flac” cannot be played here")
    expect_sound(browser, "alac", after=0)
    assert all("uri=1.flac" in error for error in browser.errors())
