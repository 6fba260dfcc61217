"""The .deb and scripts/install, as far as they can be checked without installing them in the system."""

import re
import subprocess
from urllib.request import urlopen

import pytest
from harness.server import REPOSITORY
from harness.waiting import wait_until

pytestmark = pytest.mark.package


def run(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def package():
    return run(REPOSITORY / "scripts/package").stdout.strip()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    run(REPOSITORY / "scripts/install", prefix := tmp_path_factory.mktemp("prefix"))
    return prefix


def test_lintian_finds_no_error(package):
    run("lintian", "--fail-on", "error", package)


def test_the_package_depends_on_what_is_linked_or_loaded_and_on_no_swift(package, prefix):
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    loaded = ["avformat", "swscale", "chromaprint", "mp3lame", "wavpack", "mpcdec", "microhttpd", "ebur128", "curl"]
    for library in ["sqlite3", "asound", *loaded]:
        assert f"lib{library}" in depends
    assert not re.search("swift|dispatch", run("ldd", prefix / "bin/rondo").stdout)


def test_the_installed_program_serves_the_installed_demo(server, prefix, web_port):
    server.program = str(prefix / "bin/rondo")
    client = server.start(prefix / "share/rondo/examples/library", "--port", server.port, "--web-port", web_port)
    server.mpc("add", stdin=server.mpc("search", "any", "lumine"))
    assert "Luminescence" in server.mpc("play")
    assert "error" not in client.status()
    with urlopen(f"http://127.0.0.1:{web_port}/") as page:
        assert b"<title>rondo" in page.read()


def test_a_second_install_keeps_the_configuration(prefix):
    (prefix / "etc/rondo.conf").write_text("# mine\n")
    run(REPOSITORY / "scripts/install", prefix)
    assert (prefix / "etc/rondo.conf").read_text() == "# mine\n"


def test_systemd_accepts_the_units(server, prefix):
    server.environment["MANPATH"] = str(prefix / "share/man")
    for scope, folder, count in [("--system", "lib/systemd/system", 3), ("--user", "share/systemd/user", 2)]:
        units = sorted((prefix / folder).iterdir())
        assert len(units) == count
        assert server.run("sh", "-c", '"$@" 2>&1', "-", "systemd-analyze", scope, "verify", *units) == ""


def test_the_system_unit_has_alsas_module_loaded_before_it_names_the_devices(prefix):
    # systemd drops a class of devices that the kernel does not know yet.
    lines = set((prefix / "lib/systemd/system/rondo.service").read_text().splitlines())
    assert any(line.startswith("DeviceAllow=char-alsa") for line in lines)
    assert {"Wants=modprobe@snd.service", "After=modprobe@snd.service"} <= lines


def test_the_man_page_and_the_completions_know_every_option(prefix):
    helps = "".join(run(prefix / "bin/rondo", *words, "--help").stdout for words in [[], ["source"], ["backup"]])
    options = set(re.findall(r"(?m)^ +(?:-\w, )?(--[\w-]+)", helps))
    page = run("man", "--warnings", "--local-file", prefix / "share/man/man1/rondo.1")
    assert page.stderr == "" and len(options) >= 10
    completions = [file.read_text() for file in (REPOSITORY / "packaging/completions").iterdir()]
    assert [option for option in options if not all(option in text for text in [page.stdout, *completions])] == []


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_tab_key_completes(server, prefix, shell):
    setup = {
        "bash": f". /usr/share/bash-completion/bash_completion; . {prefix}/share/bash-completion/completions/rondo",
        "zsh": f"fpath+={prefix}/share/zsh/site-functions; autoload compinit; compinit -u",
    }
    tmux = ["tmux", "-S", server.runtime / "tmux"]
    # Bash would save its history as it ends, into a home that is being removed.
    server.run(*tmux, "new-session", "-d", {"bash": "HISTFILE= bash --norc", "zsh": "zsh -f"}[shell])

    def type_and_expect(keys, text):
        server.run(*tmux, "send-keys", *keys)
        wait_until(lambda: text in server.run(*tmux, "capture-pane", "-p"), text)

    try:
        type_and_expect([setup[shell] + "; echo re''ady", "Enter"], "ready")
        type_and_expect(["rondo sou\tse\t"], "rondo source search")
        type_and_expect(["C-u", "rondo import --co\t"], "rondo import --copy")
        type_and_expect(["C-u", "rondo --port 1 check Mus\t"], "check Music/")
    finally:
        server.run(*tmux, "kill-server")
