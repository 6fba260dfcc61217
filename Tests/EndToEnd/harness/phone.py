"""The page as an app: a browser that plays by itself, behind a link that can fail."""

import shutil
from contextlib import closing
from signal import SIGKILL

from .link import Link
from .songs import ffmpeg, write_song
from .waiting import wait_until

TIDES = [f"Ann/Tides/{number}.flac" for number in (1, 2, 3)]
LYRICS = "[00:00.00]<b>First</b> line\n[00:20.00]Second line\n"

STORED_BYTES = """
const [name, done] = arguments;
caches.open(name)
    .then(async (cache) => Promise.all((await cache.matchAll()).map((response) => response.blob())))
    .then((blobs) => done(blobs.reduce((sum, { size }) => sum + size, 0)));
"""


def write_music(folder):
    for number, uri in enumerate(TIDES, 1):
        tags = {"artist": "Änn", "album": "Tides", "title": f"Wave {number}", "track": str(number), "genre": "Folk"}
        write_song(folder / uri, seconds=30, rate=8000, silent=False, **tags)
    (folder / TIDES[0]).with_suffix(".lrc").write_text(LYRICS)
    ffmpeg("-f", "lavfi", "-i", "color=red:s=500x500", "-frames:v", 1, folder / "Ann/Tides/cover.png")
    source = write_song(folder / "Bo/Rocks/1.flac", seconds=30, rate=8000, artist="Bo", album="Rocks", title="Granite")
    ffmpeg("-i", source, "-metadata", "title=Basalt", folder / "Bo/Rocks/2.wv")


class Phone:
    def __init__(self, server, browser, music, resources):
        shutil.copytree(music, server.music, dirs_exist_ok=True)
        self.server, self.browser = server, browser
        self.web_port = server.reserve_port()
        self.link = resources.enter_context(closing(Link(server.reserve_port(), self.web_port)))
        self.start_server()

    def start_server(self):
        client = self.server.start(self.server.configure(f'web_port "{self.web_port}"'))
        self.mpd = self.server.log_in_as_owner(client)

    def kill_server(self):
        self.server.stop(SIGKILL)

    def add_long_song(self, uri, **tags):
        """Some 12 MB of noise, which last 70 seconds."""
        (self.server.music / uri).parent.mkdir(parents=True, exist_ok=True)
        metadata = [word for key, value in tags.items() for word in ("-metadata", f"{key}={value}")]
        noise = "aevalsrc=random(0)-0.5|random(1)*random(1)-0.5:d=70"
        ffmpeg("-f", "lavfi", "-i", noise, "-sample_fmt", "s16", *metadata, self.server.music / uri)
        self.scan()
        return (self.server.music / uri).stat().st_size

    def scan(self):
        self.mpd("update")
        self.mpd.wait_for_scan()

    def open(self, fragment=""):
        """Loads the page anew, as from the home screen."""
        self.browser.driver.get("about:blank")
        self.browser.open(self.link.port, fragment)

    def install(self):
        self.open()
        wait_until(lambda: self.browser.script("return navigator.serviceWorker.controller !== null"), "the worker")

    def go(self, link):
        self.browser.script("location.hash = arguments[0]", link)

    def album_link(self, uri):
        return f"#/library/album?id={dict(self.mpd('trackinfo', uri))['albumid']}"

    def download(self, link):
        self.go(link)
        self.browser.tap("Download")
        self.browser.expect_element("[aria-label=Downloaded]")

    def stored_bytes(self, cache="sounds"):
        return self.browser.driver.execute_async_script(STORED_BYTES, cache)

    def audio(self, name):
        return self.browser.script(f"return document.querySelector('audio').{name}")

    def expect_sound(self, title, *, past=0.3, source=""):
        def is_there():
            is_song = self.browser.script("return document.title").startswith(title)
            return is_song and source in self.audio("currentSrc") and self.audio("currentTime") > past

        wait_until(is_there, f"{title} to play from {source!r} past {past} s")
        assert not self.audio("paused")

    def skip_to_end(self):
        self.browser.script("const audio = document.querySelector('audio'); audio.currentTime = audio.duration - 0.3")

    def forgive_network_errors(self):
        """Browsers log each request that fails."""
        causes = ("net::ERR_", "Failed to fetch", "NetworkError", "status of 403")
        others = [error for error in self.browser.errors() if not any(cause in error for cause in causes)]
        assert not others, others
