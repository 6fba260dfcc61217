"""A command list runs some of its lines together, which must never show in its replies."""

import random
import signal

import pytest
from harness.client import Ack
from harness.waiting import wait_until

SONGS = [f"long/{name}.flac" for name in "abcdef"]


def one_by_one(client, lines):
    """What a list with a mark after each reply should answer, and the place and text of its ACK."""
    replies = []
    for index, line in enumerate(lines):
        try:
            replies += [f"{key}: {value}" for key, value in client(line)] + ["list_OK"]
        except Ack as ack:
            return [*replies, str(ack).replace("@0]", f"@{index}]")]
    return [*replies, "OK"]


def as_list(client, lines):
    client.send("command_list_ok_begin", *lines, "command_list_end")
    replies = [client.read_line()]
    while replies[-1] != "OK" and not replies[-1].startswith("ACK "):
        replies.append(client.read_line())
    return replies


def random_line(rng):
    song = rng.choice(SONGS * 12 + ["long", "gone.flac"])
    name = rng.choice(["mix"] * 9 + ["other"])
    edits = [f"playlistadd {name} {song}"] * 4 + [
        f"playlistadd {name} {song} {rng.randrange(3)}",
        f"playlistdelete {name} {rng.randrange(3)}",
        f"playlistmove {name} {rng.randrange(3)} {rng.randrange(3)}",
    ]
    others = [f"sticker get song {song} mood", f"sticker list song {song}", f"lsinfo {song}"] * 2
    return edits, [*others, f"sticker set song {song} mood {rng.randrange(9)}"]


@pytest.mark.parametrize("has_folder", [True, False])
def test_a_list_answers_and_stores_what_its_lines_would_one_by_one(server, has_folder):
    server.copy_library("long")
    (server.home / "lists").mkdir()
    configuration = server.configure(*[f'playlist_directory "{server.home}/lists"'] * has_folder)
    client = server.start(configuration)
    rng = random.Random(1)

    def outcome(run, lines):
        for name in client("listplaylists").values("playlist"):
            client("rm", name)
        client.run_list(*(f"sticker set song {song} mood 0" for song in SONGS))
        return run(client, lines), stored(client)

    def stored(client):
        return {name: client("listplaylist", name) for name in client("listplaylists").values("playlist")}

    endings = set()
    for _ in range(25):
        kinds = [0] * rng.randrange(3, 15) + [1] * rng.randrange(10) + [0] * rng.randrange(5)
        lines = [f"playlistadd mix {song}" for song in SONGS[:3]] + [rng.choice(random_line(rng)[k]) for k in kinds]
        expected = outcome(one_by_one, lines)
        assert outcome(as_list, lines) == expected, lines
        endings.add(expected[0][-1][:3])
    assert endings == {"OK", "ACK"}
    server.stop(signal.SIGKILL)
    assert stored(server.start(configuration)) == expected[1]


def test_one_slow_command_does_not_hold_up_the_room(server, disk):
    server.copy_library("long")
    client = server.start(server.configure(f'playlist_directory "{disk.folder}"'))
    client.run_list(*(f"add {song}" for song in SONGS[:3]))
    for song in client("playlistinfo").values("Id")[:2]:
        client("rangeid", song, "0:0.5")
    client("play")
    slow = server.connect()
    disk.hold_syncs(True)
    slow.send("command_list_begin", f"add {SONGS[3]}", "save mix", f"add {SONGS[4]}", "command_list_end")
    wait_until(lambda: client.queue() == SONGS[:4], "the edit before the slow command")
    client.wait_for_status(song="2")
    disk.hold_syncs(False)
    slow.receive()
    assert client.queue() == SONGS[:5]


def test_a_long_queue_keeps_its_names_and_its_own_details_without_the_index_and_the_music(server):
    server.copy_library("long")
    (server.music / "all.m3u").write_text("".join(f"{song}\n" for song in SONGS) * 400 + "http://127.0.0.1:1/radio\n")
    file = server.configure(f'data_directory "{server.home}/data"')
    client = server.start(file)
    client.run_list("load all.m3u", "rangeid 3 1:2", "prio 7 1:", "shuffle")

    def entries(client):
        return [line for line in client("playlistinfo") if line[0] in ("file", "Range", "Prio")]

    before = entries(client)
    assert len(client.queue()) == 2401 and sum(key == "Range" for key, _ in before) == 1
    server.stop(signal.SIGKILL)
    for path in (server.home / "data").glob("index.db*"):
        path.unlink()
    server.music.rename(server.home / "away")
    server.music.mkdir()
    assert entries(server.start(file)) == before


def test_a_long_queue_is_searched_and_kept_after_shuffles(server):
    server.copy_library("long")
    client = server.start(server.configure())
    client.run_list(*["add long"] * 400, "play 7", "pause 1", "shuffle", "delete 5:50", "shuffle 100:2000")
    queue = client.queue()
    assert queue[0] == SONGS[1] and queue[100:106] != queue[106:112]
    found = client("playlistfind", "file", SONGS[2]).values("Pos")
    assert found == [str(position) for position, song in enumerate(queue) if song == SONGS[2]]
    server.stop(signal.SIGKILL)
    assert server.start(server.configure()).queue() == queue
