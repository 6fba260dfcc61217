from contextlib import closing

import pytest
from harness.server import Server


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
