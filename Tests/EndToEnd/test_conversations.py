"""Clients side by side, and clients that send nonsense."""

import contextlib
import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.client import Ack


@pytest.mark.parametrize("seed", range(3))
def test_two_clients_command_lists_never_interleave(server, seed):
    server.copy_library("long")
    observer = server.start(server.configure())

    def write(name):
        """Each list replaces the queue with a multiple of five copies of this client's song."""
        choices, client, song = random.Random(f"{seed}{name}"), server.connect(), f"long/{name}.flac"
        # The queries wait for other threads, which is when another client could get in.
        additions = [f"add {song}", f"addid {song} 0", f"findadd file {song}"]
        others = ["stats", "list album", "shuffle", f"playlistadd {name} {song}", "ping"]
        for _ in range(15):
            count = 5 * choices.randint(1, 15)
            lines = choices.choices(additions, k=count) + choices.choices(others, k=5)
            choices.shuffle(lines)
            assert client.run_list("clear", *lines, "playlistinfo").values("file") == [song] * count

    with ThreadPoolExecutor() as threads:
        writers = [threads.submit(write, name) for name in "ab"]
        while not all(writer.done() for writer in writers):
            queue = observer.queue()
            assert len(set(queue)) <= 1 and len(queue) % 5 == 0
        for writer in writers:
            writer.result()


@pytest.mark.parametrize("line", ["", "\udcff\udcfe", "\0status", "GET / HTTP/1.1", " status"])
def test_a_line_that_is_no_command_ends_its_connection_only(reader, shared_server, line):
    with pytest.raises(ConnectionError):
        reader(line)
    assert shared_server.connect()("ping") == []


@pytest.mark.parametrize("argument", ["caf\udce9", "a\0b"])
def test_an_argument_must_be_utf8_text(reader, argument):
    with pytest.raises(Ack, match=r"\[2@0\].*UTF-8"):
        reader("search any", argument)
    assert reader("ping") == []


def test_a_line_over_the_limit_is_answered_and_ends_its_connection_only(reader, shared_server):
    assert reader("find title", "x" * 65_000) == []
    with pytest.raises(Ack, match=r"\[2@0\].*limit of 65536 bytes"):
        reader("find title", "x" * 66_000)
    with pytest.raises(ConnectionError):
        reader.receive()
    assert shared_server.connect()("ping") == []


@pytest.mark.parametrize("opening", ["(", "(!", "((album != 'x') AND "])
def test_a_filter_may_be_nested_to_the_limit_and_no_deeper(reader, opening):
    def nested(levels):
        return opening * levels + "(title == 'Drift')" + ")" * levels

    assert reader("find", nested(254)).values("file") == ["long/d.flac"]
    for levels in (256, 3000):
        with pytest.raises(Ack, match=r"\[2@0\] \{find\}.*limit of 256"):
            reader("find", nested(levels))


@pytest.mark.parametrize("seed", range(3))
def test_every_command_answers_whatever_its_arguments(server, seed):
    server.copy_library("long", "cue")
    client = server.start(server.configure())
    choices = random.Random(seed)
    numbers = "0 1 2 -1 +0 -0 255 2147483647 -2147483648 4294967295 9223372036854775807 1e308 nan inf 0.5".split()
    ranges = [f"{start}:{end}" for start, end in itertools.product(["", "0", "3", "2147483647"], repeat=2)]
    names = ["", "é", "long", "long/a.flac", "cue/live.cue", "mix", "(", "(title =~ '(')", "(prio >= 1)"]
    keywords = "any album file base modified-since group sort window position song set inc find all".split()
    commands = set(client("commands").values("command")) - {"close", "kill", "idle"}
    for command in choices.choices(sorted(commands), k=1500):
        kinds = choices.choices([numbers, ranges, names, keywords], [3, 1, 2, 1], k=choices.choice([1, 1, 2, 2, 3, 5]))
        with contextlib.suppress(Ack):
            client(command, *map(choices.choice, kinds))
        if client.status()["playlistlength"] == "0":
            client("add long")
    assert server.stop() == 0
