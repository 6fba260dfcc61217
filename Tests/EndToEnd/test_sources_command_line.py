"""`rondo source` and `rondo import` in pipes and on terminals, and how they find the server."""

import re
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.server import RONDO
from harness.sources import DEMO, ENCORE, LIVE, OPENING, SONGS
from harness.waiting import PATIENCE


@pytest.fixture
def client(server, drive, rondo):
    client = server.start(server.configure())
    rondo("source", "add", "cloud", "cloud")
    return client


def library(client):
    return sorted(client("listall").values("file"))


def test_search_pipes_into_import_and_unimport(client, drive, rondo):
    def pipe(command):
        script = f'"$0" source search live 1975 | "$0" {command} -'
        subprocess.run(["bash", "-eo", "pipefail", "-c", script, RONDO], env=rondo.environment, check=True)

    pipe("import --copy")
    assert library(client) == drive.copies() == [OPENING, ENCORE]
    pipe("unimport")
    assert library(client) == drive.copies() == []


def test_a_list_saved_on_windows(client, rondo):
    rondo("import", "-", ENCORE, stdin=f"\ufeff{OPENING}\r\n\r\n  \r\n{DEMO}")
    assert library(client) == SONGS


def test_a_bad_path_fails_the_command_but_not_the_others(client, rondo):
    errors = rondo.failure("import", "cloud/A nothing", DEMO, "cloud/" + "x" * 70_000).splitlines()
    assert errors[0] == 'error: "cloud/A nothing": No such path in the source' and "too long" in errors[1]
    assert library(client) == [DEMO]
    assert "names no path" in rondo.failure("import", "-")


def test_awkward_names_make_the_round_trip(client, drive, rondo):
    names = ['odd "a" \\.flac', "odd\nkill.flac", "odd \udce9.flac", "odd \x1b[2J\x9b.flac"]
    for name in names:
        shutil.copy(drive.original(DEMO), drive.folder / name)
    client("update")
    client.wait_for_scan()
    found = rondo("source", "search", "odd")
    rondo("import", "-", stdin="\n".join(found))
    assert len(found) == 4 and library(client) == sorted(found)
    assert not {"\x1b", "\x9b"} & set(rondo.on_terminal("source", "ls", "cloud"))
    rondo("unimport", *(f"cloud/{name}" for name in names))
    assert library(client) == []


def test_tables_line_up(server, client, rondo):
    (server.home / "other").mkdir()
    rondo("source", "add", "音楽e\u0301", "other")
    rondo("import", OPENING)
    assert rondo.on_terminal("source", "list").splitlines() == [
        "NAME   STATE   PATHS  SONGS  FOLDER",
        f"cloud  online      6      1  {server.home}/cloud",
        f"音楽e\u0301  online      0      0  {server.home}/other",
    ]
    assert rondo.on_terminal("source", "search", "1975").splitlines() == [
        "KIND    IMPORTED  PATH",
        f"folder  no        {LIVE}",
        f"file    yes       {OPENING}",
        f"file    no        {ENCORE}",
    ]
    assert rondo("source", "ls", LIVE + "/") == [OPENING, ENCORE]


@pytest.mark.parametrize("columns", [80, 30])
def test_progress_has_counts_and_time_left(server, rondo, columns):
    """A scripted server stands in, since a real one may be done before it is asked."""
    jobs = [f"job: copying\ndone: {done}\ntotal: 10\n" for done in (0, 5)] + [""]
    replies = ["", *(f"source: cloud\nstate: online\nsongs: 10\n{job}" for job in jobs)]
    with socket.socket(socket.AF_UNIX) as listener, ThreadPoolExecutor() as pool:
        listener.bind(str(server.home / "socket"))
        listener.listen()
        listener.settimeout(PATIENCE)
        screen = pool.submit(rondo.on_terminal, "import", "cloud", columns=columns, MPD_HOST=f"{server.home}/socket")
        with listener.accept()[0] as connection, connection.makefile("rb") as requests:
            connection.sendall(b"OK MPD 0.24.0\n")
            for reply in replies:
                requests.readline()
                connection.sendall(f"{reply}OK\n".encode())
        *_, halfway, last = screen.result().split("\r\x1b[K")
    assert re.search(r"5/10, \d+:\d\d left$", halfway) and len(halfway) < columns
    assert ("#" * 15 + "-" * 15 in halfway) == (columns == 80)
    assert last == "cloud: 10 songs in the library\n"


@pytest.mark.parametrize("settings", [[], ['data_directory "~/elsewhere"']], ids=["standard", "configured"])
def test_the_server_is_found_with_no_set_up(server, drive, settings):
    # With no network, a failure cannot end up at whatever server has the default port.
    isolated = ["unshare", "-rn"]
    if subprocess.run([*isolated, "true"]).returncode != 0:
        pytest.skip("network namespaces are not allowed here")
    client = server.start(server.configure(*settings, name=".config/rondo/rondo.conf"))
    subprocess.run([*isolated, RONDO, "source", "add", "cloud", drive.folder], env=server.environment, check=True)
    assert client("sources").values("source") == ["cloud"]


def test_the_ways_to_name_a_server(server, drive, rondo):
    # Another loopback address, for which the owner's socket is not tried.
    addresses = ['bind_to_address "127.0.0.1"', 'bind_to_address "127.0.0.2"']
    server.start(server.configure(*addresses))
    password = (drive.data / "owner-password").read_text().strip()
    name = f"@rondo-{server.port}"
    for host in ["localhost", f"{drive.data}/socket", name, f"{password}@{name}", f"{password}@127.0.0.2"]:
        rondo("source", "add", "cloud", "cloud", MPD_HOST=host)
        rondo("--data", drive.data, "source", "remove", "cloud")
    assert rondo("source", "list", "--port", server.port, MPD_PORT="nonsense") == []
    assert "owner" in rondo.failure("source", "add", "cloud", "cloud", MPD_HOST="127.0.0.2")
    assert "incorrect password" in rondo.failure("source", "list", MPD_HOST="wrong@127.0.0.2")
    assert "no server answers" in rondo.failure("source", "list", "--data", "other", status=2)


def test_without_a_server(server, rondo):
    assert f"localhost port {server.port}" in rondo.failure("import", "cloud", status=2)
    assert "MPD_PORT" in rondo.failure("source", "list", MPD_PORT="nonsense")
    assert rondo("import", "--help") == rondo("source", "--help") != rondo("--help")
    for arguments, cause in [
        ("source", "./source"),
        ("source serch x", 'did you mean "search"?'),
        ("source add cloud", "a name and a folder"),
        ("source add cloud My Music", "quote a name"),
        ("source add nas nfs://nas/music", "URL"),
        ("import", "takes paths"),
        ("import --force x", "--force is not an option of rondo import"),
    ]:
        assert cause in rondo.failure(*arguments.split())


def test_a_folder_named_source_can_be_served(server, drive):
    drive.folder.rename(server.home / "source")
    assert len(library(server.start("--port", server.port, "./source"))) == 3
