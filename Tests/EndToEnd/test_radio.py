"""Streams, files and playlists from a web server on loopback."""

import base64
from contextlib import ExitStack, closing

import pytest
from harness.client import Ack
from harness.listener import Listener
from harness.songs import decode, ffmpeg, write_song
from harness.waiting import PATIENCE, wait_until
from harness.web import WebServer, answer, file, in_turn, make_certificate, redirect, station


@pytest.fixture
def web():
    with closing(WebServer()) as web:
        yield web


@pytest.fixture
def listener(server):
    return Listener(server)


@pytest.fixture
def radio(server):
    """A client of a server that plays in real time."""
    return server.start(server.configure())


@pytest.fixture(scope="module")
def mp3(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("radio") / "a.mp3", seconds=5).read_bytes()


@pytest.fixture(scope="module")
def flac(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("radio") / "a.flac", seconds=5)


def play(client, url):
    client.run_list(f'add "{url}"', "play")


def wait_for_song(client, **tags):
    wait_until(lambda: tags.items() <= dict(client("currentsong")).items(), f"the tags {tags}")


def write_hls(web, source, folder, key_url=None):
    """Serves the song as HLS in pieces of a second, and returns the list with absolute URLs."""
    folder.mkdir()
    options = ["-hls_time", 1, "-hls_playlist_type", "vod", "-hls_base_url", web.add("/", answer(404))]
    if key_url:
        (folder / "key").write_bytes(KEY)
        (folder / "keys").write_text(f"{key_url}\n{folder}/key\n")
        options += ["-hls_key_info_file", folder / "keys"]
    ffmpeg("-i", source, "-c:a", "aac", *options, folder / "list.m3u8")
    for piece in folder.glob("*.ts"):
        web.add(f"/{piece.name}", file(piece.read_bytes()))
    return (folder / "list.m3u8").read_text()


KEY = bytes(range(16))
# Of float stereo at 48 kHz.
SECOND = 48000 * 8


@pytest.mark.parametrize("suffix", ["flac", "mp3", "ogg", "opus", "m4a"])
def test_a_file_sounds_and_seeks_as_it_does_from_disk(server, web, suffix):
    song = write_song(server.music / f"a.{suffix}", seconds=4.321, title="Tides")
    listener = Listener(server)
    url = web.add("/moved", redirect(web.add("/song", file(song.read_bytes()))))
    for start in (None, 2.5):
        local = listener.hear(song.name, start)
        assert local
        is_same = listener.hear(url, start) == local
        assert (is_same, listener.error) == (True, None)
    assert listener.client("playlistinfo").values("Title") == ["Tides"]


def test_a_file_goes_on_at_the_same_byte_after_drops(listener, web, flac):
    is_exact = listener.hear(web.add("/a", file(flac.read_bytes(), drops_after=30000))) == decode(flac, "s16le")
    assert (is_exact, listener.error) == (True, None)
    assert len(web.requests) > 2


@pytest.mark.parametrize("has_size", [True, False])
def test_a_file_without_ranges_plays_once(listener, web, flac, has_size):
    body = flac.read_bytes()
    url = web.add("/a", answer(200, body, {"Content-Length": len(body)} if has_size else {}))
    is_exact = listener.hear(url) == decode(flac, "s16le")
    assert (is_exact, listener.error) == (True, None)


def test_a_file_that_cannot_be_resumed_plays_as_far_as_it_came(listener, web, flac):
    body = flac.read_bytes()
    heard = listener.hear(web.add("/a", answer(200, body[: len(body) // 2], {"Content-Length": len(body)})))
    assert len(heard) > 48000 and decode(flac, "s16le").startswith(heard)
    assert "The connection was lost" in listener.error


@pytest.mark.parametrize(
    ("sent", "shown"),
    [("Björk - It's Oh So Quiet".encode(), "Björk - It's Oh So Quiet"), (b"Bj\xf6rk\nOK", "Bj\ufffdrk OK")],
)
def test_a_station_gives_its_name_and_titles_and_cannot_seek(server, radio, web, mp3, sent, shown):
    play(radio, web.add("/live", station(mp3, sent)))
    wait_for_song(radio, Name="Harbour FM", Title=shown)
    assert "duration" not in radio.status()
    with pytest.raises(Ack, match="Not seekable"):
        radio("seekcur", 1)


def test_a_new_title_wakes_idle_clients(server, radio, web, mp3):
    def second_connection(exchange):
        wait_until(lambda: watchers, "the watcher")
        station(mp3, b"Two")(exchange)

    watchers = []
    play(radio, web.add("/live", in_turn([station(mp3, b"One", stalls=False), second_connection])))
    wait_for_song(radio, Title="One")
    watchers.append(server.connect())
    assert set(watchers[0]("idle", "player", "playlist").values("changed")) == {"player", "playlist"}
    wait_for_song(radio, Title="Two")


@pytest.mark.parametrize("suffix", ["ogg", "opus", "flac"])
def test_an_ogg_station_gives_each_songs_tags(radio, web, tmp_path, suffix):
    def link(name, **tags):
        song = write_song(tmp_path / f"{name}.{suffix}", seconds=2, **tags)
        return ffmpeg("-i", song, "-c", "copy", "-page_duration", 100000, "-f", "ogg", "-")

    sound = link("a", title="One", album="First") + link("b", title="Two")
    play(radio, web.add("/live", answer(200, sound, {"icy-name": "Ogg"}, stalls=True)))
    wait_for_song(radio, Name="Ogg", Title="Two")
    assert radio("currentsong").values("Album") == []


def test_a_station_is_rejoined_after_drops_until_it_stays_away(listener, web, mp3):
    dropping = station(mp3, b"One", stalls=False)
    heard = listener.hear(web.add("/live", in_turn([dropping, answer(503), dropping, dropping])))
    assert len(heard) / SECOND == pytest.approx(15, abs=0.2)
    assert "404" in listener.error
    assert len(web.requests) == 4 + 7


def test_a_stream_with_no_icy_headers_is_rejoined_until_it_repeats(listener, web, flac):
    other = ffmpeg("-i", flac, "-ss", 1, "-f", "flac", "-")
    heard = listener.hear(web.add("/live", in_turn([answer(200, flac.read_bytes()), *[answer(200, other)] * 9])))
    assert (len(heard), listener.error) == ((5 + 4) * 48000 * 4, None)


def test_a_stream_with_no_icy_headers_is_tried_again_after_a_refusal(listener, web, flac):
    other = ffmpeg("-i", flac, "-ss", 1, "-f", "flac", "-")
    answers = [answer(200, flac.read_bytes()), answer(503), *[answer(200, other)] * 9]
    assert (len(listener.hear(web.add("/live", in_turn(answers)))), listener.error) == ((5 + 4) * 48000 * 4, None)


def test_a_station_that_falls_silent_is_rejoined(radio, web, mp3):
    play(radio, web.add("/live", in_turn([station(mp3[:20000], b"One"), station(mp3, b"Two")])))
    wait_for_song(radio, Title="Two")


def test_a_station_that_hangs_up_during_a_pause_is_rejoined(radio, web, mp3):
    def first_connection(exchange):
        station(mp3, b"One", stalls=False)(exchange)
        wait_until(lambda: paused, "the pause")

    paused = []
    play(radio, web.add("/live", in_turn([first_connection, station(mp3, b"Two")])))
    wait_for_song(radio, Title="One")
    paused.append(radio("pause", 1))
    radio("pause", 0)
    wait_for_song(radio, Title="Two")
    assert "error" not in radio.status()


@pytest.mark.parametrize("command", ["stop", "next"])
@pytest.mark.parametrize("stage", ["headers", "sound", "hls"])
def test_a_stalled_stream_is_hung_up_on(radio, web, mp3, command, stage):
    web.add("/piece.ts", lambda exchange: exchange.stall())
    routes = {
        "headers": lambda exchange: exchange.stall(),
        "sound": station(mp3[:20000], b"One"),
        "hls": file("#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\npiece.ts\n"),
    }
    url = web.add("/live", routes[stage])
    play(radio, url)
    assert web.stalled.wait(PATIENCE)
    assert radio("readpicture", url, 0) == radio("readcomments", url) == []
    radio(command)
    assert web.hung_up.wait(PATIENCE)
    assert (radio.status()["state"], radio.status().get("error")) == ("stop", None)
    assert web.requests.count("/live") == 1


def test_hls_plays_and_seeks(listener, web, flac, tmp_path):
    web.add("/hls/media", file(write_hls(web, flac, tmp_path / "hls", web.add("/key", file(KEY)))))
    url = web.add("/moved", redirect(web.add("/hls/master", file("#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nmedia\n"))))
    whole = len(listener.hear(url))
    assert 5 <= whole / SECOND < 5.1 and not listener.error
    assert len(listener.hear(url, 3)) == whole - 3 * SECOND
    assert listener.client("listplaylist", url).values("file") == [url]


def test_live_hls_follows_its_list(listener, web, flac, tmp_path):
    whole = write_hls(web, flac, tmp_path / "hls").replace("#EXT-X-PLAYLIST-TYPE:VOD\n", "")
    early = "#EXTINF".join(whole.split("#EXTINF")[:3])
    heard = listener.hear(web.add("/live.m3u8", in_turn([file(early), file(whole), file(whole)])))
    assert 5 <= len(heard) / SECOND < 5.1 and not listener.error

    outage = [answer(503)] * 5
    heard = listener.hear(web.add("/live.m3u8", in_turn([file(early), *outage, file(early), *[file(whole)] * 2])))
    # One piece or two before the break, and all five after it.
    assert 6 <= len(heard) / SECOND < 7.2 and not listener.error


@pytest.mark.parametrize("certificate", ["good", "self-signed", "wrong-name"])
@pytest.mark.parametrize("way", ["direct", "redirect", "playlist", "hls-list", "hls-piece", "hls-key"])
def test_certificates_are_verified(server, web, flac, tmp_path, certificate, way):
    authority = make_certificate(tmp_path / "authority.pem", "DNS:authority.invalid")
    name = "DNS:other.invalid" if certificate == "wrong-name" else "IP:127.0.0.1"
    own = make_certificate(tmp_path / "own.pem", name, None if certificate == "self-signed" else authority)
    server.environment["SSL_CERT_FILE"] = str(authority)
    with ExitStack() as stack:
        secure = stack.enter_context(closing(WebServer(own)))
        url = secure.add("/song", file(flac.read_bytes()))
        if way == "redirect":
            url = web.add("/moved", redirect(url))
        elif way == "playlist":
            url = web.add("/list", file(url))
        elif way != "direct":
            key = secure.add("/key", file(KEY)) if way == "hls-key" else None
            pieces = write_hls(secure if way == "hls-piece" else web, flac, tmp_path / "hls", key)
            media = (secure if way == "hls-list" else web).add("/media.m3u8", file(pieces))
            url = web.add("/master.m3u8", file(f"#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{media}\n"))
        listener = Listener(server)
        is_trusted = certificate == "good"
        assert (bool(listener.hear(url)), bool(secure.requests), not listener.error) == (is_trusted,) * 3


@pytest.mark.parametrize("way", ["redirect", "m3u", "hls", "concat"])
def test_nothing_leads_to_a_local_file(listener, web, flac, way):
    web.add(str(flac), file(flac.read_bytes()))
    routes = {
        "redirect": redirect(f"file://{web.host}{flac}"),
        "m3u": file(f"#EXTM3U\nfile://{flac}\n"),
        "hls": file(f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\nfile://{flac}\n#EXT-X-ENDLIST\n"),
        "concat": file(f"ffconcat version 1.0\nfile 'file:{flac}'\n"),
    }
    assert listener.hear(web.add("/trap", routes[way])) == b""
    assert listener.error


def test_a_password_is_sent_but_never_shown(server, listener, web, flac):
    def guarded(route):
        expected = "Basic " + base64.b64encode(b"me:secret").decode()
        refuse = answer(401, headers={"WWW-Authenticate": 'Basic realm="radio"', "Content-Length": 0})
        return lambda exchange: (route if exchange.headers["Authorization"] == expected else refuse)(exchange)

    song = web.add("/song", guarded(file(flac.read_bytes())))
    url = web.add("/list.m3u", guarded(file("song\nmissing\n"))).replace("//", "//me:secret@")
    assert listener.hear(url)
    client = listener.client
    client.run_list("clear", f"load {url}", "play 1")
    client.wait_for_status(state="stop")
    assert client.queue()[0] == song and "404" in listener.error
    replies = [client("status"), client("playlist"), client("playlistinfo"), client("listplaylist", url)]
    assert "secret" not in f"{replies} {server.log}"


PLAYLISTS = {
    "m3u": ("audio/x-mpegurl", "one\r\n../two?a=/b\r\nfile:///music/a.flac\r\nftp://{host}/x\r\n//{host}/three\r\n"),
    "pls": ("audio/x-scpls", "[Playlist]\nFile1=one\nTitle1=Caf\xe9\nFile2=/two?a=/b\nFile3=http://{host}/three\n"),
    "xspf": (
        "application/xspf+xml",
        "<playlist><trackList>"
        + "".join(f"<track><location>{name}</location></track>" for name in ("./one", "../two?a=/b", "/three"))
        + "</trackList></playlist>",
    ),
}


@pytest.mark.parametrize(
    ("suffix", "clue"), [("m3u", "suffix"), ("m3u", "type"), ("pls", "content"), ("xspf", "content")]
)
def test_a_remote_playlist_is_listed_and_loaded(server, radio, web, suffix, clue):
    kind, text = PLAYLISTS[suffix]
    route = file(text.format(host=web.host).encode("latin-1"), kind if clue == "type" else "text/plain")
    url = web.add("/moved", redirect(web.add(f"/in/list.{suffix if clue == 'suffix' else 'php'}", route) + "?id=1"))
    expected = [f"http://{web.host}/{path}" for path in ("in/one", "two?a=/b", "three")]
    assert radio("listplaylistinfo", url).values("file") == expected
    server.mpc("load", url)
    radio("load", url, "1:2")
    assert radio.queue() == [*expected, expected[1]]


def test_an_added_playlist_plays_its_first_station_that_works(server, radio, web, mp3):
    web.add("/live", station(mp3, b"One"))
    web.add("/inner.m3u", file("station.pls\nlive\n"))
    server.mpc("add", web.add("/station.pls", file("[playlist]\nFile1=gone\nFile2=inner.m3u\n")))
    server.mpc("play")
    wait_for_song(radio, Name="Harbour FM", Title="One")


def test_what_is_no_playlist_is_refused(radio, web, mp3):
    for route, message in [
        (answer(404), "404"),
        (station(mp3, b"One"), "No such playlist"),
        (file("<html>Not found</html>"), "No such playlist"),
        (file("#EXTM3U\n" * 600_000), "larger than 4 MiB"),
        (answer(200, b"#EXTM3U\n", stalls=True), "timed out"),
    ]:
        with pytest.raises(Ack, match=message):
            radio("load", web.add("/list.m3u", route))
    assert radio.queue() == []


def test_a_slow_playlist_delays_no_other_client(server, radio, web):
    def slow(exchange):
        wait_until(lambda: edits, "the other client's edit")
        file("http://" + web.host + "/late")(exchange)

    edits = []
    radio.send("command_list_begin", f"load {web.add('/list.m3u', slow)}", "command_list_end")
    wait_until(lambda: web.requests, "the request")
    edits.append(server.connect()("add", f"http://{web.host}/early"))
    radio.receive()
    assert radio.queue() == [f"http://{web.host}/early", f"http://{web.host}/late"]
