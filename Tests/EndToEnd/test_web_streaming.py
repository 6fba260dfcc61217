"""The device's sound while it streams: dropouts, formats, stations, joins and loudness."""

import array
from contextlib import ExitStack, closing

import pytest
from harness.phone import TIDES, Phone, write_music
from harness.songs import ffmpeg, runs, write_counting_song, write_song
from harness.waiting import wait_until
from harness.web import WebServer, answer

# Keeps what Web Audio sends to the speakers, as the numbers of a counting song's frames.
RECORDER = """
const processor = `registerProcessor("tap", class extends AudioWorkletProcessor {
    process([[left, right]]) {
        const whole = (sample) => Math.round(sample * (sample < 0 ? 32768 : 32767));
        const number = (low, index) => (whole(low) & 0xffff) + whole(right[index]) * 65536;
        if (right) this.port.postMessage(Array.from(left, number));
        return true;
    }
})`;
const { connect } = AudioNode.prototype;
window.heard = [];
AudioNode.prototype.connect = function (target) {
    if (target !== this.context.destination) return connect.call(this, target);
    const address = URL.createObjectURL(new Blob([processor], { type: "text/javascript" }));
    this.context.audioWorklet.addModule(address).then(() => {
        const tap = new AudioWorkletNode(this.context, "tap", { numberOfOutputs: 0 });
        tap.port.onmessage = ({ data }) => heard.push(...data);
        connect.call(this, tap);
    });
    return connect.call(this, target);
};
"""


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone")
    write_music(folder)
    return folder


def streaming(server, browser, music):
    with ExitStack() as resources:
        phone = Phone(server, browser, music, resources)
        phone.open()
        browser.script("localStorage.playsHere = true")
        yield phone
        browser.driver.get("about:blank")
        phone.forgive_network_errors()


@pytest.fixture
def phone(server, browser, music):
    yield from streaming(server, browser, music)


@pytest.fixture
def each_phone(server, each_browser, music):
    yield from streaming(server, each_browser, music)


def play(phone, uri, title):
    phone.open(phone.album_link(uri))
    phone.browser.tap(title)
    phone.expect_sound(title)


def test_the_next_song_plays_through_a_dropout_and_the_one_after_it_starts_when_that_is_over(each_phone):
    phone = each_phone
    play(phone, TIDES[0], "Wave 1")
    fetched = "return performance.getEntriesByType('resource').some(({ name }) => /audio.*2.flac/.test(name))"
    wait_until(lambda: phone.browser.script(fetched), "the next song to be fetched")
    phone.link.state = "down"
    phone.skip_to_end()
    phone.expect_sound("Wave 2", source="blob:")
    phone.skip_to_end()
    phone.browser.expect_element(".stalled")
    phone.link.restore()
    phone.expect_sound("Wave 3", source="audio?")
    phone.browser.expect_none(".stalled")


def test_a_song_that_breaks_off_goes_on_from_there(phone):
    size = phone.add_long_song("Noise/1.flac", album="Noise", title="Hiss")
    phone.install()
    phone.go(phone.album_link("Noise/1.flac"))
    phone.browser.expect("Hiss")
    phone.link.cut_after(size // 10)
    phone.browser.tap("Hiss")
    wait_until(lambda: phone.link.state == "down" and phone.audio("currentTime") > 2, "the link to fail")
    phone.browser.expect_element(".stalled")
    reached = phone.audio("currentTime")
    phone.browser.script(
        """const audio = document.querySelector("audio");
        audio.addEventListener("playing", () => (window.resumedAt = audio.currentTime), { once: true })"""
    )
    phone.link.restore()
    phone.expect_sound("Hiss", past=reached + 3, source="audio?")
    assert phone.browser.script("return resumedAt") >= reached - 0.5 and "format" not in phone.audio("currentSrc")


def test_a_song_that_cannot_begin_gives_way_to_a_downloaded_one(phone):
    phone.mpd("playlistadd", "Last", TIDES[2])
    phone.install()
    phone.download("#/library/playlist?name=Last")
    play(phone, TIDES[0], "Wave 1")
    phone.browser.tap("Pause", "Open the player", "Next")
    phone.link.state = "down"
    phone.open("#/player")
    phone.browser.tap("Play")
    phone.expect_sound("Wave 3", source="blob:")


def test_an_audiobook_comes_as_it_is_and_mobile_data_carries_less(phone):
    book = write_song(phone.server.music / "Book/book.m4a", seconds=30, rate=22050, album="Book", title="Chapter")
    book.rename(book.with_suffix(".m4b"))
    size = phone.add_long_song("Noise/1.flac", album="Noise", title="Hiss")
    play(phone, "Book/book.m4b", "Chapter")
    assert phone.audio("currentSrc").endswith("audio?uri=Book%2Fbook.m4b")

    phone.browser.script("Object.defineProperty(navigator, 'connection', { value: { type: 'cellular' } })")
    before = phone.link.delivered
    phone.go(phone.album_link("Noise/1.flac"))
    phone.browser.tap("Hiss")
    phone.expect_sound("Hiss", source="kilobits=128")
    phone.skip_to_end()
    wait_until(lambda: not phone.audio("currentSrc") or phone.audio("paused"), "the song's end")
    assert phone.link.delivered - before < size / 4


def test_a_station_plays_on_the_device_and_is_joined_again_when_it_ends(each_phone):
    phone = each_phone
    sound = write_song(phone.server.home / "live.ogg", seconds=4).read_bytes()
    with closing(WebServer()) as stations:
        phone.mpd("stationadd", "Harbour", stations.add("/live", answer(200, sound, {"Content-Type": "audio/ogg"})))
        phone.open("#/radio")
        phone.browser.tap("Harbour")
        phone.expect_sound("Harbour", source="radio?")
        wait_until(lambda: phone.link.requests.count(b"GET /radio?") > 1, "another request")
        # The page would go on asking for a station that is gone.
        phone.browser.driver.get("about:blank")
    assert phone.mpd.queue() == [] and phone.mpd("history") == []


def test_songs_that_run_into_each_other_are_joined_to_the_sample(phone):
    browser, rate = phone.browser, 8000
    whole = write_counting_song(phone.server.home / "whole.flac", seconds=16, rate=rate)
    join = 12 * rate + 1234
    (phone.server.music / "Live").mkdir()
    for number, part in enumerate([f"end_sample={join}", f"start_sample={join}"], 1):
        tags = ["-metadata", "album=Live", "-metadata", f"title=Part {number}"]
        ffmpeg("-i", whole, "-af", f"atrim={part}", *tags, phone.server.music / f"Live/{number}.flac")
    phone.scan()
    # The recorder is a script that the page's policy would refuse.
    browser.driver.execute_cdp_cmd("Page.setBypassCSP", {"enabled": True})
    try:
        phone.open(phone.album_link("Live/1.flac"))
        browser.script(RECORDER)
        browser.tap("Part 1")
        phone.expect_sound("Part 2", past=1)
        heard = browser.script("return heard")
    finally:
        browser.driver.execute_cdp_cmd("Page.setBypassCSP", {"enabled": False})
    [unbroken] = runs([number for number in array.array("i", heard) if number])
    assert join - 1000 in unbroken and join + 1000 in unbroken and phone.audio("volume") == 0
    browser.tap("Pause")
    assert phone.audio("volume") == 1


def test_loudness_is_evened_out_by_the_albums_gain_and_under_shuffle_by_the_songs(phone):
    gains = {"replaygain_track_gain": "-12 dB", "replaygain_album_gain": "-6 dB"}
    write_song(
        phone.server.music / "Loud/1.flac", seconds=60, rate=8000, silent=False, album="Loud", title="Shout", **gains
    )
    phone.scan()
    play(phone, "Loud/1.flac", "Shout")
    assert phone.audio("volume") == 1
    phone.go("#/downloads")
    phone.browser.tap("Even out loudness")
    wait_until(lambda: phone.audio("volume") == pytest.approx(0.5, abs=0.01), "the album's gain")
    phone.go(phone.album_link("Loud/1.flac"))
    phone.browser.tap("Shuffle")
    wait_until(lambda: phone.audio("volume") == pytest.approx(0.25, abs=0.01), "the song's gain")
