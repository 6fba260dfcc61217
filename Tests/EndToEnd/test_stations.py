"""Stations as they really behave, and servers that send what they should not."""

import array
import gzip
import itertools
import re
import threading
from contextlib import closing

import pytest
from harness.listener import Listener
from harness.songs import decode, ffmpeg, write_song
from harness.waiting import PATIENCE, wait_until
from harness.web import WebServer, answer, file, in_turn, make_certificate, redirect

# Of float stereo at 48 kHz.
SECOND = 48000 * 8
STATION: dict[str, object] = {"icy-name": "Harbour FM"}


@pytest.fixture
def web():
    with closing(WebServer()) as web:
        yield web


@pytest.fixture
def listener(server):
    return Listener(server)


@pytest.fixture(scope="module")
def flac(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("stations") / "a.flac", seconds=2)


@pytest.fixture(scope="module")
def mp3(flac):
    """Bare frames, as a station sends them."""
    return ffmpeg("-i", flac, "-id3v2_version", 0, "-write_xing", 0, "-f", "mp3", "-")


def endless(start, filler, headers):
    def route(exchange):
        exchange.begin(200, headers)
        exchange.wfile.write(start)
        while True:
            exchange.wfile.write(filler)

    return route


def hls(*pieces, target=2, is_live=False):
    entries = "".join(f"#EXTINF:{target},\n{piece}\n" for piece in pieces)
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:{target}\n{entries}" + ("" if is_live else "#EXT-X-ENDLIST\n")


def master(*lists):
    return "#EXTM3U\n" + "".join(f"#EXT-X-STREAM-INF:BANDWIDTH=1\n{name}\n" for name in lists)


@pytest.mark.parametrize(
    ("options", "headers"),
    [
        ("-f mp3", {**STATION, "Content-Type": "audio/mpeg"}),
        ("-f mp3 -ar 22050 -ac 1", {"Content-Type": "application/octet-stream"}),
        ("-f mp2", STATION),
        ("-f adts", {**STATION, "Content-Type": "audio/aacp"}),
        ("-f adts", {**STATION, "Content-Type": "audio/mpeg"}),
    ],
)
def test_a_station_that_is_joined_in_mid_frame_plays_from_little_sound(server, web, flac, options, headers):
    sound = ffmpeg("-i", flac, *options.split(), "-")[777:]
    client = server.start(server.configure())
    client.run_list(f"add {web.add('/live', answer(200, sound, headers, stalls=True))}", "play")
    wait_until(lambda: float(client.status()["elapsed"]) > 0.1, "sound")
    # A probe would have waited for more, until the connection was given up.
    assert (web.requests, web.hung_up.is_set()) == (["/live"], False)


@pytest.mark.parametrize("encoding", ["UTF-8", "binary"])
def test_a_content_encoding_that_is_none_does_no_harm(listener, web, flac, encoding):
    address = web.add("/a.flac", answer(200, flac.read_bytes(), {"Content-Encoding": encoding}))
    is_whole = listener.hear(address) == decode(flac, "s16le")
    assert (is_whole, listener.error) == (True, None)


def test_a_station_that_is_rejoined_leaves_no_gap(listener, web):
    source = "aevalsrc=0.4+0.1*random(0):s=48000:c=stereo:d=2"
    steady = ffmpeg("-f", "lavfi", "-i", source, "-f", "mp3", "-")[5000:-5000]
    last = endless(steady, bytes(1 << 20), STATION)
    heard = array.array("f", listener.hear(web.add("/live", in_turn([answer(200, steady, STATION), last]))))
    assert len(heard) > 2 * 96000 and min(heard[:-9216]) > 0.2


def test_shoutcasts_own_status_line_and_an_open_title_are_understood(server, web, mp3):
    def shoutcast(exchange):
        title = b"\2" + b"StreamTitle='Ann - It's'".ljust(32, b"\0")
        head = f"ICY 200 OK\r\nicy-name:Old FM\r\nicy-metaint:{len(mp3) // 2}\r\n\r\n"
        exchange.wfile.write(head.encode() + mp3[: len(mp3) // 2] + title + mp3[len(mp3) // 2 :])
        exchange.stall()

    client = server.start(server.configure())
    client.run_list(f"add {web.add('/live', shoutcast)}", "play")
    wanted = {"Name": "Old FM", "Title": "Ann - It's"}
    wait_until(lambda: wanted.items() <= dict(client("currentsong")).items(), "the title")


def test_hls_keeps_cookies_and_follows_a_list_that_has_moved(listener, web, mp3):
    def guarded(route, cookies):
        def check(exchange):
            sent = set(exchange.headers.get("Cookie", "").split("; "))
            (route if sent == cookies else answer(403))(exchange)

        return check

    web.add("/b/1.mp3", guarded(file(mp3), {"one=1", "two=2"}))
    web.add("/b/media", guarded(answer(200, hls("1.mp3").encode(), {"Set-Cookie": "two=2; Path=/"}), {"one=1"}))
    web.add("/a/media", redirect("/b/media"))
    url = web.add("/master.m3u8", answer(200, master("a/media").encode(), {"Set-Cookie": "one=1"}))
    assert len(listener.hear(url)) / SECOND == pytest.approx(2, abs=0.1) and not listener.error


def test_hls_takes_its_pieces_from_ranges_of_one_file(listener, web, flac, tmp_path):
    options = ["-hls_time", 0.5, "-hls_playlist_type", "vod", "-hls_segment_type", "fmp4", "-hls_flags", "single_file"]
    ffmpeg("-i", flac, "-c:a", "aac", *options, tmp_path / "list.m3u8")
    sound = (tmp_path / "list.m4s").read_bytes()
    url = web.add("/list.m3u8", file((tmp_path / "list.m3u8").read_text()))
    for route in (file(sound), answer(200, sound)):
        web.add("/list.m4s", route)
        assert len(listener.hear(url)) / SECOND == pytest.approx(2, abs=0.1) and not listener.error


def test_hls_that_starts_its_count_anew_is_rejoined(server, web, mp3):
    def numbered(first, piece):
        return file(hls(piece, target=1, is_live=True).replace("\n", f"\n#EXT-X-MEDIA-SEQUENCE:{first}\n", 1))

    for piece in ("/old.mp3", "/new.mp3"):
        web.add(piece, file(mp3))
    url = web.add("/live.m3u8", in_turn([numbered(900, "old.mp3"), *[numbered(0, "new.mp3")] * 99]))
    server.start(server.configure()).run_list(f"add {url}", "play")
    wait_until(lambda: "/new.mp3" in web.requests, "the new piece")


@pytest.mark.parametrize("is_cut", [False, True])
def test_hls_reports_a_piece_that_it_skips(server, listener, web, mp3, is_cut):
    web.add("/good.mp3", file(mp3))
    web.add("/bad.mp3", answer(200, mp3[:400], {"Content-Length": len(mp3)}) if is_cut else answer(404))
    heard = listener.hear(web.add("/list.m3u8", file(hls("good.mp3", "bad.mp3", "good.mp3"))))
    cause = "The connection was lost" if is_cut else "Server returned 404"
    assert len(heard) / SECOND == pytest.approx(4, abs=0.2)
    assert f"A piece was skipped: {cause}" in listener.error
    assert f"Skipped http://{web.host}/bad.mp3, a piece of a stream: {cause}" in server.log


@pytest.mark.parametrize("seconds", [0.5, 4], ids=["small", "large"])
def test_a_chained_ogg_flac_file_plays_to_its_end(listener, web, tmp_path, seconds):
    links = [tmp_path / f"{seed}.oga" for seed in (1, 2)]
    for seed, link in enumerate(links):
        noise = [word for side in (0, 9) for word in ("-f", "lavfi", "-i", f"anoisesrc=d={seconds}:seed={seed + side}")]
        ffmpeg(*noise, "-filter_complex", "amerge", "-sample_fmt", "s16", "-c:a", "flac", link)
    heard = listener.hear(web.add("/chain.oga", file(b"".join(link.read_bytes() for link in links))))
    assert (heard == b"".join(decode(link, "s16le") for link in links), listener.error) == (True, None)


def test_a_gain_in_the_address_stands_in_for_replaygain(listener, web, flac):
    def peak(address):
        return max(array.array("h", listener.hear(address)))

    url = web.add("/a%20b.flac", file(flac.read_bytes())).replace("%20", " ")
    plain = peak(url + "#gain=-6")
    listener.client("replay_gain_mode", "album")
    assert [
        peak(url + fragment) / plain for fragment in ("#gain=-6.0", "#x=1&GAIN=+3,5", "#gain=loud")
    ] == pytest.approx([0.501, 1.496, 1], abs=0.005)
    assert set(web.requests) == {"/a%20b.flac"}


def test_a_certificate_for_another_host_is_named_as_the_cause(server, tmp_path, flac):
    authority = make_certificate(tmp_path / "authority.pem", "DNS:authority.invalid")
    server.environment["SSL_CERT_FILE"] = str(authority)
    with closing(WebServer(make_certificate(tmp_path / "own.pem", "DNS:other.invalid", authority))) as secure:
        listener = Listener(server)
        assert listener.hear(secure.add("/song", file(flac.read_bytes()))) == b""
        assert re.search("certificate is not trusted .* '127.0.0.1'", listener.error or "")


def test_a_proxy_in_the_environment_is_used(server, web, flac):
    server.environment["http_proxy"] = f"http://{web.host}"
    url = f"http://127.0.0.1:{server.reserve_port()}/song"
    web.add(url, file(flac.read_bytes()))
    is_exact = Listener(server).hear(url) == decode(flac, "s16le")
    assert is_exact


def test_whatever_a_server_sends_ends_with_its_cause(listener, web, flac, mp3):
    def endless_headers(exchange):
        exchange.wfile.write(b"HTTP/1.0 200 OK\r\n")
        for number in itertools.count():
            exchange.wfile.write(b"X-%d: more\r\n" % number)

    def deeper(exchange):
        file(master(f"/deeper?{len(web.requests)}"))(exchange)

    zeros = bytes(1 << 20)
    aac, ogg = (ffmpeg("-i", flac, "-f", name, "-") for name in ("adts", "ogg"))
    web.add("/tiny.mp3", file(mp3[:384]))
    web.add("/zeros.mp3", endless(mp3, zeros, {}))
    web.add("/comments.m3u8", endless(b"#EXTM3U\n", b"#" * 1000 + b"\n", {}))
    cases = [
        ("/mp3", endless(mp3, zeros, STATION), "MiB that hold no sound", 1),
        ("/aac", endless(aac, zeros, {}), "bytes that hold no sound", 1),
        ("/ogg", endless(ogg, zeros, {}), "bytes that hold no sound", 1),
        ("/bare", endless(mp3, zeros, {}), "MiB that hold no sound", 1),
        ("/sized", endless(mp3, zeros, {"Content-Length": 1 << 40}), "MiB that hold no sound", 1),
        ("/packed", answer(200, gzip.compress(mp3 + zeros * 99), {"Content-Encoding": "gzip"}), "hold no sound", 1),
        ("/junk", endless(b"", zeros, STATION), "Not a known audio format", 1),
        ("/piece.m3u8", file(hls("zeros.mp3")), "MiB that hold no sound", 2),
        ("/headers", endless_headers, "too many headers", 1),
        ("/loop", redirect("/loop"), "redirects in a loop", 11),
        ("/self.m3u", file("#EXTM3U\nself.m3u\n"), "only other playlists", 1),
        ("/self.m3u8", file(master("self.m3u8")), "names itself", 1),
        ("/deeper", deeper, "only further lists", 5),
        ("/wide.m3u8", file(master(*map(str, range(9000)))), "too many others", 1),
        ("/long.m3u8", file(master("comments.m3u8")), "larger than 4 MiB", 2),
        ("/gone.m3u8", file(hls(*["gone"] * 9000)), "404", 11),
        ("/crumbs.m3u8", file(hls(*["tiny.mp3"] * 9000)), "too many requests", 200),
    ]
    for path, route, cause, most_requests in cases:
        web.requests.clear()
        listener.hear(web.add(path, route))
        assert cause in (listener.error or ""), path
        assert len(web.requests) <= most_requests, path


def test_servers_that_keep_a_listener_waiting_are_given_up(server, web, mp3):
    def trickle(exchange):
        exchange.begin(200, STATION)
        while not is_over.wait(0.5):
            exchange.wfile.write(b"\0")

    is_over = threading.Event()
    web.add("/piece.mp3", file(mp3))
    cases = {
        web.add("/stale.m3u8", file(hls("piece.mp3", target=0, is_live=True))): "gains no new sound",
        web.add("/trickle", trickle): "too slowly",
    }
    client = server.start(
        server.configure(outputs="".join(f'audio_output {{\n type "null"\n name "{name}"\n}}\n' for name in (0, 1)))
    )
    # Each has a room of its own, so that they wait at the same time.
    rooms = [server.connect() for _ in cases]
    for number, (room, url) in enumerate(zip(rooms, cases, strict=True)):
        client("newpartition", f"room{number}")
        room.run_list(f"partition room{number}", f"moveoutput {number}", f"add {url}", "play")
    for room, cause in zip(rooms, cases.values(), strict=True):
        room.wait_for_status(state="stop")
        assert cause in room.status()["error"]
    is_over.set()
    assert web.requests.count("/stale.m3u8") < 2 * PATIENCE and web.requests.count("/piece.mp3") == 1


@pytest.mark.parametrize("modes", [[], ["single 1"]])
def test_songs_with_next_to_no_sound_do_not_repeat(server, web, flac, modes):
    empty = ffmpeg("-i", flac, "-t", 0, "-f", "wav", "-")
    (server.music / "empty.wav").write_bytes(empty)
    client = server.start(server.configure())
    for uri in ("empty.wav", web.add("/blip", answer(200, ffmpeg("-i", flac, "-t", 0.01, "-f", "wav", "-")))):
        client.run_list("clear", f"add {uri}", f"add {uri}", "repeat 1", *modes, "play")
        client.wait_for_status(state="stop")
        assert "next to no sound" in client.status()["error"]
    assert len(web.requests) <= 4
