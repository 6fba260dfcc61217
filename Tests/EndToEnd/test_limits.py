"""Each limit, just under and just over, in a server whose memory is capped."""

import resource
from contextlib import closing

import pytest
from harness.client import Ack
from harness.crowd import allow_many_connections, cap_memory, unread_bytes
from harness.songs import write_song
from harness.waiting import wait_until
from harness.web import WebServer, file

KIB, MIB = 1 << 10, 1 << 20
STREAM = "http://127.0.0.1/never-played"


@pytest.fixture
def start(server):
    def start(*settings, address=None):
        server.copy_library("long")
        client = server.start(server.configure(*settings), address=address)
        cap_memory(server, 1536 * MIB)
        return client

    return start


def lines(size):
    """A list of these ends at its first line, which is refused only once the whole has been taken in."""
    return (b"nothing ".ljust(KIB - 1, b"x") + b"\n") * (size // KIB)


def end_list(client):
    with pytest.raises(Ack, match="unknown command"):
        client("command_list_end")


def assert_disconnected(client, message):
    with pytest.raises(Ack, match=message):
        client.receive()
    with pytest.raises(ConnectionError):
        client.receive()


@pytest.mark.parametrize("end", [b"\n", b""])
def test_request_line(start, end):
    client = start()
    assert client("ping".ljust(64 * KIB)) == []
    client.write(b"ping".ljust(64 * KIB + 1) + end)
    assert_disconnected(client, "limit of 65536 bytes")


@pytest.mark.parametrize(
    ("setting", "limit"),
    [("", 64 * MIB), ('max_command_list_size "100"', 100 * KIB), ('password "x@read"', 64 * KIB)],
    ids=["default", "configured", "no-permission"],
)
def test_command_list(server, start, setting, limit):
    start(setting, 'local_permissions "read"', address=server.runtime / "mpd/socket")
    client = server.connect()
    client.write(b"command_list_begin\n" + lines(limit))
    end_list(client)
    client.write(b"command_list_begin\n" + lines(limit - KIB) + b"ping".ljust(KIB, b"g") + b"\n")
    assert_disconnected(client, f"limit of {limit} bytes")


def test_command_lists_of_all_clients(server, start):
    client = start()
    senders = [server.connect() for _ in range(4)]
    for sender in senders:
        # Some room is left, so that a probe does not take what a list still on its way needs.
        sender.write(b"command_list_begin\n" + lines(64 * MIB - 32 * KIB))

    def is_refused(size):
        with closing(server.connect()) as late:
            try:
                late.write(b"command_list_begin\n" + lines(size) + b"command_list_end\n")
                late.receive()
            except Ack as ack:
                return "for all clients together" in str(ack)

    wait_until(lambda: not unread_bytes(server), "the lists to have arrived")
    assert not is_refused(128 * KIB)
    wait_until(lambda: is_refused(129 * KIB), "the last lines to be counted")
    for sender in senders:
        sender.write(lines(32 * KIB))
    wait_until(lambda: not unread_bytes(server), "the lists to be full")
    assert client.run_list("status", "currentsong").values("state") == ["stop"]
    for sender in senders:
        end_list(sender)
    assert not is_refused(129 * KIB)


def test_replies_that_wait_for_a_commit(server, start):
    (server.music / "cover.png").write_bytes(bytes(MIB))
    client = start()
    client("binarylimit", MIB)

    def fetch(count):
        return client.run_list("add long/a.flac", *["albumart a.flac 0"] * count, "clear")

    assert len(fetch(255).values("binary")) == 255
    with pytest.raises(Ack, match="256 MiB"):
        fetch(256)
    assert client.queue() == ["long/a.flac"]


def test_filter_nesting(start):
    client = start()

    def nested(levels):
        return "(" * levels + "title == 'Drift'" + ")" * levels

    assert client("count", nested(256)).values("songs") == ["1"]
    with pytest.raises(Ack, match="limit of 256"):
        client("count", nested(257))


def test_work_of_a_regular_expression(start):
    client = start()
    [entry] = client("addid", STREAM).values("Id")
    client("addtagid", entry, "title", "a" * 10 + "!")
    assert client("playlistfind", "(title =~ '^(a+)+$')") == []
    client("addtagid", entry, "title", "a" * 100 + "!")
    with pytest.raises(Ack, match="limit"):
        client("playlistfind", "(title =~ '^(a+)+$')")


def test_connections(server, start):
    allow_many_connections()
    server.launcher = ["prlimit", f"--nofile=1024:{resource.getrlimit(resource.RLIMIT_NOFILE)[1]}"]
    clients = [start(), *(server.connect() for _ in range(1023))]
    assert all(client.greeting.startswith("OK MPD ") for client in clients)
    assert "limit of 1024 connections" in server.connect().greeting
    clients.pop().close()
    wait_until(lambda: server.connect().greeting.startswith("OK MPD "), "room for another")


def test_entries_in_the_queue_and_a_playlist(start):
    client = start('max_playlist_length "12"')
    for add, length in [("add", "playlistinfo"), ("playlistadd p", "listplaylist p")]:
        client.run_list(*[f"{add} long"] * 2)
        with pytest.raises(Ack, match=r"\[51@0\].*too large"):
            client(add, "long/a.flac")
        assert len(client(length).values("file")) == 12
    for command in ("load p", "findadd base long", "save p append", "searchaddpl p base long"):
        with pytest.raises(Ack, match=r"\[51@0\].*too large"):
            client(command)


def test_tag_value(server, start):
    for name, title in [("under", "é" * 1980), ("over", "a" + "é" * 1980)]:
        write_song(server.music / f"{name}.flac", title=title)
    client = start()
    assert client("lsinfo", "under.flac").values("Title") == ["é" * 1980]
    assert client("lsinfo", "over.flac").values("Title") == ["a" + "é" * 1979]


@pytest.mark.parametrize(("command", "prefix"), [("add", STREAM), ("subscribe", ""), ("newpartition", "")])
def test_length_of_a_name(start, command, prefix):
    client = start()
    client(command, prefix.ljust(3960, "x"))
    with pytest.raises(Ack, match="limit of 3960 bytes"):
        client(command, prefix.ljust(3961, "x"))


@pytest.mark.parametrize(
    ("before", "command", "room", "message"),
    [
        ("ping", "newpartition p{}", 15, "too many partitions"),
        ("ping", "subscribe c{}", 16, "list is full"),
        ("subscribe c", "sendmessage c {}", 64, "nobody is subscribed"),
        (f"add {STREAM}", "addtagid 1 artist {}", 64, "limit of 64 tags"),
    ],
    ids=["partitions", "channels", "messages", "tags"],
)
def test_number_of(start, before, command, room, message):
    client = start()
    client(before)
    for number in range(room):
        client(command.format(number))
    with pytest.raises(Ack, match=message):
        client(command.format(room))


def test_size_of_a_cover(server, start):
    client = start()
    with (server.music / "cover.png").open("wb") as cover:
        cover.truncate(64 * MIB)
        assert client("albumart", "a.flac", 0).values("size") == [str(64 * MIB)]
        cover.truncate(64 * MIB + 1)
    with pytest.raises(Ack, match="limit of 64 MiB"):
        client("albumart", "a.flac", 0)


def test_remote_playlists(start):
    client = start()
    with closing(WebServer()) as web:
        head = f"#EXTM3U\n{STREAM}\n#"
        assert client("listplaylist", web.add("/a.m3u", file(head.ljust(4 * MIB, "x")))).values("file") == [STREAM]
        with pytest.raises(Ack, match="4 MiB"):
            client("listplaylist", web.add("/b.m3u", file(head.ljust(4 * MIB + 1, "x"))))

        loads = [f"load {web.add(f'/{number}.m3u', file(head))}" for number in range(65)]
        with pytest.raises(Ack, match=r"@64\].*limit of 64 remote playlists"):
            client.run_list(*loads)
        assert len(client.queue()) == 64
