"""What the web port gives, and to whom."""

import gzip
import random
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from harness.server import REPOSITORY
from harness.songs import decode, ffmpeg, write_song
from harness.waiting import PATIENCE
from harness.web import WebServer
from harness.web import file as served_file
from mutagen.flac import FLAC, Picture

PAGE = REPOSITORY / "Web"


@pytest.fixture
def web(web_port):
    def request(path, body=None, headers=None, **query):
        own = {"Origin": f"http://127.0.0.1:{web_port}"} if body is not None else {}
        sent = {name: value for name, value in (own | (headers or {})).items() if value}
        with closing(HTTPConnection("127.0.0.1", web_port, timeout=PATIENCE)) as connection:
            connection.request("GET" if body is None else "POST", f"{path}?{urlencode(query)}", body, sent)
            response = connection.getresponse()
            return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())

    return request


@pytest.fixture
def start(server, web_port):
    def start(*settings):
        file = server.configure(f'web_port "{web_port}"', 'local_permissions "read,control"', *settings)
        return server.start(file, address=server.runtime / "mpd/socket")

    return start


def test_every_file_of_the_page_is_served_with_its_protections(start, web):
    start()
    for file in filter(lambda path: path.is_file(), PAGE.rglob("*")):
        response = web(f"/{file.relative_to(PAGE)}")
        assert response.body == file.read_bytes() or b"{{version}}" in file.read_bytes(), file
        assert b"{{version}}" not in response.body, file
        assert response.headers.get("X-Content-Type-Options") == "nosniff"
        assert response.headers.get("Content-Security-Policy").startswith("default-src 'none'; script-src 'self';")
    assert web("/", headers={"If-None-Match": web("/index.html").headers.get("ETag")}).status == 304
    assert web("/../Package.swift").status == 404


def test_text_is_compressed_and_a_version_of_the_page_is_kept_for_good(start, web):
    start()
    folder = f"v/{web('/version').body.decode().strip()}"
    assert f'src="{folder}/app.js"'.encode() in web("/").body
    script = web(f"/{folder}/app.js", headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(script.body) == (PAGE / "app.js").read_bytes()
    assert "immutable" in script.headers["Cache-Control"] and web("/").headers["Cache-Control"] == "no-cache"
    assert web("/v/older/app.js").status == 404
    long_list = "commands\n" * 200
    compressed = web("/commands", long_list, {"Accept-Encoding": "gzip"}).body
    assert gzip.decompress(compressed) == web("/commands", long_list).body


def test_only_this_machines_names_are_served(start, web):
    start('web_hosts "Music.example, 203.0.113.7"')
    ours = ["localhost", "LOCALHOST:1", "[::1]:6680", socket.gethostname(), "music.example:80", "203.0.113.7"]
    foreign = ["other.example", "localhost.other.example", "203.0.113.8", "[2001:db8::1]", "[", ":"]
    assert [host for host in ours + foreign if web("/", headers={"Host": host}).status == 200] == ours


def test_commands_come_only_from_the_pages_own_origin(start, web):
    client = start()
    for origin in (None, "null", "http://other.example", "http://127.0.0.1:1"):
        assert web("/commands", "repeat 1", {"Origin": origin}).status == 403
    assert web("/commands").status == 405
    assert web("/cover", headers={"Sec-Fetch-Site": "cross-site"}).status == 403
    assert client.status()["repeat"] == "0"
    assert web("/commands", "repeat 1\r\nping\r\n").body == b"list_OK\nlist_OK\nOK\n"
    assert client.status()["repeat"] == "1"


def test_a_browser_is_neither_local_nor_the_owner(server, start, web):
    start()
    for command in ("config", "add /etc/hostname", f"sourceadd home {server.runtime}", "sourcebrowse /"):
        assert web("/commands", command).body.startswith(b"ACK [4@0]"), command


def test_a_request_past_the_limit_is_refused_unread(start, web):
    start()
    assert web("/commands", "ping".ljust(1023).join(["", *["\n"] * 1024])).body.count(b"list_OK") == 1024
    assert web("/commands", "", {"Content-Length": str(2**20 + 1)}).status == 413


def test_a_password_guards_commands_events_covers_and_audio(server, start, web):
    write_song(server.music / "a.flac")
    start('password "secret@read,control"')
    assert web("/commands", "status").body.startswith(b"ACK [4@0]")
    wrong = web("/commands", "status", {"Rondo-Password": b"guess".hex()})
    assert wrong.body.startswith(b"ACK [3@0]") and not wrong.headers.get("Rondo-Ticket")
    for path in ("/events", "/cover", "/audio", "/audio.wav"):
        assert web(path, uri="a.flac", ticket="guess").status == 403

    ticket = web("/commands", "status", {"Rondo-Password": b"secret".hex()}).headers.get("Rondo-Ticket")
    assert [web(path, uri="a.flac", ticket=ticket).status for path in ("/cover", "/audio", "/audio.wav")] == [200] * 3
    assert web("/commands", "repeat 1", ticket=ticket).body.startswith(b"ACK [4@0]")
    assert "secret" not in server.log


def test_only_the_librarys_songs_are_served(server, start, web):
    outside = write_song(server.home / "outside.flac")
    swapped = write_song(server.music / "a.flac")
    start()
    swapped.unlink()
    swapped.symlink_to(server.home / ".local/share/rondo/owner-password")
    for uri in ("../outside.flac", outside, f"file://{outside}", "", "a.flac"):
        assert web("/audio", uri=uri).status == 404, uri


@pytest.mark.parametrize("path", ["/audio", "/audio.wav"])
def test_any_range_is_that_part_of_the_whole(server, start, web, path):
    song = write_song(server.music / "a.flac", seconds=2, rate=44100)
    start()
    whole = web(path, uri="a.flac").body
    if path == "/audio":
        assert whole == song.read_bytes()
    else:
        (server.home / "a.wav").write_bytes(whole)
        assert decode(server.home / "a.wav", "s16le") == decode(song, "s16le")
    dice, size = random.Random(1), len(whole)
    parts = {"0-1": whole[:2], "43-46": whole[43:47], "-5": whole[-5:], f"9-{2**63 - 1}": whole[9:], "7-": whole[7:]}
    for first, last in (sorted(dice.sample(range(size), 2)) for _ in range(20)):
        parts[f"{first}-{last}"] = whole[first : last + 1]
    for asked, part in parts.items():
        response = web(path, headers={"Range": f"bytes={asked}"}, uri="a.flac")
        assert (response.status, response.body == part) == (206, True), asked
    assert [
        web(path, headers={"Range": asked}, uri="a.flac").status
        for asked in (f"bytes={size}-", "bytes=-0", "bytes=5-1", "bytes=x", "bytes=0-1,4-5")
    ] == [416, 416, 200, 200, 200]


def test_audio_is_transcoded_on_request_and_never_upwards(server, start, web):
    write_song(server.music / "a.flac", seconds=2, rate=44100)
    small = write_song(server.music / "b.mp3")
    start()
    assert web("/audio", uri="b.mp3", format="mp3", kilobits=320).body == small.read_bytes()
    tail = web("/audio", headers={"Range": "bytes=-128"}, uri="a.flac", kilobits=128)
    whole = web("/audio", uri="a.flac", kilobits=128)
    assert (whole.headers["Content-Type"], int(whole.headers["Content-Length"])) == ("audio/mpeg", len(whole.body))
    assert (tail.status, tail.body) == (206, whole.body[-128:])
    (server.home / "a.mp3").write_bytes(whole.body)
    assert len(decode(server.home / "a.mp3", "s16le")) == 2 * 44100 * 4
    (server.home / "a.opus").write_bytes(web("/audio", uri="a.flac", format="opus").body)
    assert len(decode(server.home / "a.opus", "s16le")) == 2 * 48000 * 4
    assert web("/audio", uri="a.flac", format="wma").status == 404


def test_a_download_is_resumed_only_while_its_file_is_the_same(server, start, web):
    song = write_song(server.music / "a.flac")
    start('auto_update "no"')
    tag = web("/audio", uri="a.flac").headers["ETag"]
    assert web("/audio", headers={"If-None-Match": tag}, uri="a.flac").status == 304
    assert web("/audio", headers={"Range": "bytes=9-", "If-Range": tag}, uri="a.flac").status == 206
    song.unlink()
    write_song(song, seconds=2)
    assert web("/audio", headers={"Range": "bytes=9-", "If-Range": tag}, uri="a.flac").body == song.read_bytes()


def test_a_cue_track_is_served_as_its_part_of_the_file(server, start, web):
    song = write_song(server.music / "a.flac", seconds=3)
    tracks = "".join(f"TRACK 0{number + 1} AUDIO\nINDEX 01 00:0{number}:00\n" for number in range(3))
    (server.music / "a.cue").write_text(f'FILE "a.flac" WAVE\n{tracks}')
    start()
    second = decode(song, "s16le")[48000 * 4 : 2 * 48000 * 4]
    for path in ["/audio", "/audio.wav"]:
        assert web(path, uri="a.cue/track0002").body[44:] == second


def test_songs_that_no_signature_announces_are_served(server, start, web):
    junk = write_song(server.music / "junk.mp3")
    junk.write_bytes(b"junk" + junk.read_bytes())
    for name in ["a.ac3", "a.caf", "a.au"]:
        ffmpeg("-i", junk, server.music / name)
    start()
    for song in server.music.iterdir():
        assert web("/audio", uri=song.name).body == song.read_bytes(), song.name


def size_of(jpeg):
    command = ["ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "stream=codec_name,width,height", "-"]
    return subprocess.run(command, input=jpeg, capture_output=True, check=True).stdout.decode().strip()


def test_covers_are_small_jpeg_files_whatever_the_file_says(server, start, web):
    picture = Picture()
    picture.mime, picture.data = "text/html", b"<script>alert(1)</script>"
    song = FLAC(write_song(server.music / "a.flac"))
    song.add_picture(picture)
    song.save()
    start()
    assert b"script" not in web("/cover", uri="a.flac").body

    ffmpeg("-f", "lavfi", "-i", "color=red:1000x500", "-frames:v", 1, server.music / "Folder.png")
    response = web("/cover", uri="a.flac", edge=128)
    assert (response.headers.get("Content-Type"), size_of(response.body)) == ("image/jpeg", "mjpeg,128,64")

    picture.data = ffmpeg("-f", "lavfi", "-i", "color=red:300x300", "-frames:v", 1, "-f", "webp", "-")
    song.clear_pictures()
    song.add_picture(picture)
    song.save()
    assert size_of(web("/cover", uri="a.flac", edge=400).body) == "mjpeg,300,300"


def test_thumbnails_outlive_a_restart_unless_they_are_damaged_or_their_picture_changes(server, start, web):
    write_song(server.music / "a.flac")
    ffmpeg("-f", "lavfi", "-i", "color=red:1000x500", "-frames:v", 1, server.music / "cover.png")
    start()
    made = web("/cover", uri="a.flac", edge=128).body
    [kept] = (server.home / ".local/share/rondo/thumbnails").iterdir()
    marked = made[:-2] + b"\0" + made[-2:]
    for content, expected in [(marked, marked), (made[:100], made)]:
        server.stop()
        kept.write_bytes(content)
        start()
        assert web("/cover", uri="a.flac", edge=128).body == expected
    ffmpeg("-y", "-f", "lavfi", "-i", "color=red:500x1000", "-frames:v", 1, server.music / "cover.png")
    assert size_of(web("/cover", uri="a.flac", edge=128).body) == "mjpeg,64,128"


def test_a_station_is_relayed_as_mp3_to_whoever_may_play_it(server, start, web):
    sound = write_song(server.home / "live.ogg", seconds=2).read_bytes()
    with closing(WebServer()) as stations:
        listed, other = (stations.add(path, served_file(sound, "audio/ogg")) for path in ("/listed", "/other"))
        client = start('default_permissions "read"', 'password "secret@admin"')
        client("password", "secret")
        client("stationadd", "Listed", listed)
        response = web("/radio", uri=listed)
        assert [web("/radio", uri=uri).status for uri in (other, "/etc/hostname")] == [403, 403]
        assert "/other" not in stations.requests
    (server.home / "relayed.mp3").write_bytes(response.body)
    assert response.headers["Content-Type"] == "audio/mpeg"
    assert len(decode(server.home / "relayed.mp3", "s16le")) == pytest.approx(2 * 48000 * 4, rel=0.05)


def test_a_web_port_that_was_asked_for_must_be_free(server, web_port):
    with socket.create_server(("127.0.0.1", web_port)):
        result = server.run_to_exit(server.music, "--port", server.port, "--web-port", web_port)
    assert result.returncode == 1 and "--web-port" in result.stderr


def test_the_owners_link_is_kept_out_of_a_log(server, start, web_port):
    start()
    assert f"Web remote: http://localhost:{web_port}/\n" in server.log


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "x-real-ip"])
@pytest.mark.parametrize("setting", ["", 'default_permissions "read"', 'host_permissions "127.0.0.1 read"'])
def test_behind_a_proxy_nobody_has_rights_before_logging_in(server, start, web, header, setting):
    write_song(server.music / "a.flac")
    start(setting)
    proxied = {header: "127.0.0.1"}
    assert web("/", headers=proxied).status == 200
    assert web("/commands", "status", proxied).body.endswith(b"log in with a password\n")
    for path in ("/events", "/cover", "/audio", "/audio.wav"):
        response = web(path, headers=proxied, uri="a.flac")
        assert (response.status, b"log in" in response.body) == (403, True), path

    password = (server.home / ".local/share/rondo/owner-password").read_bytes().strip()
    response = web("/commands", "status", proxied | {"Rondo-Password": password.hex()})
    assert response.body.endswith(b"\nOK\n")
    assert web("/audio", headers=proxied, uri="a.flac", ticket=response.headers["Rondo-Ticket"]).status == 200


def test_a_refusal_can_name_what_it_needs(start, web):
    start('password "secret@read"', 'default_permissions "admin"')
    asking = {"Rondo-Needs": "1"}
    assert web("/commands", "status", asking).body.endswith(b"\nneeds: permission\n")
    assert web("/commands", "sourcebrowse", asking).body.endswith(b"\nneeds: owner\n")
    assert web("/commands", "sourcebrowse").body.count(b"\n") == 1


def test_a_body_is_one_list_whatever_it_holds(start, web):
    start()
    assert web("/commands", "\r\nping\n\n  \nping").body == b"list_OK\nlist_OK\nOK\n"
    assert web("/commands", "ping\nidle").body.startswith(b"list_OK\nACK [2@1] {idle}")
    assert web("/commands", "command_list_end\nping").body.startswith(b"ACK [5@0]")
    assert web("/commands", "ping " + "x" * 2**16).body.startswith(b"ACK [2@0]")
