"""Debian's Chromium, Firefox and WebKitGTK."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.utils import free_port, is_connectable
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.webkitgtk.options import Options as WebKitOptions

from .browser import PHONE, Browser
from .waiting import PATIENCE, wait_until


class Chromium(Browser):
    def __init__(self, *flags: str) -> None:
        options = webdriver.ChromeOptions()
        for flag in (
            "headless=new",
            "no-sandbox",
            "mute-audio",
            "disable-dev-shm-usage",
            "disable-background-networking",
            "no-proxy-server",
            "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *flags,
        ):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=ChromeService(shutil.which("chromedriver")), options=options)
        self._origins: set[str] = set()
        self.resize(PHONE)

    def resize(self, size: tuple[int, int], *, theme: str = "light") -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size == PHONE}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [
            {"name": "prefers-color-scheme", "value": theme},
            {"name": "prefers-reduced-motion", "value": "reduce"},
        ]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, port: int, fragment: str = "") -> None:
        self._origins.add(f"http://127.0.0.1:{port}")
        super().open(port, fragment)

    def errors(self) -> list[str]:
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def forget(self) -> None:
        self.driver.get("about:blank")
        self.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
        while self._origins:
            everything = {"origin": self._origins.pop(), "storageTypes": "all"}
            self.driver.execute_cdp_cmd("Storage.clearDataForOrigin", everything)


class ThrowawayBrowser(Browser):
    """Has a new profile at each start, and serves one test."""

    def __init__(self) -> None:
        self._resources = contextlib.ExitStack()
        self._home = Path(self._resources.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self._log = self._home / "log"
        self._log.touch()

    def forget(self) -> None:
        self.driver.get("about:blank")

    def close(self) -> None:
        self._resources.close()


class Firefox(ThrowawayBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._lines_read = 0
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("-headless")
        for name, value in {
            "media.cubeb.force_mock_context": True,
            "media.autoplay.default": 0,
            "ui.prefersReducedMotion": 1,
            "network.proxy.type": 0,
            "network.dns.disabled": True,
        }.items():
            options.set_preference(name, value)
        service = FirefoxService(
            shutil.which("geckodriver"), service_args=["--allow-system-access"], log_path=str(self._log)
        )
        self.driver = webdriver.Firefox(service=service, options=options)
        self._resources.callback(self.driver.quit)
        self.driver.set_window_size(1400, 1000)

    def resize(self, size: tuple[int, int], *, theme: str = "light") -> None:
        # Its window cannot be as narrow as a phone, but the page's frame within it can.
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.script(
                """const [width, height, isLight] = arguments;
                Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override", Number(isLight));
                gBrowser.selectedBrowser.style.cssText = `width: ${width}px; height: ${height}px`;""",
                *size,
                theme == "light",
            )
        wait_until(lambda: self.script("return [innerWidth, innerHeight]") == list(size), f"the size {size}")

    def errors(self) -> list[str]:
        lines = self._log.read_text(errors="replace").splitlines()[self._lines_read :]
        self._lines_read += len(lines)
        return [line for line in lines if line.startswith("JavaScript error: http")]


class WebKit(ThrowawayBrowser):
    # Its toolbar keeps the window wider than a phone. The page still has a phone's layout.
    NARROWEST = 450

    def __init__(self) -> None:
        super().__init__()
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24"]
        screen = self._spawn(self._resources, command, output=subprocess.PIPE)
        assert screen.stdout
        self._display = f":{int(screen.stdout.readline())}"
        self._session = self._resources.enter_context(contextlib.ExitStack())
        self._start("light")

    def resize(self, size: tuple[int, int], *, theme: str = "light") -> None:
        if theme != self._theme:
            self._session.close()
            self._start(theme)
        size = (max(size[0], self.NARROWEST), size[1])

        def fits() -> bool:
            width, height = self.script("return [innerWidth, innerHeight]")
            if (width, height) == size:
                return True
            window = self.driver.get_window_size()
            self.driver.set_window_size(window["width"] + size[0] - width, window["height"] + size[1] - height)
            return False

        wait_until(fits, f"the size {size}")

    def open(self, port: int, fragment: str = "") -> None:
        super().open(port, fragment)
        # Under automation it keeps its console to itself, so only what is thrown after the page's load is seen.
        self.script(
            """if (window.thrown) return;
            window.thrown = [];
            addEventListener("error", ({ message }) => thrown.push(message));
            addEventListener("unhandledrejection", ({ reason }) => thrown.push(String(reason)));"""
        )

    def errors(self) -> list[str]:
        return list(self.script("return (window.thrown || []).splice(0)"))

    def _start(self, theme: str) -> None:
        self._theme = theme
        port = free_port()
        desktop = {"DISPLAY": self._display, "GTK_THEME": f"Adwaita:{theme}"}
        self._spawn(self._session, ["WebKitWebDriver", f"--port={port}"], variables=desktop)
        wait_until(lambda: is_connectable(port, "127.0.0.1"), "WebKit's driver")
        options = WebKitOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        for flag in ("automation", "autoplay-policy=allow"):
            options.add_argument(f"--{flag}")
        self.driver = webdriver.Remote(f"http://127.0.0.1:{port}", options=options)
        self._session.callback(self.driver.quit)

    def _spawn(
        self,
        owner: contextlib.ExitStack,
        command: list[str],
        *,
        output: int | None = None,
        variables: dict[str, str] | None = None,
    ) -> subprocess.Popen[bytes]:
        """The program ends when `owner` closes."""
        environment = {"PATH": os.environ["PATH"], "HOME": str(self._home), "LC_ALL": "C.UTF-8", **(variables or {})}
        with self._log.open("ab") as log:
            process = subprocess.Popen(command, env=environment, stdout=output or log, stderr=log)
        owner.callback(process.wait, PATIENCE)
        owner.callback(process.terminate)
        return process
