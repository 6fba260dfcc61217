import shutil
from contextlib import ExitStack, closing

import pytest
from harness.browser import PHONE
from harness.disk import Disk, compile_faults
from harness.editors import write_home
from harness.engines import Chromium, Firefox, WebKit
from harness.household import Home, write_music
from harness.server import Server
from harness.showcase import listen_to_showcase, write_showcase
from harness.songs import write_song
from harness.sources import CommandLine, Drive, write_drive


@pytest.fixture
def server():
    """rondo, not yet started, with an empty music folder."""
    with closing(Server()) as server:
        yield server


@pytest.fixture
def client(server):
    """A client of `server`, which is serving the conformance suite's library."""
    server.copy_library()
    return server.start(server.configure())


@pytest.fixture(scope="session")
def shared_server():
    with closing(Server()) as server:
        server.copy_library()
        server.start(server.configure())
        yield server


@pytest.fixture
def reader(shared_server):
    """As `client`, but quicker, for a test that changes nothing beyond its own connection."""
    with closing(shared_server.connect()) as client:
        yield client


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    folder = tmp_path_factory.mktemp("album")
    for track in (1, 2, 3):
        write_song(folder / f"{track}.flac", seconds=0.1, album="Tides", title=f"Wave {track}", track=str(track))
    return folder


@pytest.fixture(scope="session")
def drive_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drive") / "cloud"
    write_drive(folder)
    return folder


@pytest.fixture
def drive(server, drive_template):
    """A folder of three songs beside `server`'s music folder, not yet a source."""
    return Drive(server, drive_template)


@pytest.fixture
def rondo(server):
    """Runs `rondo source` and its like against `server`."""
    return CommandLine(server)


@pytest.fixture(scope="session")
def editors_home(tmp_path_factory):
    """The template for `harness.editors.configure`."""
    folder = tmp_path_factory.mktemp("editors")
    write_home(folder)
    return folder


@pytest.fixture(scope="session")
def disk_faults(tmp_path_factory):
    return compile_faults(tmp_path_factory.mktemp("faults") / "disk.so")


@pytest.fixture
def disk(server, disk_faults):
    """A folder in `server`'s home that fails on request."""
    return Disk(server, disk_faults)


@pytest.fixture
def web_port(server):
    return server.reserve_port()


@pytest.fixture(scope="session")
def household_music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("household")
    write_music(folder)
    return folder


@pytest.fixture
def home(server, web_port, household_music):
    """`server`, serving a few songs to phone apps."""
    shutil.copytree(household_music, server.music, dirs_exist_ok=True)
    with ExitStack() as resources:
        yield Home(server, web_port, resources)


@pytest.fixture(scope="session")
def showcase_music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("showcase")
    write_showcase(folder)
    return folder


@pytest.fixture
def showcase(server, web_port, showcase_music):
    """A client of `server`, which serves the page and a collection that looks real and has been listened to."""
    shutil.copytree(showcase_music, server.music, dirs_exist_ok=True)
    client = server.start(server.configure(f'web_port "{web_port}"'))
    listen_to_showcase(client)
    return client


@pytest.fixture(scope="session")
def chromium():
    with closing(Chromium()) as browser:
        yield browser


@pytest.fixture
def browser(server, chromium):
    """Chromium at a phone's size. An error in its console fails the test."""
    yield from lend(chromium)


@pytest.fixture(
    params=["chromium", *(pytest.param(name, marks=pytest.mark.browsers) for name in ("firefox", "webkit"))]
)
def each_browser(request, server):
    """As `browser`, and with `scripts/test --browsers` also Firefox and WebKitGTK."""
    if request.param == "chromium":
        yield from lend(request.getfixturevalue("chromium"))
    else:
        with closing(Firefox() if request.param == "firefox" else WebKit()) as browser:
            yield from lend(browser)


def lend(browser):
    browser.resize(PHONE)
    browser.errors()
    yield browser
    errors = browser.errors()
    browser.forget()
    assert errors == []
