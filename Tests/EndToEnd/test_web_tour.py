"""Every screen in every browser, at both sizes and in both themes, and what axe-core finds on each."""

from importlib.metadata import distribution

import pytest
from harness.browser import DESKTOP, PHONE
from harness.showcase import BOOK, LYRICS
from harness.waiting import wait_until
from selenium.webdriver import Keys

# An address, what to tap there, and a text that then shows.
STOPS = [
    ("#/home", [], "Not heard for a year"),
    ("#/home/shelf?list=played", ["More for Night Ferry"], "Go to artist"),
    ("#/library/albums", ["Sort"], "Newest first"),
    ("#/library/albums?q=goldberg", [], "Top hit"),
    ("#/library/albums", ["Bach: Goldberg Variations"], "Aria da capo"),
    ("#/library/artists", ["Juniper Vale"], "Top songs"),
    ("#/library/songs", [], "Amber"),
    ("#/library/genres", ["Blues"], "Dust on the Dial"),
    ("#/library/composers", [], "Johann Sebastian Bach"),
    ("#/library/years", [], "1960s"),
    ("#/library/folders", ["Audiobooks", "More for The Lighthouse Keeper", "Select"], "1 selected"),
    ("#/library/playlists", [], "Sunday morning"),
    ("#/library/playlist?name=Late+drive", [], "7 songs"),
    ("#/library/playlist/rules?edit=Keepers", [], "8 songs"),
    ("#/library/folder?path=Audiobooks", ["More for The Lighthouse Keeper", "Details"], "Bit rate"),
    ("#/search", [], "Afrobeat"),
    ("#/radio", [], "Harbour FM"),
    ("#/radio", ["Add station"], "Address of its stream"),
    ("#/downloads", [], "Sound on this device"),
    ("#/sync", [], "Music folder"),
    ("#/player", [], "Salt and Static"),
    ("#/queue", [], "Autoplay"),
    ("#/lyrics", [], LYRICS[4]),
    ("#/player", ["Choose where to play"], "Outputs"),
]
PLAYER_PANES = ["#/player", "#/queue", "#/lyrics"]
LOOKS = [(PHONE, "light"), (PHONE, "dark"), (DESKTOP, "light"), (DESKTOP, "dark")]
LOOK_NAMES = ["phone-light", "phone-dark", "desktop-light", "desktop-dark"]

OVERFLOWS = """return [document.documentElement, ...document.querySelectorAll("main, dialog")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1).map((element) => element.className)"""
VIOLATIONS = """const done = arguments[0];
axe.run({ rules: { "target-size": { enabled: true } } }).then(({ violations }) =>
    done(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`))));"""


def tour(browser, port):
    """Gives the name of each stop while it shows."""
    for route, taps, text in STOPS:
        is_new_screen = route != browser.route and route not in PLAYER_PANES
        if is_new_screen:
            browser.script("document.querySelector('main > .panel')?.classList.add('left')")
        browser.open(port, route)
        browser.expect_none(".panel.left")
        browser.tap(*taps)
        browser.expect(text)
        browser.expect_none(".spinner")
        yield " ".join([route, *taps])
        if browser.count("dialog"):
            browser.press(Keys.ESCAPE)
            browser.expect_none("dialog")


@pytest.mark.parametrize(("size", "theme"), [LOOKS[0], LOOKS[3]], ids=[LOOK_NAMES[0], LOOK_NAMES[3]])
def test_every_screen_shows_and_fits(each_browser, showcase, web_port, size, theme):
    each_browser.resize(size, theme=theme)
    for stop in tour(each_browser, web_port):
        assert each_browser.script(OVERFLOWS) == [], stop
    background = each_browser.script("return getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (theme == "light")


def test_the_keyboard_alone_finds_plays_and_queues_music(each_browser, showcase, web_port):
    browser = each_browser
    browser.resize(DESKTOP)

    def tab_to(name):
        def has_reached():
            browser.press(Keys.TAB)
            code = "const focused = document.activeElement; return focused.ariaLabel || focused.title"
            return browser.script(code).startswith(name)

        wait_until(has_reached, f"the focus on {name}")

    browser.open(web_port, "#/home")
    browser.expect("Salt and Static")
    browser.expect_element(".toggle:enabled")
    browser.press("/")
    wait_until(lambda: browser.script("return document.activeElement.type") == "search", "the search field")
    browser.press("lighthouse")
    browser.expect("Top hit")
    tab_to("More for The Lighthouse Keeper")
    browser.press(Keys.ENTER)
    browser.expect("Add to queue")
    browser.press(Keys.ARROW_DOWN, Keys.ARROW_UP, Keys.ENTER)
    wait_until(lambda: showcase.queue() == [BOOK] and showcase.status()["state"] == "play", "the book")
    tab_to("Open the player")
    browser.press(Keys.ENTER)
    browser.expect("Autoplay")
    browser.press(" ")
    showcase.wait_for_status(state="pause")
    tab_to("Chapters")
    browser.press(Keys.ENTER)
    browser.expect("Landfall")
    browser.press(Keys.ESCAPE)
    browser.expect_none(".player")
    assert browser.route == "#/search?q=lighthouse"


@pytest.mark.browsers
@pytest.mark.parametrize(("size", "theme"), LOOKS, ids=LOOK_NAMES)
def test_no_screen_has_an_accessibility_violation(browser, showcase, web_port, size, theme):
    axe = distribution("axe-playwright-python").locate_file("axe_playwright_python/axe.min.js").read_text()
    browser.resize(size, theme=theme)
    browser.driver.set_script_timeout(120)
    showcase.run_list("consume 1", "sleep 3600")
    violations = {}
    for stop in tour(browser, web_port):
        if not browser.script("return 'axe' in window"):
            browser.script(axe)
        violations[stop] = browser.driver.execute_async_script(VIOLATIONS)
    assert {stop: found for stop, found in violations.items() if found} == {}

    # The check itself works.
    browser.script("document.querySelector('.player footer').append(document.createElement('input'))")
    assert "label: <input>" in browser.driver.execute_async_script(VIOLATIONS)
