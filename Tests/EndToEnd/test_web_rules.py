"""The page's editor for smart playlists."""

import json

import pytest
from harness.collection import write_tagged
from harness.waiting import wait_until


@pytest.fixture
def client(server, web_port):
    for title, genre, year in [("Dawn", "Jazz", "1961"), ("Noon", "Folk", "1975"), ("Dusk", "Jazz", "2009")]:
        write_tagged(server.music / f"{title}.flac", title=title, genre=genre, date=year)
    (server.music / "Old.nsp").write_text('{"ALL": [{"LT": {"Year": 1980}}]} // A comment')
    return server.start(server.configure(f'web_port "{web_port}"'))


def rules_of(client, name):
    return json.loads(dict(client("smartrules", name))["rules"])


def expect_songs(client, name, *titles):
    wait_until(lambda: name in client("smartplaylists").values("playlist"), f"the playlist {name}")
    assert client("listplaylistinfo", name).values("Title") == list(titles)


def test_a_smart_playlist_is_made_with_a_preview_and_deleted(browser, client, web_port):
    client("playlistadd", "Taken", "Dawn.flac")
    browser.open(web_port, "#/library/playlists")
    browser.tap("Smart playlist")
    browser.choose("Field", "Year")
    browser.choose("Comparison", "is in the range")
    browser.type("From", "1970")
    browser.type("To", "2010")
    browser.expect_titles(".preview", "Dusk", "Noon")
    browser.choose("Field", "Genre")
    browser.type("Value", "jazz")
    browser.expect_titles(".preview", "Dawn", "Dusk")
    browser.choose("Order", "Newest first")
    browser.type("Limit", "1")
    browser.expect_titles(".preview", "Dusk")

    browser.type("Name", "Taken\n")
    browser.expect_element("form .problem:not(:empty)")
    browser.type("Name", "New jazz\n")
    browser.expect_texts(".hero h1", "New jazz")
    expect_songs(client, "New jazz", "Dusk")
    browser.tap("More for New jazz", "Delete…", "Delete")
    browser.expect_titles("main", "Old", "Taken")
    assert client("listplaylist", "Taken").values("file") == ["Dawn.flac"]


def test_editing_loses_nothing_that_the_editor_cannot_show(browser, client, web_port):
    nested = {
        "any": [{"isMissing": {"composer": True}}, {"all": [{"gt": {"samplerate": 1}}, {"is": {"loved": False}}]}]
    }
    rules = {"all": [{"is": {"genre": "Jazz"}}, nested], "comment": "Mine", "sort": "year,title", "order": "desc"}
    client("smartsave", "Mine", json.dumps(rules))
    browser.open(web_port, "#/library/playlists")
    browser.tap("More for Mine", "Edit rules")
    browser.expect_titles(".preview", "Dusk", "Dawn")
    assert browser.count(".kept") == 2
    browser.type("Value", "Folk")
    browser.type("Name", "Ours\n")
    expect_songs(client, "Ours", "Noon")
    assert rules_of(client, "Ours") == {**rules, "name": "Ours", "all": [{"is": {"genre": "Folk"}}, nested]}
    assert "Mine" not in client("smartplaylists").values("playlist")


def test_a_file_of_rules_is_edited_as_a_copy(browser, client, web_port):
    browser.open(web_port, "#/library/playlists")
    browser.tap("More for Old", "Edit a copy")
    browser.expect_titles(".preview", "Dawn", "Noon")
    browser.tap("Rule")
    browser.press("Title\t\tdusk")
    browser.choose("Match", "any")
    browser.expect_titles(".preview", "Dawn", "Dusk", "Noon")
    browser.tap("Remove this rule", "Save")
    expect_songs(client, "Old copy", "Dusk")
    expect_songs(client, "Old", "Dawn", "Noon")
