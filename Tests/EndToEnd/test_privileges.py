"""Starting as a system service does: as root, or on sockets that are handed over."""

import grp
import os
import pwd
import shutil
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness.server import RONDO, Server, output_block
from harness.waiting import PATIENCE, wait_until

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
NOBODY = pwd.getpwnam("nobody")


@pytest.fixture
def service(tmp_path):
    """A server that `nobody` can run, with a `state` folder of that user's."""
    with closing(Server(program := str(tmp_path / "rondo"))) as server:
        shutil.copy(RONDO, program)
        server.copy_library("long")
        for folder in (server.home, server.music):
            folder.chmod(0o755)
        (server.home / "state").mkdir()
        os.chown(server.home / "state", NOBODY.pw_uid, NOBODY.pw_gid)
        yield server


def identity(status):
    fields = dict(line.split(":", 1) for line in status.splitlines())
    return [{int(number, base) for number in fields[key].split()} for key, base in IDENTITY]


IDENTITY = [("Uid", 10), ("Gid", 10), ("Groups", 10), ("CapPrm", 16)]


@as_root
@pytest.mark.parametrize("group", [None, "audio"])
def test_the_server_and_its_children_give_up_root(service, group):
    state = service.home / "state"
    service.launcher = ["setpriv", "--groups=0,4"]
    settings = ['user "nobody"', f'group "{group}"' if group else "", f'log_file "{state}/log"']
    settings += [f'data_directory "{state}/data"', f'pid_file "{state}/pid"', 'bind_to_address "127.0.0.1"']
    outputs = output_block("pipe", command="sleep 60") + output_block("fifo", "Fifo", path=state / "fifo")
    client = service.start(service.configure(*settings, outputs=outputs))
    client.run_list("add long", "play")

    def children():
        # A tag helper ends after a few seconds without work.
        assert client("readcomments", "long/a.flac")
        listing = subprocess.run(["pgrep", "-P", str(service.pid)], capture_output=True, text=True).stdout
        return [Path(f"/proc/{pid}/status").read_text() for pid in listing.split()]

    wait_until(lambda: len(children()) >= 2, "a tag helper and the output's command")
    gid = grp.getgrnam(group).gr_gid if group else NOBODY.pw_gid
    expected = [{NOBODY.pw_uid}, {gid}, set(os.getgrouplist("nobody", gid)), {0}]
    for status in [Path(f"/proc/{service.pid}/status").read_text(), *children()]:
        assert identity(status) == expected
    assert {path.owner() for path in state.rglob("*")} == {"nobody"}
    client("stop")


@as_root
def test_no_data_is_opened_as_root(service):
    (closed := service.home / "closed").mkdir(mode=0o700)
    result = service.run_to_exit(service.configure('user "nobody"', f'data_directory "{closed}"'))
    assert result.returncode == 1 and "Permission denied" in result.stderr
    assert os.listdir(closed) == []


@as_root
@pytest.mark.parametrize("setting", ['user "root"', 'group "audio"', 'user "no-such-user"', 'group "no-such-group"'])
def test_the_start_fails_if_the_identity_cannot_be_taken(service, setting):
    configuration = service.configure(setting, f'data_directory "{service.home}/state/data"')
    program = shutil.copy(RONDO, service.home)
    result = subprocess.run(
        [program, configuration],
        user=NOBODY.pw_uid,
        group=NOBODY.pw_gid,
        extra_groups=[],
        env=service.environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 1 and setting.split()[0] in result.stderr
    assert os.listdir(service.home / "state") == []


def test_sockets_that_are_handed_over_replace_the_configured_ones(server):
    path = server.home / "activated"
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(path))
        local.listen()
        # This client is there before the server, as the one that makes systemd start it.
        with socket.create_connection(tcp.getsockname(), timeout=PATIENCE) as early:
            script = 'exec 3<&0 4<&1 </dev/null >&2; LISTEN_PID=$$ LISTEN_FDS=2 exec "$@"'
            command = ["sh", "-c", script, "sh", RONDO, server.configure('local_permissions "read,admin"')]
            process = subprocess.Popen(command, stdin=tcp.fileno(), stdout=local.fileno(), env=server.environment)
            try:
                assert early.recv(100).startswith(b"OK MPD ")
                with pytest.raises(ConnectionRefusedError):
                    server.connect()
                client = server.connect(path)
                assert "add" in client("notcommands").values("command")
                client.send("kill")
                assert process.wait(PATIENCE) == 0
            finally:
                process.kill()
    assert path.exists()
