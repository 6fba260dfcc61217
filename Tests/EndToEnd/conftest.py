from contextlib import closing

import pytest
from harness.server import Server


@pytest.fixture
def server():
    """rondo, not yet started, with an empty music folder."""
    with closing(Server()) as server:
        yield server
