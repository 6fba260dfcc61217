"""A server that plays into a file as fast as it can decode."""

from .server import Server


class Listener:
    def __init__(self, server: Server, *settings: str) -> None:
        self._recording = server.home / "recording"
        output = f'audio_output {{\n type "pipe"\n name "File"\n command "cat >>{self._recording}"\n}}'
        self.client = server.start(server.configure(*settings, output))
        self.client("disableoutput", 1)

    def hear(self, uri: str, start: float | None = None) -> bytes:
        """Plays to the end, and returns the samples."""
        self.client.run_list("clear", f'add "{uri}"')
        return self.hear_queue(start)

    def hear_queue(self, start: float | None = None) -> bytes:
        self._recording.write_bytes(b"")
        self.client.run_list("play" if start is None else f"seek 0 {start}")
        self.client.wait_for_status(state="stop")
        return self._recording.read_bytes()

    @property
    def error(self) -> str | None:
        return self.client.status().get("error")
