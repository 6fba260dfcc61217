"""The httpd output, with ffmpeg and plain sockets as listeners."""

import re
import socket
import urllib.error
import urllib.request

import pytest
from harness.server import output_block
from harness.songs import frame_numbers, runs, seconds_of_tone, write_counting_song, write_long_song, write_tone
from harness.waiting import PATIENCE, wait_until

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def start(server, others="", **parameters):
    port = server.reserve_port()
    client = server.start(server.configure(outputs=output_block("httpd", port=port, **parameters) + others))
    wait_until(lambda: "streams on" in server.log, "the stream's port")
    client("add", "/")
    return client, port


def listen(port, **headers):
    return DIRECT.open(urllib.request.Request(f"http://127.0.0.1:{port}/mpd.ogg", headers=headers), timeout=PATIENCE)


def listen_with_ffmpeg(server, port, rate):
    """Returns the file that the sound goes to, once the silence before the first song has begun to arrive."""
    sound = server.home / "heard"
    source = ["-probesize", 4096, "-analyzeduration", 1, "-i", f"http://127.0.0.1:{port}/"]
    server.spawn("ffmpeg", "-v", "error", *source, "-ar", rate, "-f", "s16le", "-flush_packets", 1, "-", stdout=sound)
    return sound


def is_refused(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.mark.parametrize(
    ("media_type", "parameters"),
    [
        ("audio/mpeg", {"encoder": "lame", "bitrate": 128}),
        ("audio/mpeg", {"encoder": "LAME", "quality": "2.0", "format": "96000:24:2"}),
        ("audio/ogg", {"quality": "5.0"}),
        ("audio/ogg", {"encoder": "vorbis", "bitrate": 128, "format": "44100:16:2"}),
        ("audio/ogg", {"encoder": "opus", "bitrate": 96000, "signal": "music", "complexity": 5}),
        ("audio/flac", {"encoder": "flac", "compression": 8, "format": "48000:24:2"}),
        ("audio/wav", {"encoder": "wave", "format": "48000:24:2"}),
    ],
)
def test_ffmpeg_hears_songs_of_any_rate_from_each_encoder(server, media_type, parameters):
    write_tone(server.music / "1.flac", 1000, seconds=0.5, rate=44100)
    write_tone(server.music / "2.flac", 2000, seconds=0.5, rate=96000)
    client, port = start(server, **parameters)
    with listen(port) as response:
        assert response.headers["Content-Type"] == media_type
    sound = listen_with_ffmpeg(server, port, 16000)
    client("repeat", 1)
    client("play")
    wait_until(lambda: all(seconds_of_tone(sound.read_bytes(), pitch, 16000) > 0.4 for pitch in (1000, 2000)), "both")


@pytest.mark.parametrize("encoder", ["flac", "wave"])
def test_a_lossless_stream_is_exact_and_outlasts_a_pause_and_a_stop(server, encoder):
    write_counting_song(server.music / "song.flac", seconds=2, rate=44100)
    client, port = start(server, encoder=encoder, always_on="yes")
    sound = listen_with_ffmpeg(server, port, 44100)
    wait_until(sound.read_bytes, "silence")
    client("play")
    wait_until(lambda: frame_numbers(sound.read_bytes()), "sound")
    client("pause", 1)
    size = len(sound.read_bytes())
    wait_until(lambda: len(sound.read_bytes()) > size + 100_000, "silence during the pause")
    client("pause", 0)
    wait_until(lambda: frame_numbers(sound.read_bytes())[-1] == 88200, "the end")
    assert runs(frame_numbers(sound.read_bytes())) == [range(1, 88201)]


def test_titles_reach_a_listener_that_asks(server):
    write_long_song(server.music / "1.flac", artist="Björk", title="Jóga';StreamUrl='x")
    write_long_song(server.music / "2.flac")
    client, port = start(server, encoder="lame", bitrate=320, genre="Pop", website="http://example.org")
    with listen(port) as response:
        assert "icy-metaint" not in response.headers
    with listen(port, **{"Icy-MetaData": "1"}) as response:
        assert [response.headers[f"icy-{name}"] for name in ("name", "genre")] == ["Out", "Pop"]

        def next_title():
            for _ in range(200):
                response.read(int(response.headers["icy-metaint"]))
                if block := response.read(16 * response.read(1)[0]):
                    return re.findall(r"^StreamTitle='(.*?)';\0*$", block.decode())

        client("play")
        assert next_title() == ["Björk - Jóga' ;StreamUrl='x"]
        client("next")
        assert next_title() == ["2.flac"]


def test_a_stalled_listener_and_a_stalled_output_hold_up_nothing(server):
    write_counting_song(server.music / "song.flac", seconds=4, rate=384000)
    stalled = output_block("pipe", "Stalled", command=f"while test -d {server.home}; do sleep 0.2; done")
    unread = output_block("fifo", "Unread", path="~/fifo")
    client, port = start(server, stalled + unread, encoder="wave", format="384000:16:2")
    with socket.socket() as sleeper:
        sleeper.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        sleeper.connect(("127.0.0.1", port))
        sleeper.sendall(b"GET / HTTP/1.0\r\n\r\n")
        sound = listen_with_ffmpeg(server, port, 384000)
        wait_until(sound.read_bytes, "silence")
        client("play")
        client.wait_for_status(state="stop")
        wait_until(lambda: sound.read_bytes().endswith(bytes(4000)), "the end")
        assert runs(frame_numbers(sound.read_bytes())) == [range(1, 4 * 384000 + 1)]
        assert "error" not in client.status()
        client("disableoutput", 0)
        wait_until(lambda: is_refused(port), "the port to close")


def test_the_port_is_on_loopback_and_follows_the_output(server):
    client, port = start(server, max_clients=1)
    assert re.search(rf"streams on 127.0.0.1:{port}(, \[::1\]:{port})?; for a phone", server.log)
    with listen(port) as response:
        with pytest.raises(urllib.error.HTTPError, match="503"):
            listen(port)
        assert response.read(4) == b"OggS"
        client("disableoutput", 0)
        response.read()
    wait_until(lambda: is_refused(port), "the port to close")
    client("enableoutput", 0)
    wait_until(lambda: server.log.count("streams on") == 2, "the port to open")
    with listen(port) as response:
        assert response.read(4) == b"OggS"


def test_a_taken_port_is_an_error_until_it_is_free(server):
    write_long_song(server.music / "song.flac")
    with socket.create_server(("127.0.0.1", 0)) as rival:
        port = rival.getsockname()[1]
        client = server.start(server.configure(outputs=output_block("httpd", port=port)))
        client.run_list("add /", "play")
        client.wait_for_status(state="pause")
        assert f"127.0.0.1:{port}: Address already in use" in client.status()["error"]
    client("play")
    wait_until(lambda: not is_refused(port), "the port to open")
