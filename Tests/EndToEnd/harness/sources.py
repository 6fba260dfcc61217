"""A folder to add as a source, and the command line that does so."""

import contextlib
import fcntl
import os
import pty
import shutil
import struct
import subprocess
import termios
from collections.abc import Mapping
from pathlib import Path

from .server import RONDO, Server
from .songs import write_song
from .waiting import PATIENCE

OPENING, ENCORE, DEMO = SONGS = [
    "cloud/Archive/Live 1975/01 Opening.flac",
    "cloud/Archive/Live 1975/02 Encore.flac",
    "cloud/Archive/Studio/Démo.flac",
]
LIVE = "cloud/Archive/Live 1975"


def write_drive(folder: Path) -> None:
    for uri in SONGS:
        write_song(folder.parent / uri, seconds=20, rate=8000, title=Path(uri).stem)
    (folder / "Archive/live 1975.txt").write_text("Not music")


class Drive:
    """The folder `cloud` in the server's home, so that a song's URI is its path from there."""

    def __init__(self, server: Server, template: Path) -> None:
        self._home = server.home
        self.folder = Path(shutil.copytree(template, server.home / "cloud"))
        self.data = server.home / ".local/share/rondo"

    def original(self, uri: str) -> Path:
        return self._home / uri

    def copy(self, uri: str) -> Path:
        return self.data / "copies" / uri

    def copies(self) -> list[str]:
        top = self.copy("")
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if path.is_file())

    def take_away(self) -> None:
        self.folder.rename(self._home / "away")

    def bring_back(self) -> None:
        (self._home / "away").rename(self.folder)


class CommandLine:
    """Always names the test's own port, so that no other server on this machine is ever reached."""

    def __init__(self, server: Server) -> None:
        self._home = server.home
        self.environment = server.environment | {"MPD_PORT": str(server.port)}

    def __call__(self, *arguments: object, stdin: str = "", **variables: str) -> list[str]:
        result = self.run(*arguments, stdin=stdin, variables=variables)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.splitlines()

    def failure(self, *arguments: object, status: int = 1, **variables: str) -> str:
        result = self.run(*arguments, variables=variables)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        return result.stderr

    def run(
        self, *arguments: object, stdin: str = "", variables: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [RONDO, *map(str, arguments)],
            env={**self.environment, **(variables or {})},
            cwd=self._home,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )

    def on_terminal(self, *arguments: object, columns: int = 80, **variables: str) -> str:
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        command, output = [RONDO, *map(str, arguments)], b""
        with subprocess.Popen(command, env=self.environment | variables, cwd=self._home, stdout=theirs, stderr=theirs):
            os.close(theirs)
            # A terminal reports its end as an error.
            with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as screen:
                while block := screen.read(4096):
                    output += block
        return output.decode().replace("\r\n", "\n")
