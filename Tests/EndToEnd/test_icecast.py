"""Radio from Icecast, with FFmpeg as its source; and to it, with FFmpeg as its listener."""

import base64
import contextlib
import json
import os
import socket
import subprocess
import urllib.parse
import urllib.request

import pytest
from harness.server import Server, output_block
from harness.songs import SWEEPS, ffmpeg, seconds_of_tone, write_tone
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.peers

CONFIGURATION = """<icecast>
<authentication><source-password>source</source-password></authentication>
<listen-socket><port>{port}</port><bind-address>127.0.0.1</bind-address></listen-socket>
<paths><logdir>/</logdir><webroot>/usr/share/icecast2/web</webroot><adminroot>/usr/share/icecast2/admin</adminroot></paths>
<logging><accesslog>-</accesslog><errorlog>-</errorlog></logging>
<security><chroot>0</chroot>{owner}</security>
</icecast>"""
# Icecast refuses to run as root.
OWNER = "<changeowner><user>nobody</user><group>nogroup</group></changeowner>"
FORMATS = {
    "mp3": ("libmp3lame", "mp3", "audio/mpeg"),
    "aac": ("aac", "adts", "audio/aac"),
    "ogg": ("libvorbis", "ogg", "application/ogg"),
    "opus": ("libopus", "ogg", "application/ogg"),
}


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def fetch(url, timeout=PATIENCE):
    """The start of the body, or nothing if the request fails."""
    login = {"Authorization": "Basic " + base64.b64encode(b"source:source").decode()}
    with contextlib.suppress(OSError):
        with urllib.request.urlopen(urllib.request.Request(url, headers=login), timeout=timeout) as response:
            return response.read(2000)
    return b""


@pytest.fixture(scope="module")
def icecast(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("icecast")
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        port = holder.getsockname()[1]
        (tmp_path / "icecast.xml").write_text(CONFIGURATION.format(port=port, owner=OWNER if os.getuid() == 0 else ""))
        with running("icecast2", "-c", tmp_path / "icecast.xml"):
            # Icecast may never answer a connection that it accepts while it starts.
            wait_until(lambda: fetch(f"http://127.0.0.1:{port}/status-json.xsl", 2), "Icecast to listen")
            yield f"127.0.0.1:{port}"


@contextlib.contextmanager
def on_air(host, suffix, title):
    codec, container, kind = FORMATS[suffix]
    source = ["-re", "-f", "lavfi", "-i", SWEEPS.format(rate=48000), "-c:a", codec, "-metadata", f"title={title}"]
    target = ["-f", container, "-content_type", kind, "-ice_name", "Harbour FM"]
    with running("ffmpeg", "-v", "error", *source, *target, f"icecast://source:source@{host}/live.{suffix}"):
        wait_until(lambda: fetch(f"http://{host}/live.{suffix}"), "the source")
        if container != "ogg":
            assert fetch(f"http://{host}/admin/metadata?mount=/live.{suffix}&mode=updinfo&song={title}")
        yield


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_station_plays_from_its_m3u_and_outlives_its_source(server, icecast, suffix):
    def is_playing(title):
        return {"Name": "Harbour FM", "Title": title}.items() <= dict(client("currentsong")).items()

    client = server.start(server.configure())
    with on_air(icecast, suffix, "One"):
        server.mpc("add", f"http://{icecast}/live.{suffix}.m3u")
        server.mpc("play")
        wait_until(lambda: is_playing("One") and float(client.status()["elapsed"]) > 2, "the first title")
    with on_air(icecast, suffix, "Two"):
        wait_until(lambda: is_playing("Two"), "the second title")
        assert "error" not in client.status()


@pytest.fixture
def mount(server, icecast):
    """The address of a mount that no other test has."""
    return f"http://{icecast}/{server.home.name}"


def source(mount):
    """What Icecast tells of it, which is nothing unless it has a source."""
    host, _, name = mount.rpartition("/")
    reply = json.loads(fetch(f"{host}/status-json.xsl?mount=/{name}") or "{}")
    return reply.get("icestats", {}).get("source", {})


def start_shouting(server, mount, **parameters):
    url = urllib.parse.urlsplit(mount)
    address = {"host": url.hostname, "port": url.port, "mount": url.path, "password": "source"}
    client = server.start(server.configure(outputs=output_block("shout", "Harbour FM", **{**address, **parameters})))
    client.run_list("add /", "repeat 1", "single 1", "play")
    return client


def listen(mount, seconds):
    probe = ["-probesize", 4096, "-analyzeduration", 1, "-seekable", 0]
    return ffmpeg(*probe, "-i", mount, "-t", seconds, "-ar", 48000, "-f", "s16le", "-")


@pytest.mark.parametrize("encoder", ["lame", "vorbis", "opus", "flac"])
def test_shout_sends_the_sound_and_each_title(server, mount, encoder):
    for number, title in enumerate(["One", "Two"]):
        write_tone(server.music / f"{number}.flac", 1000, seconds=30, rate=48000, title=title)
    client = start_shouting(server, mount, encoder=encoder, genre="Folk")
    wait_until(lambda: source(mount).get("server_name") == "Harbour FM", "the source")
    assert source(mount)["genre"] == "Folk"
    wait_until(lambda: seconds_of_tone(listen(mount, 0.5), 1000, 48000) >= 0.3, "the tone")
    # Icecast reads no titles from Opus or FLAC, so a second rondo listens for them.
    with contextlib.closing(Server()) as other:
        radio = other.start(other.configure())
        radio.run_list(f"add {mount}", "play")
        wait_until(lambda: radio("currentsong").values("Title") == ["One"], "the first title")
        client("next")
        wait_until(lambda: radio("currentsong").values("Title") == ["Two"], "the second title")
    assert "error" not in client.status()


@pytest.mark.parametrize("always_on", ["yes", "no"])
def test_shout_sends_silence_in_a_pause_and_leaves_at_a_stop(server, mount, always_on):
    write_tone(server.music / "a.flac", 1000, seconds=30, rate=48000)
    client = start_shouting(server, mount, encoder="lame", bitrate=320, always_on=always_on)
    wait_until(lambda: source(mount), "the source")
    client("stop" if always_on == "yes" else "pause")
    wait_until(lambda: set(listen(mount, 0.5)) == {0}, "silence")
    client("stop")
    client("play")
    wait_until(lambda: float(client.status()["elapsed"]) > 0.5, "the song again")
    assert "error" not in client.status()
    client.run_list("disableoutput 0" if always_on == "yes" else "stop")
    wait_until(lambda: not source(mount), "the source to leave")


def test_shout_names_a_wrong_password_and_an_absent_server(server, mount):
    write_tone(server.music / "a.flac", 1000, seconds=1, rate=48000)
    absent = f"127.0.0.1:{server.reserve_port()}"
    for url, password, cause in [
        (mount, "wrong", "refuses the login"),
        (f"http://{absent}/live", "source", f"{absent}: "),
    ]:
        client = start_shouting(server, url, password=password)
        client.wait_for_status(state="pause")
        assert cause in client.status()["error"]
        client("stop")
        server.stop()
