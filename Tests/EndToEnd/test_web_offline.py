"""Downloads, and the page without its server."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness.page_client import PageClient
from harness.phone import TIDES, Phone, write_music
from harness.waiting import wait_until
from selenium.webdriver import Keys


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone")
    write_music(folder)
    return folder


def installed(server, browser, music):
    with ExitStack() as resources:
        phone = Phone(server, browser, music, resources)
        phone.install()
        yield phone
        browser.driver.get("about:blank")
        phone.forgive_network_errors()


@pytest.fixture
def phone(server, browser, music):
    yield from installed(server, browser, music)


@pytest.fixture
def each_phone(server, each_browser, music):
    yield from installed(server, each_browser, music)


def test_with_the_server_killed_the_page_opens_browses_searches_and_plays(each_phone):
    phone, browser = each_phone, each_phone.browser
    phone.mpd("playlistadd", "Stones", "Bo/Rocks/2.wv")
    phone.download(phone.album_link(TIDES[0]))
    phone.download("#/library/playlist?name=Stones")
    phone.kill_server()

    phone.open("#/library/albums")
    browser.expect("Your downloads are shown")
    browser.expect_titles(".card", "Tides", "Rocks")
    wait_until(lambda: browser.script("return document.querySelector('.card img')?.naturalWidth") == 400, "the cover")
    for link, titles in {
        "#/library/songs": ["Basalt", "Wave 1", "Wave 2", "Wave 3"],
        "#/library/artists": ["Änn", "Bo"],
        "#/library/playlist?name=Stones": ["Basalt"],
    }.items():
        phone.go(link)
        browser.expect_titles("main .row", *titles)
    browser.tap("Basalt")
    phone.expect_sound("Basalt", source="blob:")

    phone.go("#/library/songs")
    browser.type("Search your music", "ANN wave1")
    browser.expect_none(".row [aria-label='More for Wave 2']")
    browser.tap("Wave 1")
    phone.expect_sound("Wave 1", source="blob:")
    browser.tap("Open the player", "Lyrics")
    browser.expect("<b>First</b> line")
    browser.tap("Second line")
    phone.expect_sound("Wave 1", past=20)


def test_every_screen_of_the_library_opens_offline(phone):
    browser = phone.browser
    artist = f"#/library/artist?id={dict(phone.mpd('trackinfo', TIDES[0]))['artistid']}"
    album = phone.album_link(TIDES[0])
    phone.download(artist)
    phone.kill_server()
    screens = {"#/home": "Tides", artist: "Wave 1", album: "Wave 3", "#/library/genres": "Folk"}
    for link, text in (screens | {"#/library/folders": "Ann", "#/downloads": "3 songs"}).items():
        phone.open(link)
        browser.expect(text)
    for name in ("playlists", "composers", "years"):
        phone.open(f"#/library/{name}")
        browser.expect_element("main .notice")
        assert "did not load" not in browser.texts("main")[0]


def test_what_was_played_loved_and_rated_offline_arrives_once_even_if_the_song_has_moved(phone):
    browser = phone.browser
    album = phone.album_link(TIDES[0])
    phone.download(album)
    phone.kill_server()
    phone.open(album)
    browser.tap("Wave 1")
    phone.expect_sound("Wave 1")
    browser.script("document.querySelector('audio').playbackRate = 8")
    phone.expect_sound("Wave 2", past=0)
    browser.tap("Pause", "More for Wave 1")
    browser.use("Rating", lambda stars: stars.send_keys(Keys.END, Keys.LEFT))
    phone.open(album)
    browser.tap("More for Wave 1", "Favourite")
    wait_until(lambda: '"love"' in browser.script("return localStorage.reports"), "the heart to be noted")
    waiting = browser.script("return localStorage.reports")
    phone.link.state = "down"

    (phone.server.music / "Ann").rename(phone.server.music / "Moved")
    phone.start_server()
    phone.scan()
    phone.link.restore()
    for _ in range(2):
        wait_until(lambda: browser.script("return localStorage.reports") == "[]", "the reports to be sent")
        opinion = dict(phone.mpd("opinions", "song", "Moved/Tides/1.flac"))
        assert (opinion["plays"], opinion["loved"], opinion["stars"]) == ("1", "1", "4")
        # As when the replies have been lost.
        browser.script("localStorage.reports = arguments[0]", waiting)
        phone.open(album)
    assert b"audio?" not in phone.link.requests.split(b"listened")[-1]


def test_in_a_tunnel_where_nothing_answers_the_downloads_do(phone):
    phone.download(phone.album_link(TIDES[0]))
    phone.link.state = "tunnel"
    phone.open("#/library/songs")
    phone.browser.expect_titles("main .row", "Wave 1", "Wave 2", "Wave 3")
    phone.browser.tap("Wave 2")
    phone.expect_sound("Wave 2", source="blob:")
    phone.link.restore()
    phone.browser.expect("Granite")
    assert not phone.audio("paused") and phone.mpd.status()["state"] == "stop"


def test_a_downloaded_playlist_follows_its_songs_and_its_name_and_outlives_itself(phone):
    mpd, browser = phone.mpd, phone.browser
    mpd("playlistadd", "Trip", TIDES[0])
    phone.download("#/library/playlist?name=Trip")
    one = phone.stored_bytes()
    phone.go("#/downloads")
    mpd.run_list(f"playlistadd Trip {TIDES[1]}", "playlistadd Trip Bo/Rocks/1.flac", "playlistdelete Trip 0")
    browser.expect("Playlist · 2 songs")
    wait_until(lambda: phone.stored_bytes() == pytest.approx(2 * one, rel=0.1), "the first song to go")
    mpd("rename", "Trip", "Journey")
    browser.expect_titles(".downloads", "Journey")
    mpd("rm", "Journey")
    browser.expect("No longer on the server")
    phone.kill_server()
    phone.open("#/library/playlist?name=Journey")
    browser.expect_titles("main .row", "Wave 2", "Granite")
    phone.go("#/downloads")
    browser.tap("Remove Journey", "Remove")
    browser.expect("Nothing downloaded yet")
    wait_until(lambda: phone.stored_bytes() + phone.stored_bytes("covers") == 0, "the space to be freed")


def test_a_song_that_the_server_loses_stays_on_the_device(phone):
    album = phone.album_link(TIDES[0])
    phone.download(album)
    phone.go("#/downloads")
    (phone.server.music / TIDES[1]).unlink()
    phone.scan()
    phone.browser.expect("1 song no longer on the server")
    phone.kill_server()
    phone.open(album)
    phone.browser.tap("Wave 2")
    phone.expect_sound("Wave 2", source="blob:")


def test_what_a_login_has_left_unsent_waits_for_that_users_return(phone):
    browser = phone.browser

    def log_in(password):
        browser.type("Password", password)
        browser.tap("Log in")
        browser.expect_none("dialog")

    album = phone.album_link(TIDES[0])
    browser.tap("Log in")
    log_in(dict(phone.mpd("useradd", "anna"))["password"])
    browser.expect_element("[aria-label='Logged in as anna']")
    phone.download(album)
    phone.link.state = "down"
    browser.expect("The server is away")
    browser.tap("More for Wave 1", "Favourite")
    wait_until(lambda: '"love"' in browser.script("return localStorage.reports ?? ''"), "the heart to be noted")
    browser.press(Keys.ESCAPE)
    phone.mpd("userrevoke", "anna", "first")
    password = dict(phone.mpd("userpassword", "anna", "second"))["password"]
    phone.link.restore()
    log_in(password)
    anna = PageClient(phone.web_port)
    anna.log_in(password)
    wait_until(lambda: anna("opinions", "song", TIDES[0]).values("loved") == ["1"], "the heart to arrive")
    assert phone.mpd("opinions", "song", TIDES[0]) == []


def test_a_download_goes_on_where_it_broke_off_and_the_quality_sets_its_size(phone):
    browser = phone.browser
    size = phone.add_long_song("Noise/1.flac", album="Noise", title="Hiss")
    link = phone.album_link("Noise/1.flac")
    phone.go("#/downloads")
    browser.choose("New downloads", "Original")
    phone.go(link)
    # A browser drops what it has not handed on when a connection breaks, so the link hangs before it breaks.
    phone.link.cut_after(size * 3 // 4, state="tunnel")
    browser.tap("Download")
    wait_until(lambda: phone.link.state == "tunnel" and phone.stored_bytes() > size / 2, "half of the song")
    browser.expect_element("[aria-label='Downloading: 0 of 1 song']")
    phone.link.state = "down"
    phone.open("#/downloads")
    browser.expect("0 of 1 song, waiting for the server")
    phone.go(link)
    before, kept = phone.link.delivered, phone.stored_bytes()
    phone.link.restore()
    browser.expect_element("[aria-label=Downloaded]")
    assert phone.stored_bytes() == size and phone.link.delivered - before < size - kept / 2

    phone.go("#/downloads")
    browser.tap("Remove all", "Remove")
    browser.choose("New downloads", "Data saver")
    phone.download(link)
    assert phone.stored_bytes() == pytest.approx(70 * 80_000 / 8, rel=0.2)


def test_a_full_disk_is_explained_and_the_download_goes_on_once_there_is_room(phone):
    browser = phone.browser
    size = phone.add_long_song("Noise/1.flac", album="Noise")
    origin = {"origin": f"http://127.0.0.1:{phone.link.port}"}
    browser.driver.execute_cdp_cmd("Storage.overrideQuotaForOrigin", origin | {"quotaSize": size // 2})
    try:
        phone.go("#/downloads")
        browser.choose("New downloads", "Original")
        phone.go(phone.album_link("Noise/1.flac"))
        browser.tap("Download")
        browser.expect("no room for more")
        phone.go("#/downloads")
        browser.expect_element(".download-problem p")
    finally:
        browser.driver.execute_cdp_cmd("Storage.overrideQuotaForOrigin", origin)
    browser.tap("Try again")
    browser.expect("Album · 1 song")
    assert phone.stored_bytes() == size


def test_a_new_server_brings_a_new_page_once_the_music_pauses_and_keeps_the_downloads(phone):
    browser, server = phone.browser, phone.server
    album = phone.album_link(TIDES[0])
    phone.download(album)
    kept = phone.stored_bytes()
    phone.kill_server()
    browser.expect("The server is away")
    browser.tap("Wave 1")
    phone.expect_sound("Wave 1")

    newer = server.home / "newer"
    newer.write_bytes(Path(server.program).read_bytes().replace(b"Nothing downloaded yet", b"Nothing downloaded YET"))
    newer.chmod(0o700)
    server.program = os.fspath(newer)
    script = "return document.querySelector('script')?.src"
    old = browser.script(script)
    phone.start_server()
    waiting = "navigator.serviceWorker.getRegistration().then(({ waiting }) => arguments[0](waiting !== null))"
    wait_until(lambda: browser.driver.execute_async_script(waiting), "the new worker")
    assert browser.script(script) == old and not phone.audio("paused")
    browser.tap("Pause")
    wait_until(lambda: browser.script(script) not in (None, old), "the new page")
    phone.kill_server()
    phone.open(album)
    browser.tap("Wave 3")
    phone.expect_sound("Wave 3", source="blob:")
    assert phone.stored_bytes() == kept


def test_a_return_visit_fetches_no_file_of_the_page(phone):
    phone.link.requests = b""
    phone.open("#/library/albums")
    phone.browser.expect("Tides")
    paths = {line.split()[1].split(b"?")[0] for line in phone.link.requests.splitlines() if line.endswith(b" HTTP/1.1")}
    assert paths <= {b"/commands", b"/events", b"/cover", b"/worker.js"}


def test_a_user_logs_in_with_no_password_left_behind_and_logging_out_removes_the_downloads(phone):
    browser = phone.browser
    password = dict(phone.mpd("useradd", "anna"))["password"]
    browser.tap("Log in")
    browser.type("Password", password)
    browser.tap("Log in")
    browser.expect_element("[aria-label='Logged in as anna']")
    assert [cookie["httpOnly"] for cookie in browser.driver.get_cookies()] == [True]
    assert password not in browser.script("return document.cookie + JSON.stringify([localStorage, sessionStorage])")
    phone.download(phone.album_link(TIDES[0]))
    phone.open()
    browser.tap("Logged in as anna", "Log out", "Log out")
    browser.expect_element("[aria-label='Log in']")
    assert (phone.stored_bytes(), phone.stored_bytes("covers"), browser.driver.get_cookies()) == (0, 0, [])


def test_the_password_that_an_earlier_page_has_stored_becomes_a_login(phone):
    password = (phone.server.home / ".local/share/rondo/owner-password").read_text().strip()
    phone.browser.script("localStorage.password = JSON.stringify(arguments[0])", password)
    phone.open()
    phone.browser.expect_element("[aria-label='Logged in as owner']")
    wait_until(
        lambda: password not in phone.browser.script("return JSON.stringify(localStorage)"), "the password to go"
    )
