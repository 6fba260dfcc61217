"""A browser on the page of a test's own server, used as a listener would use it."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from .waiting import wait_until

PHONE, DESKTOP = (390, 844), (1280, 800)

# The visible controls of that name; while a dialog is open, only its own. One that is covered cannot be clicked.
FIND = """
const scope = [...document.querySelectorAll("dialog")].pop() || document.querySelector(".overlay.open") || document;
const names = (element, label = element.labels?.[0] ?? element) =>
    [element.ariaLabel, element.title, label.querySelector(".title")?.textContent, label.textContent.trim()];
return [...scope.querySelectorAll("a, button, input, select, [role=slider]")]
    .filter((element) => element.checkVisibility() && !element.disabled && names(element).includes(arguments[0]));
"""


class Browser(ABC):
    """`harness.engines` has one for each engine."""

    driver: Any

    @abstractmethod
    def resize(self, size: tuple[int, int], *, theme: str = "light") -> None:
        """Gives the page exactly that size. Call it before `open`, since a new theme may take a restart."""

    @abstractmethod
    def errors(self) -> list[str]:
        """The console's, since the last call."""

    @abstractmethod
    def forget(self) -> None:
        """Leaves the page, and drops all that it has stored, since a later server may get the same port."""

    def open(self, port: int, fragment: str = "") -> None:
        self.driver.get(f"http://127.0.0.1:{port}/{fragment}")

    def script(self, code: str, *arguments: object) -> Any:
        return self.driver.execute_script(code, *arguments)

    @property
    def route(self) -> str:
        return str(self.script("return location.hash"))

    def use(self, name: str, action: Callable[[Any], object]) -> None:
        """Waits for the control of that name, which the page may replace at any moment."""

        def has_acted() -> bool:
            with contextlib.suppress(WebDriverException):
                for element in self.script(FIND, name)[:1]:
                    self.script("arguments[0].scrollIntoView({block: 'center'})", element)
                    action(element)
                    return True
            return False

        wait_until(has_acted, f"the control {name!r}")

    def tap(self, *names: str) -> None:
        for name in names:
            self.use(name, lambda element: element.click())

    def type(self, name: str, text: str) -> None:
        self.use(name, lambda element: (element.clear(), element.send_keys(text)))

    def press(self, *keys: str) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, name: str, option: str) -> None:
        self.use(name, lambda element: Select(element).select_by_visible_text(option))

    def play_on(self, place: str, *, brings_music: bool = True) -> None:
        """Turns to "This device", "Speakers" or another room. To bring the music, the present player must have some."""
        if brings_music:
            self.expect_element(".toggle:enabled")
        self.tap("Choose where to play")
        self.expect("Play on")
        for switch in self.driver.find_elements(By.CSS_SELECTOR, ".places > div > label > input"):
            if switch.is_selected() != brings_music:
                switch.click()
        self.tap(place)
        wait_until(lambda: place in self.texts(".chooser"), f"{place} to be the player")

    def drag(self, name: str, *, down: int) -> None:
        def move(element: Any) -> None:
            ActionChains(self.driver).click_and_hold(element).move_by_offset(0, down).release().perform()

        self.use(name, move)

    def texts(self, selector: str) -> list[str]:
        code = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return list(self.script(code, selector))

    def count(self, selector: str) -> int:
        return len(self.texts(selector))

    def expect_element(self, selector: str) -> None:
        wait_until(lambda: self.count(selector), selector)

    def expect_none(self, selector: str) -> None:
        wait_until(lambda: not self.count(selector), f"{selector} to go")

    def expect(self, text: str) -> None:
        wait_until(lambda: text in self.script("return document.body.innerText"), f"the text {text!r}")

    def expect_titles(self, scope: str, *titles: str) -> None:
        self.expect_texts(f"{scope} .title", *titles)

    def expect_texts(self, selector: str, *texts: str) -> None:
        try:
            wait_until(lambda: self.texts(selector) == list(texts), f"{selector} to be {texts}")
        except TimeoutError as error:
            raise TimeoutError(f"{error}, which is {self.texts(selector)}") from None

    def errors_besides_lost_connections(self) -> list[str]:
        """Chromium itself reports each request that fails, and in other words the one for a service worker."""
        return [error for error in self.errors() if "net::ERR_" not in error and not error.startswith("network -")]

    def close(self) -> None:
        self.driver.quit()
