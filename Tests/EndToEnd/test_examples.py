"""What is under examples/ works."""

import re

from harness.server import REPOSITORY

EXAMPLES = REPOSITORY / "examples"


def test_the_demo_library_is_tagged_and_answers_the_first_search(server):
    library = EXAMPLES / "library"
    songs = server.start(library, "--port", server.port)("listallinfo")
    files = sorted(str(path.relative_to(library)) for path in library.glob("*/*/[0-9]*"))
    assert sorted(songs.values("file")) == files
    assert [len(songs.values(tag)) for tag in ("Artist", "Album", "Title", "Track", "Date")] == [len(files)] * 5
    assert server.mpc("search", "any", "lumine") == "The Sine Wave Consort/Night Ferry/01 Luminescence.flac\n"


def test_the_example_configuration_starts(server):
    client = server.start(EXAMPLES / "rondo.conf", "--port", server.port)
    assert client("outputs").values("outputname") == ["Speakers"]


def test_the_example_configuration_starts_with_its_suggestions_taken(server):
    file = server.home / "rondo.conf"
    file.write_text(re.sub(r"(?m)^#(?! \S)", "", (EXAMPLES / "rondo.conf").read_text()))
    (server.music / "Playlists").mkdir()
    # The harness needs to read the status, and stays off the network.
    file.write_text(file.read_text() + 'default_permissions "read"\n')
    client = server.start(file, "--listen", "127.0.0.1", "--port", server.port)
    client("password", "change-me")
    assert client("outputs").values("outputname") == ["Speakers", "DAC", "Recording"]
    assert "ignored" not in server.log
