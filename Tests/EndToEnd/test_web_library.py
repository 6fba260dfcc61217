"""Home, the ways into the library, hearts and stars, and selecting songs on the page."""

import shutil

import pytest
from harness.browser import DESKTOP
from harness.collection import write_tagged, write_tracks
from harness.showcase import ALBUMS, BOOK, MOVEMENTS
from harness.waiting import wait_until
from mutagen.flac import FLAC
from selenium.webdriver import ActionChains, Keys

MARKUP = """<img src=x> "q' \\ ?a=b&c#%41"""


@pytest.fixture
def visit(browser, web_port):
    return lambda route="": browser.open(web_port, route)


@pytest.fixture
def serve(server, web_port):
    """Starts the server on whatever the test has put into its music folder."""
    return lambda *settings: server.start(server.configure(f'web_port "{web_port}"', *settings))


def shelves(browser):
    code = """return [...document.querySelectorAll(".shelf")].map((shelf) =>
        [shelf.querySelector("h2").textContent, [...shelf.querySelectorAll(".title")].map((t) => t.textContent)])"""
    return dict(browser.script(code))


def songs_of(client, album):
    reply = client("find", "album", album)
    return reply.values("file"), reply.values("Title")


def expect_opinion(client, kind, key, **expected):
    wait_until(lambda: expected.items() <= dict(client("opinions", kind, key)).items(), f"{expected} for {key}")


def scrolled(browser):
    return browser.script("return document.querySelector('main.scroller').scrollTop")


def test_home_offers_what_was_heard_loved_and_forgotten(browser, showcase, visit):
    visit()
    browser.expect("Not heard for a year")
    found = shelves(browser)
    assert browser.route == "#/home"
    assert found["Continue listening"] == ["The Lighthouse Keeper"]
    assert found["Recently played"][:2] == ["Salt and Static", "Night Ferry"]
    assert set(found["Favourites"]) == {"Favourite songs", *(album for _, album, _, _ in ALBUMS[::4])}
    assert "Signal Fires" in found["Not heard for a year"] and "Night Ferry" not in found["Not heard for a year"]
    assert len(found["Recently added"]) == 16

    browser.tap("The Lighthouse Keeper")
    wait_until(lambda: showcase.queue() == [BOOK] and float(showcase.status()["elapsed"]) >= 1300, "the book to go on")
    mix = dict(reversed(showcase("mixes")))
    browser.tap(mix["title"])
    browser.expect_texts(".hero h1", mix["title"])
    browser.tap("Play")
    wait_until(lambda: showcase.queue() == showcase("listplaylist", mix["playlist"]).values("file"), "the mix")
    browser.tap("Back", "Recently played")
    browser.expect_texts(".bar h1", "Recently played")
    wait_until(lambda: "Salt and Static" in browser.texts(".windowed .title"), "the whole shelf")


def test_home_shows_a_guest_the_music_without_the_scripts_of_other_screens(server, browser, serve, visit):
    write_tracks(server.music, ["Dawn"], album="Tides")
    serve('default_permissions "read"')
    browser.driver.execute_cdp_cmd("Network.enable", {})
    later = ["*/players/*", "*/menus.js", "*/dialogs.js", "*/windowed-list.js", "*/rows.css", "*/events?*"]
    browser.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": later})
    try:
        visit()
        wait_until(lambda: shelves(browser).get("Recently added") == ["Tides"], "the album")
        assert browser.count("dialog") == 0
        browser.driver.get("about:blank")
    finally:
        browser.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
    assert browser.errors_besides_lost_connections() == []


def test_genres_years_composers_and_folders_lead_to_their_music(browser, showcase, visit):
    visit("#/library/genres")
    browser.tap("Folk")
    browser.expect_titles("main", "Vinterväg", "The Long Field")
    browser.tap("Play")
    folk = songs_of(showcase, "Vinterväg")[0] + songs_of(showcase, "The Long Field")[0]
    wait_until(lambda: sorted(showcase.queue()) == folk, "the genre's songs")

    browser.tap("Back", "Years", "1960s")
    browser.expect_titles("main", "Blue Hour at the Alcazar", "Sideways", "Sunday Best")
    browser.tap("Back", "1964")
    browser.expect_titles("main", "Sideways")

    browser.tap("Back", "Composers", "Johann Sebastian Bach", "Bach: Goldberg Variations")
    browser.expect_titles(".tracks", *MOVEMENTS, "I. Allegro", "II. Andante", "III. Presto")
    assert [work.partition(",")[0] for work in browser.texts(".work")] == ["Goldberg Variations", "Italian Concerto"]

    uris, titles = songs_of(showcase, "Undertow")
    browser.tap("Library", "Folders")
    browser.expect("Audiobooks")
    browser.script("document.querySelector('main').scrollTop = 1e6")
    browser.tap("Sable", "Undertow", titles[2])
    wait_until(lambda: showcase.queue() == uris, "the folder's songs")
    showcase.wait_for_status(state="play", song="2")


def test_an_artist_has_top_songs_albums_and_appearances(browser, showcase, visit):
    uris, titles = songs_of(showcase, "Weather Systems for Small Rooms")
    for day in range(1, 10):
        showcase("listened", uris[5], 1_700_000_000 + 86400 * day, 180)
    visit("#/library/artists")
    browser.tap("Low Pass Choir")
    browser.expect_titles("[aria-label=Albums]", "Weather Systems for Small Rooms", "Salt and Static", "Night Ferry")
    assert titles[5] in browser.texts(".top-songs .title")[:3]
    browser.script("document.querySelector('main').scrollTop = 1e6")
    browser.expect_titles("[aria-label='Appears on']", "Soft Focus")
    browser.tap("Top songs")
    browser.expect_element(".row[aria-setsize='25']")


def test_hearts_and_stars_are_set_in_rows_and_menus_and_follow_other_clients(browser, showcase, visit):
    uris, titles = songs_of(showcase, "Night Ferry")
    album = showcase("trackinfo", uris[0]).values("albumid")[0]
    browser.resize(DESKTOP)
    visit(f"#/library/album?id={album}")
    browser.tap(f"Favourite {titles[0]}", f"Rating of {titles[0]}", "Favourite album")
    expect_opinion(showcase, "song", uris[0], loved="1", stars="3")
    expect_opinion(showcase, "album", album, loved="1")
    browser.use(f"Rating of {titles[0]}", lambda stars: stars.send_keys(Keys.ARROW_RIGHT))
    expect_opinion(showcase, "song", uris[0], stars="4")
    browser.tap(f"More for {titles[2]}", "Rating")
    expect_opinion(showcase, "song", uris[2], stars="3")
    browser.tap("Rating")
    wait_until(lambda: dict(showcase("opinions", "song", uris[2])).get("stars", "0") == "0", "the stars to go")

    showcase.run_list(f'love song "{uris[0]}" 0', f'love song "{uris[4]}" 1', f'rate song "{uris[5]}" 2')
    browser.expect_titles(".tracks .loved", titles[4])
    browser.expect_titles(".tracks [data-stars='2']", titles[5])


def test_a_songs_details_give_its_format_path_and_plays(browser, showcase, visit):
    uris, titles = songs_of(showcase, "Salt and Static")
    visit("#/player")
    browser.tap(f"More for {titles[1]}", "Details")
    browser.expect("Last played")
    facts = dict(zip(browser.texts("dt"), browser.texts("dd"), strict=True))
    expected = {"Format": "FLAC · 8 kHz · 16 bit · mono", "Path": uris[1], "Plays": "1", "Genre": "Electronic"}
    assert expected.items() <= facts.items()


def test_several_songs_are_selected_queued_and_removed(server, browser, serve, visit):
    titles = ["One", "Two", "Three", "Four", "Five"]
    write_tracks(server.music, titles, album="Numbers")
    one, two, three, four, five = uris = [f"{title}.flac" for title in titles]
    client = serve()
    client.run_list(*(f"playlistadd Mix {uri}" for uri in uris), f"add {five}")
    visit("#/library/playlist?name=Mix")
    browser.tap("More for Four", "Select", "Two", "One", "One")
    browser.expect("2 selected")
    browser.tap("More for the selection", "Play next")
    wait_until(lambda: client.queue() == [two, four, five], "the two songs in their order")
    browser.expect_none(".selection")

    def click_with(key):
        return lambda row: ActionChains(browser.driver).key_down(key).click(row).key_up(key).perform()

    browser.use("Two", click_with(Keys.CONTROL))
    browser.use("Four", click_with(Keys.SHIFT))
    browser.expect("3 selected")
    browser.tap("More for the selection", "Remove from playlist")
    browser.expect_titles("main", "One", "Five")

    browser.tap("More for One", "Select", "Select all")
    browser.expect("2 selected")
    browser.tap("More for the selection", "Favourite")
    expect_opinion(client, "song", five, loved="1")
    assert client("opinions", "song", one, two, three).values("item") == [one]


FLICK = """const scroller = document.querySelector("main.scroller");
    let frames = 10;
    requestAnimationFrame(function step() {
        scroller.scrollTop += 1000;
        if (--frames > 0) requestAnimationFrame(step);
    });"""


def test_the_rows_at_which_a_flick_ends_get_their_pictures(server, browser, serve, visit):
    for number in range(200):
        write_tagged(server.music / f"{number}/song.flac", artist=f"Artist {number:03}", album=f"Album {number}")
    serve()
    visit("#/library/artists")
    browser.expect("Artist 000")
    browser.script(FLICK)
    wait_until(lambda: scrolled(browser) >= 10_000, "the end of the flick")
    wait_until(lambda: browser.count("main .row") > 0 == browser.count("main .row img:not([src])"), "every request")


def test_a_long_list_has_an_index_keeps_its_search_in_reach_and_goes_to_the_top(server, browser, serve, visit):
    for letter in "ABMXZ":
        for number in range(60):
            name = f"{letter}rtist {number:02}"
            write_tagged(server.music / name / "song.flac", artist=name, album=name)
    serve()
    visit("#/library/artists")

    def first_in_view():
        code = """const { bottom } = document.querySelector(".top").getBoundingClientRect();
            return document.elementFromPoint(150, bottom + 20).closest(".row")?.querySelector(".title").textContent"""
        return browser.script(code)

    browser.tap("Index")
    wait_until(lambda: first_in_view() == "Mrtist 00", "the middle letter")
    browser.press("x")
    wait_until(lambda: first_in_view() == "Xrtist 00", "the letter that was typed")
    assert browser.count("main .row") < 40
    for selector in (".search", ".tabs"):
        assert browser.script("return document.querySelector(arguments[0]).getBoundingClientRect().top", selector) >= 0

    place = scrolled(browser)
    browser.script("document.elementFromPoint(150, 300).closest('a').click()")
    browser.tap("Back")
    wait_until(lambda: browser.route == "#/library/artists" and scrolled(browser) == place, "the same place")
    browser.tap("Library")
    wait_until(lambda: scrolled(browser) == 0, "the top")


def test_a_list_taller_than_browsers_allow_reaches_each_letter_and_its_end(browser, serve, visit):
    serve()
    visit("#/library/artists")
    browser.expect("No artists yet")
    browser.driver.execute_async_script(
        """const script = document.querySelector("script[type=module]").src;
        import(new URL("parts/windowed-list.js", script)).then(async ({ windowedList }) => {
            const list = await windowedList({
                label: "Numbers",
                changes: [],
                signal: new AbortController().signal,
                letters: async () => [{ letter: "A", position: 0 }, { letter: "B", position: 654321 }],
                load: async (start, end) =>
                    ({ total: 1e6, items: Array.from({ length: end - start }, (_, index) => start + index) }),
                render: (number) => Object.assign(document.createElement("p"), { textContent: number }),
            });
            document.querySelector("main").replaceChildren(list);
            arguments[0]();
        });"""
    )

    def row_at(height):
        return browser.script("return document.elementFromPoint(100, arguments[0]).textContent", height)

    browser.use("Index", lambda index: index.send_keys("b"))
    wait_until(lambda: row_at(130) == "654321", "the letter's first row")
    browser.script("document.querySelector('main').scrollTop = 1e9")
    bottom = browser.script("return document.querySelector('main').clientHeight")
    wait_until(lambda: row_at(bottom - 30) == "999999", "the last row")


def test_an_open_album_survives_new_tags(server, browser, serve, visit):
    write_tracks(server.music / "Shore/Tides", ["Dawn", "Noon"], album="Tides", artist="Shore")
    write_tracks(server.music / "Shore/Tides", ["Dusk"], 3, album="Tieds", artist="Shore")
    client = serve()

    def retag(album, *titles):
        for title in titles:
            song = FLAC(server.music / f"Shore/Tides/{title}.flac")
            song["album"] = album
            song.save()
        client("rescan")

    stray = client("trackinfo", "Shore/Tides/Dusk.flac").values("albumid")[0]
    visit(f"#/library/album?id={stray}")
    browser.expect_titles(".tracks", "Dusk")
    retag("Tides", "Dusk")
    browser.expect_titles(".tracks", "Dawn", "Noon", "Dusk")
    retag("Currents", "Dawn", "Noon", "Dusk")
    browser.expect_texts(".hero h1", "Currents")
    client.wait_for_scan()
    browser.driver.refresh()
    browser.expect_titles(".tracks", "Dawn", "Noon", "Dusk")

    shutil.rmtree(server.music / "Shore")
    write_tracks(server.music / "Other", ["Else"], album="Other", date="1999", artist="Nobody")
    client("update")
    browser.expect("This album is not in the library")


def test_back_closes_a_sheet_first_and_a_closed_sheet_costs_no_step(server, each_browser, serve, web_port):
    browser = each_browser
    write_tracks(server.music, ["Dawn"], album="Tides", artist="Shore")
    serve()
    browser.open(web_port, "#/library/albums")
    browser.tap("Tides", "More for Dawn")
    browser.expect("Start radio")
    album = browser.route
    browser.driver.back()
    browser.expect_none("dialog")
    assert browser.route == album and browser.texts(".hero h1") == ["Tides"]

    browser.tap("More for Dawn", "Select", "More for the selection")
    browser.expect("Add to queue")
    browser.driver.back()
    browser.expect_none("dialog")
    assert browser.count(".selection") == 1
    browser.driver.back()
    browser.expect_none(".selection")
    assert browser.route == album

    browser.tap("More for Dawn", "Go to artist")
    browser.expect_texts(".hero h1", "Shore")
    browser.driver.back()
    browser.expect_texts(".hero h1", "Tides")
    browser.driver.back()
    browser.expect_texts("main h1", "Albums")


def test_markup_stays_text_in_genres_composers_folders_and_details(server, browser, serve, visit):
    tags = dict.fromkeys(["title", "artist", "album", "genre", "composer", "comment"], MARKUP)
    write_tagged(server.music / MARKUP / "song.flac", **tags)
    serve()
    for section in ("genres", "composers", "folders"):
        visit(f"#/library/{section}")
        browser.expect_texts("main h1", section.title())
        browser.tap(MARKUP)
        browser.expect_texts("main h1", MARKUP)
        wait_until(lambda: MARKUP in browser.texts("main .title"), "the song or its album")
        assert browser.count("img[src=x]") == 0
    browser.script("document.querySelector('.row .more').click()")
    browser.tap("Details")
    wait_until(lambda: browser.texts("dd").count(MARKUP) >= 2, "the tags")
    assert browser.count("img[src=x]") == 0


def test_sync_shows_the_music_folder(server, browser, serve, visit):
    write_tracks(server.music, ["Dawn", "Dusk"])
    serve()
    visit("#owner=" + (server.home / ".local/share/rondo/owner-password").read_text().strip())
    browser.tap("Add music")
    browser.expect_texts(".music-folder :is(.detail, .state)", str(server.music), "Online2 songs")
    write_tracks(server.music, ["Noon"])
    browser.tap("Look for changes in the music folder")
    browser.expect("3 songs")
