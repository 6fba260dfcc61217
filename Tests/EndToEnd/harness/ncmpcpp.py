"""ncmpcpp in a tmux of its own."""

import subprocess

from .server import Server
from .waiting import PATIENCE, wait_until

CONFIGURATION = """\
ncmpcpp_directory = {folder}
lyrics_directory = {folder}
data_fetching_delay = no
message_delay_time = 1
mpd_connection_timeout = {timeout}
"""
# These keys would fetch lyrics and biographies from the internet.
BINDINGS = "".join(f'def_key "{key}"\n  dummy\n' for key in ("l", "L", "I", "F", "alt-l"))


class Ncmpcpp:
    def __init__(self, server: Server) -> None:
        self._environment = server.environment
        self._folder = folder = server.home / "ncmpcpp"
        folder.mkdir()
        (folder / "config").write_text(CONFIGURATION.format(folder=folder, timeout=int(PATIENCE)))
        (folder / "bindings").write_text(BINDINGS)
        command = f"TERM=screen ncmpcpp -h 127.0.0.1 -p {server.port} -c {folder}/config -b {folder}/bindings"
        self._tmux("new-session", "-d", "-x", "140", "-y", "30", command)

    def press(self, *keys: str) -> None:
        """Takes tmux's names for keys; anything else is typed as text."""
        for key in keys:
            self._tmux("send-keys", key)

    def expect(self, *texts: str) -> None:
        """Waits until all the texts are on the screen, and fails on any error shown meanwhile."""
        screen = ""

        def is_shown() -> bool:
            nonlocal screen
            screen = self._tmux("capture-pane", "-p")
            assert not any(line.startswith(("MPD:", "ncmpcpp:")) for line in screen.splitlines()), screen
            return all(text in screen for text in texts)

        try:
            wait_until(is_shown, f"{texts} on the screen")
        except TimeoutError as error:
            raise TimeoutError(f"{error}:\n{screen}") from None

    def close(self) -> None:
        self._tmux("kill-server")

    def _tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-S", f"{self._folder}/tmux", "-f", "/dev/null", *arguments]
        return subprocess.check_output(command, env=self._environment, encoding="utf-8", timeout=PATIENCE)
