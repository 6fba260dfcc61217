"""Avahi, with its own bus, in a network namespace that has nothing but loopback."""

import os
from pathlib import Path

import pytest
from harness.server import output_block
from harness.waiting import wait_until

pytestmark = [pytest.mark.peers, pytest.mark.skipif(os.geteuid() != 0, reason="needs root for the namespace")]

BUS = """<busconfig><type>system</type><listen>unix:path=/run/bus</listen><auth>EXTERNAL</auth>
<policy context="default"><allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""


@pytest.fixture(autouse=True)
def namespace(server):
    script = "mount -t tmpfs none /run && touch /run/ready && exec sleep infinity"
    holder = server.spawn("unshare", "--net", "--mount", "sh", "-c", script)
    wait_until(Path(f"/proc/{holder.pid}/root/run/ready").exists, "the namespace")
    assert os.readlink(f"/proc/{holder.pid}/ns/net") != os.readlink("/proc/self/ns/net")
    server.launcher = ["nsenter", f"--target={holder.pid}", "--net", "--mount"]
    server.environment["DBUS_SYSTEM_BUS_ADDRESS"] = "unix:path=/run/bus"
    server.run(*server.launcher, "ip", "link", "set", "lo", "up")
    (server.home / "bus.conf").write_text(BUS)
    server.spawn(*server.launcher, "dbus-daemon", "--nofork", f"--config-file={server.home}/bus.conf")
    wait_until(Path(f"/proc/{holder.pid}/root/run/bus").exists, "the bus")


def start_avahi(server):
    starts = server.log.count("Server startup complete")
    (server.home / "avahi.conf").write_text("[server]\nuse-ipv6=no\nhost-name=den\n")
    options = ["--no-chroot", "--no-drop-root", "--no-rlimits", f"--file={server.home}/avahi.conf"]
    daemon = server.spawn(*server.launcher, "/usr/sbin/avahi-daemon", *options)
    wait_until(lambda: server.log.count("Server startup complete") > starts, "Avahi")
    return daemon


def start(server, *settings):
    socket = server.home / "socket"
    server.start(server.configure(f'bind_to_address "{socket}"', *settings), address=socket)


def services(server):
    """Name, type and port."""
    options = ["--all", "--resolve", "--terminate", "--parsable", "--no-db-lookup"]
    lines = server.run(*server.launcher, "avahi-browse", *options)
    rows = [line.split(";") for line in lines.splitlines() if line.startswith("=")]
    return {(row[3], row[4], int(row[8])) for row in rows}


def test_both_ports_are_announced_whenever_avahi_runs(server):
    start(server, 'bind_to_address "any"', 'web_port "6680"', 'zeroconf_name "Music-%h"')
    name = f"Music-{os.uname().nodename.partition('.')[0]}"[:63]
    expected = {(name, "_mpd._tcp", server.port), (name, "_http._tcp", 6680)}
    avahi = start_avahi(server)
    wait_until(lambda: services(server) == expected, "the services")
    avahi.terminate()
    avahi.wait()
    start_avahi(server)
    wait_until(lambda: services(server) == expected, "the services again")
    server.stop()
    wait_until(lambda: not services(server), "the services to go")
    assert "warning" not in server.log


def test_a_snapcast_output_is_announced_unless_it_is_told_not_to_be(server):
    start_avahi(server)
    quiet = output_block("snapcast", "Quiet", port=1800, zeroconf="no")
    start(server, 'zeroconf_name "Music"', output_block("snapcast"), quiet)
    wait_until(lambda: services(server) == {("Music", "_snapcast._tcp", 1704)}, "the service")


def test_a_name_that_is_taken_gives_way_to_another(server):
    start_avahi(server)
    server.spawn(*server.launcher, "avahi-publish", "--service", "Music", "_mpd._tcp", 1)
    wait_until(lambda: "Established under name" in server.log, "the other service")
    start(server, 'bind_to_address "any"', 'zeroconf_name "Music"')
    wait_until(lambda: 'Announced on the network as "Music #2"' in server.log, "the announcement")


@pytest.mark.parametrize("settings", [["bind_to_address localhost"], ["bind_to_address any", "zeroconf_enabled no"]])
def test_loopback_alone_or_a_setting_keeps_it_quiet(server, settings):
    start_avahi(server)
    start(server, *settings)
    server.spawn(*server.launcher, "avahi-publish", "--service", "Later", "_mpd._tcp", 1)
    wait_until(lambda: "Established under name" in server.log, "a later service")
    assert services(server) == {("Later", "_mpd._tcp", 1)}


def test_the_start_up_message_gives_the_addresses_for_a_phone(server):
    server.run(*server.launcher, "ip", "address", "add", "192.168.7.2/24", "dev", "lo")
    start(server, 'bind_to_address "any"', 'web_port "6680"')
    assert f"For a phone's MPD app: 192.168.7.2:{server.port}\n" in server.log
    assert "Web remote: http://192.168.7.2:6680/\n" in server.log
