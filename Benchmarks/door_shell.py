"""The subcommands of `rondo` that need no network."""

import plistlib
import shlex
import subprocess
from collections.abc import Iterable

from door import PLACEHOLDER, Door, Work
from household import Picks, constant
from listener import export
from server import PATIENCE

WHILE_SERVING = [
    Work("--version", "rondo"),
    Work("source list --data $data", "shelf"),
    Work("source ls shelf/more --data $data", "shelf/more/"),
    Work("source search extra --data $data", "shelf/extra"),
    Work("source add other $other --data $data", is_bulk=True),
    Work("source remove other --data $data", is_bulk=True),
    Work("import $unimported --data $data"),
    Work("unimport $unimported --data $data"),
    Work("import --copy shelf/more --data $data", is_bulk=True),
    Work("unimport shelf/more --data $data", is_bulk=True),
    Work("user add friend$n --data $data", r"\w"),
    Work("user password friend$n tablet --data $data", r"\w"),
    Work("user list --data $data", "friend"),
    Work("user revoke friend$n tablet --data $data"),
    Work("user remove friend$n --data $data"),
    Work("scrobble --data $data"),
    Work("migrate --dry-run $export --data $data", "playlists", is_bulk=True),
    Work("migrate $export --data $data", "playlists", is_bulk=True),
    Work("backup $backup $configuration", is_bulk=True),
]
WHILE_STOPPED = [
    Work("check $configuration", r"\w"),
    Work("restore $backup $configuration", is_bulk=True),
]


class ShellDoor(Door):
    def workloads(self) -> Iterable[Work]:
        household = self.household
        (household.scratch / "Library.xml").write_bytes(plistlib.dumps(export(household.songs, household.rng)))
        yield from WHILE_SERVING
        household.server.stop()
        yield from WHILE_STOPPED

    def picks(self, run: int) -> Picks:
        household = self.household
        artists = sorted(folder.name for folder in (household.shelf / "more").iterdir())
        paths = {"data": household.data, "configuration": household.server.home / "server.conf",
                 "export": household.scratch / "Library.xml", "backup": household.scratch / "backup",
                 "other": household.scratch / "other", "unimported": f"shelf/more/{artists[run]}"}
        return super().picks(run) | {name: constant(str(path)) for name, path in paths.items()}

    def fill(self, template: str, picks: Picks) -> str:
        return PLACEHOLDER.sub(lambda match: shlex.quote(str(picks[match[1]]())), template)

    def send(self, request: str) -> bytes:
        # Without MPD_HOST and the user's folders, it can find no server but this one.
        environment = {"HOME": str(self.household.server.home), "LC_ALL": "C.UTF-8"}
        done = subprocess.run([self.household.program, *shlex.split(request)], stdin=subprocess.DEVNULL,
                              capture_output=True, env=environment, timeout=PATIENCE)
        if done.returncode != 0:
            raise RuntimeError((done.stderr or done.stdout).decode().strip()[-300:])
        return done.stdout
