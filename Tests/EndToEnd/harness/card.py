"""Sound cards that keep time and have faults on request. mock_card.c is their ALSA plugin."""

import functools
import subprocess
import tempfile
from pathlib import Path

from .client import Client
from .server import Server, output_block
from .songs import frame_numbers, runs
from .waiting import wait_until


@functools.cache
def plugin_folder() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    source = Path(__file__).with_name("mock_card.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-DPIC", "-o", f"{folder.name}/mock.so", source, "-lasound"], check=True)
    return folder


class Card:
    """`settings` are lists between spaces: `formats`, `rates`, `channels` and `map`; or `cannot_pause`."""

    def __init__(self, server: Server, name: str = "card", *, is_default: bool = False, **settings: str) -> None:
        self._server = server
        self._name = name
        self._folder = server.home / name
        self._folder.mkdir()
        settings = {"folder": str(self._folder), "formats": "S16_LE", "rates": "48000", "channels": "2", **settings}
        lines = [
            f'pcm_type.mock.lib "{plugin_folder().name}/mock.so"',
            f"pcm.{name} {{ type mock",
            *(f'{key} "{value}"' for key, value in settings.items()),
            "}",
            # As a distribution sets it up.
            f'pcm.!default {{ type plug; slave.pcm "{name}" }}' if is_default else "",
        ]
        with (server.home / ".asoundrc").open("a") as file:
            file.write("\n".join(lines) + "\n")

    def block(self, **parameters: object) -> str:
        return output_block("alsa", self._name, **{"device": self._name, **parameters})

    def serve(self, *lines: str, **parameters: object) -> Client:
        """Starts the server with this card as its output, and all its music in the queue."""
        client = self._server.start(self._server.configure(*lines, outputs=self.block(**parameters)))
        client.run_list("clear", "add /")
        return client

    def add_fault(self, name: str) -> None:
        (self._folder / name).touch()

    def remove_fault(self, name: str) -> None:
        (self._folder / name).unlink()

    def suspend(self) -> None:
        self.add_fault("suspended")
        wait_until(lambda: not (self._folder / "suspended").exists(), "the card to sleep")

    @property
    def is_open(self) -> bool:
        files = Path(f"/proc/{self._server.pid}/fd").iterdir()
        return any(file.resolve() == self._folder / "lock" for file in files)

    @property
    def formats(self) -> list[str]:
        """One for each opening, such as "S16_LE 48000 2"."""
        return [path.read_text() for path in self._openings("format")]

    @property
    def recordings(self) -> list[bytes]:
        return [path.read_bytes() for path in self._openings("raw")]

    @property
    def heard(self) -> bytes:
        return b"".join(self.recordings)

    def stretches(self) -> list[range]:
        """What has been heard of a counting song."""
        return runs(frame_numbers(self.heard))

    def wait_to_hear_more(self, size: int = 20000) -> None:
        goal = len(self.heard) + size
        wait_until(lambda: len(self.heard) >= goal, "more sound")

    def _openings(self, suffix: str) -> list[Path]:
        return sorted(self._folder.glob(f"*.{suffix}"), key=lambda path: int(path.stem))


def play_to_end(client: Client) -> None:
    client("play")
    client.wait_for_status(state="stop")
    assert "error" not in client.status()
