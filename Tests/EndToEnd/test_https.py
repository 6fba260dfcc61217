"""The web port over TLS: with rondo's own authority, with the user's certificate, and behind Caddy."""

import json
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing

import pytest
from harness.page_client import PageClient
from harness.songs import write_song
from harness.waiting import wait_until
from harness.web import make_certificate


@pytest.fixture
def https_port(server):
    return server.reserve_port()


@pytest.fixture
def start(server, web_port, https_port):
    return lambda *settings: server.start(
        server.configure(f'web_port "{web_port}"', f'https_port "{https_port}"', *settings)
    )


def trusting(certificate):
    """As strict as OpenSSL can be."""
    context = ssl.create_default_context(cadata=certificate)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


def authority(web_port):
    return PageClient(web_port).request("/certificate").body


def handshake(port, trust, name):
    with trust.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname=name) as connection:
        return connection.getpeercert(), connection.getpeercert(binary_form=True)


def described(der):
    command = ["openssl", "x509", "-inform", "der", "-noout", "-text"]
    return subprocess.run(command, input=der, capture_output=True, check=True).stdout.decode()


def test_the_page_commands_sound_and_subsonic_are_served_under_the_authority(server, start, web_port, https_port):
    song = write_song(server.music / "a.flac", seconds=20)
    start()
    assert PageClient(web_port).request("/certificate").headers["Content-Type"] == "application/x-x509-ca-cert"
    secure = PageClient(https_port, trusting(authority(web_port)))
    assert b"<title>" in secure.request("/").body
    assert secure("listall").values("file") == ["a.flac"]
    assert secure.request("/audio?uri=a.flac").body == song.read_bytes()
    password = (server.home / ".local/share/rondo/owner-password").read_text().strip()
    assert "Secure" in secure.log_in(password).headers["Set-Cookie"].split("; ")
    # Amperfy names each song of a playlist in the address.
    reply = secure.request(f"/rest/ping?u=owner&p={password}&f=json&v=1.16.1&c=test" + "&songId=123456789" * 5000)
    assert json.loads(reply.body)["subsonic-response"]["status"] == "ok"


def test_each_name_of_the_machine_has_a_certificate_that_ios_accepts(start, web_port, https_port):
    start('web_hosts "Music.home.arpa, 192.168.77.7, 203.0.113.7, odd_name"')
    trust = trusting(authority(web_port))
    short = socket.gethostname().lower().split(".")[0]
    for name in ["localhost", "127.0.0.1", "192.168.77.7", "music.home.arpa", f"{short}.local"]:
        facts, der = handshake(https_port, trust, name)
        first, last = (ssl.cert_time_to_seconds(facts[key]) for key in ("notBefore", "notAfter"))
        assert first < time.time() - 3600 and time.time() + 30 * 86400 < last < first + 825 * 86400
        for requirement in ("TLS Web Server Authentication", "ecdsa-with-SHA256", "P-256", "CA:FALSE"):
            assert requirement in described(der)
    for name in ["other.example", "203.0.113.7"]:
        with pytest.raises(ssl.SSLCertVerificationError):
            handshake(https_port, trust, name)


@pytest.mark.parametrize(
    "name, is_valid",
    [
        ("DNS:music", True),
        ("IP:10.1.2.3", True),
        ("DNS:a.example", False),
        ("DNS:a.music", False),
        ("IP:203.0.113.7", False),
    ],
)
def test_the_authoritys_key_is_good_for_no_other_site(server, start, web_port, name, is_valid):
    start('web_hosts "music"')
    authority(web_port)
    stored = server.home / ".local/share/rondo/authority.pem"
    assert stored.stat().st_mode & 0o077 == 0
    signer = server.home / "signer.pem"
    for copy in (signer, signer.with_suffix(".key")):
        shutil.copy(stored, copy)
    leaf = make_certificate(server.home / "leaf.pem", name, signer)
    result = subprocess.run(["openssl", "verify", "-CAfile", signer, leaf], capture_output=True, text=True)
    assert (result.returncode == 0, "subtree violation" in result.stderr) == (is_valid, not is_valid)


def test_a_phone_keeps_its_trust_through_a_restart_and_a_new_name(server, start, web_port, https_port):
    start('web_hosts "old.home.arpa"')
    first = authority(web_port)
    server.stop()
    start('web_hosts "old.home.arpa"')
    assert authority(web_port) == first
    server.stop()
    start('web_hosts "old.home.arpa, new.home.arpa"')
    for name in ["127.0.0.1", "old.home.arpa"]:
        handshake(https_port, trusting(first), name)
    with pytest.raises(ssl.SSLCertVerificationError):
        handshake(https_port, trusting(first), "new.home.arpa")
    handshake(https_port, trusting(authority(web_port)), "new.home.arpa")


def test_the_users_certificate_is_taken_anew_once_its_renewal_is_whole(server, start, web_port, https_port):
    old, new = (make_certificate(server.home / f"{name}.pem", "IP:127.0.0.1") for name in ("old", "new"))
    old_trust, new_trust = (ssl.create_default_context(cafile=path) for path in (old, new))
    start(f'tls_certificate "{old}"', f'tls_key "{old.with_suffix(".key")}"')
    assert PageClient(web_port).request("/certificate").status == 404
    with closing(PageClient(https_port, old_trust).connect()) as lasting:
        lasting.connect()
        shutil.copy(new, old)
        handshake(https_port, old_trust, "127.0.0.1")
        assert "the previous certificate stays in use" in server.log
        shutil.copy(new.with_suffix(".key"), old.with_suffix(".key"))
        handshake(https_port, new_trust, "127.0.0.1")
        lasting.request("GET", "/")
        assert lasting.getresponse().status == 200


def test_a_certificate_that_cannot_be_used_stops_the_start_and_the_check(server, https_port):
    certificate, other = (make_certificate(server.home / f"{name}.pem", "IP:127.0.0.1") for name in ("a", "b"))
    for key, cause in [(other.with_suffix(".key"), "do not match"), (server.home / "none.key", "No such file")]:
        file = server.configure(f'https_port "{https_port}"', f'tls_certificate "{certificate}"', f'tls_key "{key}"')
        for result in (server.run_to_exit(file), server.run_to_exit("check", file)):
            assert result.returncode == 1 and cause in result.stderr + result.stdout
    assert "tls_certificate" in server.run_to_exit(server.configure('tls_key "a.key"')).stderr


def test_what_is_not_tls_is_turned_away_and_does_no_harm(start, web_port, https_port):
    start()
    with pytest.raises(OSError):
        PageClient(https_port).request("/")
    with socket.create_connection(("127.0.0.1", https_port)) as halfway:
        halfway.sendall(b"\x16\x03\x01\x02")
        assert PageClient(https_port, trusting(authority(web_port)))("ping") == []


@pytest.mark.peers
def test_behind_caddy_a_user_logs_in_and_hears_of_changes(server, web_port, https_port):
    song = write_song(server.music / "a.flac")
    mpd = server.start(server.configure(f'web_port "{web_port}"'))
    options = "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n default_bind 127.0.0.1\n}\n"
    (server.home / "Caddyfile").write_text(
        f"{options}localhost:{https_port} {{\n reverse_proxy 127.0.0.1:{web_port}\n}}\n"
    )
    server.spawn("caddy", "run")
    wait_until(lambda: "certificate obtained successfully" in server.log, "Caddy's certificate")
    root = server.home / ".local/share/caddy/pki/authorities/local/root.crt"
    page = PageClient(https_port, ssl.create_default_context(cafile=root), host="localhost")

    def is_served():
        try:
            return page.request("/").status == 200
        except OSError:
            return False

    wait_until(is_served, "Caddy to serve")
    assert page.send("status").body.startswith(b"ACK [4@0]") and page.request("/audio?uri=a.flac").status == 403
    password = dict(server.log_in_as_owner(mpd)("useradd", "anna"))["password"]
    assert {"Secure", "HttpOnly"} <= set(page.log_in(password).headers["Set-Cookie"].split("; "))
    assert page("whoami").values("user") == ["anna"]
    assert page.request("/audio?uri=a.flac").body == song.read_bytes()
    with closing(page.connect()) as connection:
        connection.request("GET", "/events", headers={"Cookie": page.cookie})
        events = connection.getresponse()
        assert events.read(7) == b"data:\n\n"
        mpd("repeat", 1)
        assert events.readline() == b"data: options\n"
