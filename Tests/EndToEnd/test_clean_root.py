"""Installing and running in a minimal Debian 12, as a new user would. DEBIAN_MIRROR replaces debootstrap's mirror."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness.server import REPOSITORY

pytestmark = pytest.mark.clean_root

INSTALL = "DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends"
# It runs where only loopback exists, so the standard ports are free.
TRY = """
for _ in $(seq 300); do mpc search any lumine 2>/dev/null | grep -q . && break; sleep 0.2; done
mpc search any lumine | mpc add
mpc play
sleep 2
mpc status | grep 'playing.* 0:0[1-9]/'
exec 3<>/dev/tcp/127.0.0.1/6680
printf 'GET / HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3
grep '<title>rondo' <&3
"""


def nspawn(root, *arguments):
    options = ["--quiet", "--register=no", "--keep-unit", "--console=pipe", f"--directory={root}"]
    subprocess.run(["systemd-nspawn", *options, *arguments], check=True, stdin=subprocess.DEVNULL, timeout=3600)


def shell(root, script, *options):
    nspawn(root, *options, "bash", "-euxc", script)


def with_swift():
    """The options that lend the root this machine's toolchain, and the checkout to clone."""
    programs = Path(shutil.which("swift") or "").resolve().parent
    return [
        f"--bind-ro={programs.parent}:/toolchain",
        f"--bind-ro={REPOSITORY}:/origin",
        "--setenv=PATH=/toolchain/bin:/usr/local/bin:/usr/sbin:/usr/bin",
    ]


@pytest.fixture(scope="module")
def minimal(tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    # pytest closes its folders to others, and the services run as other users.
    root.chmod(0o755)
    mirror = os.environ.get("DEBIAN_MIRROR", "").split()
    subprocess.run(["/usr/sbin/debootstrap", "--variant=minbase", "bookworm", root, *mirror], check=True)
    shutil.copy("/etc/hosts", root / "etc")
    yield root
    shutil.rmtree(root)


@pytest.fixture
def root(minimal, tmp_path):
    subprocess.run(["cp", "-a", minimal, root := tmp_path / "root"], check=True)
    yield root
    shutil.rmtree(root)


def boot_and_run(root, script):
    (root / "trial").write_text(script)
    (root / "etc/systemd/system/trial.service").write_text(
        "[Unit]\nRequires=multi-user.target\nAfter=multi-user.target\nSuccessAction=poweroff\nFailureAction=poweroff\n"
        "[Service]\nType=oneshot\nStandardOutput=append:/trial.log\nExecStart=bash -eux /trial\n"
        "ExecStart=touch /passed\nExecStopPost=journalctl --unit 'rondo*'\n"
    )
    nspawn(root, "--private-network", "/lib/systemd/systemd", "--unit=trial.service")
    log = (root / "trial.log").read_text()
    assert (root / "passed").exists(), log
    assert "thread priority" not in log


def test_the_package_serves_by_hand_as_a_service_by_its_socket_and_in_place_of_mpd(root):
    package = subprocess.run(REPOSITORY / "scripts/package", check=True, stdout=subprocess.PIPE, text=True).stdout
    shutil.copy(package.strip(), root / "rondo.deb")
    shell(root, f"{INSTALL} /rondo.deb mpc")
    shell(root, f"rondo /usr/share/rondo/examples/library & {TRY}", "--private-network")
    shell(root, f"{INSTALL} mpd")
    boot_and_run(
        root,
        f"""
        systemctl start rondo
        cp -r /usr/share/rondo/examples/library/* /var/lib/rondo/music
        {TRY}
        rondo check /etc/rondo.conf
        rondo source add demo /usr/share/rondo/examples/library
        id -nG rondo | grep audio
        systemctl stop rondo
        systemctl start rondo.socket
        mpc current | grep Luminescence
        systemctl stop rondo.socket rondo

        cp -r /usr/share/rondo/examples/library/* /var/lib/mpd/music
        printf 'audio_output {{\\ntype "null"\\nname "Silence"\\n}}\\n' >>/etc/mpd.conf
        systemctl start mpd
        mpc update --wait
        mpc add /
        mpc repeat on
        mpc playlist >/queue
        test -s /queue
        systemctl start rondo-mpd
        mpc update --wait
        mpc version | grep 0.24
        mpc status | grep 'repeat: on'
        mpc playlist | cmp /queue
        systemctl start mpd
        mpc version | grep 0.23
        mpc playlist | cmp /queue
        """,
    )


def test_the_readme_and_an_install_need_only_swift_and_git(root):
    clone = f"{INSTALL} git; git config --global safe.directory '*'; git clone file:///origin /rondo; cd /rondo"
    shell(root, f"{clone}; scripts/run --version", *with_swift())
    shell(root, f"/rondo/scripts/run & {TRY}", "--private-network", *with_swift())
    shell(root, "/rondo/scripts/install", *with_swift())
    shell(root, "mv /rondo /elsewhere")
    shell(root, f"rondo /usr/local/share/rondo/examples/library & {TRY}", "--private-network")
    shell(root, "mv /elsewhere /rondo; /rondo/scripts/test", *with_swift())
