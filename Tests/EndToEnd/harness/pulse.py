"""A private PulseAudio server whose null sink plays in real time, as a sound card does."""

import subprocess

from .server import Server
from .waiting import PATIENCE, wait_until

RATE = 48000


class Pulse:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._socket = server.home / "pulse"
        self._recording = server.home / "recording"
        self.address = f"unix:{self._socket}"
        (server.home / ".asoundrc").write_text(
            "".join(f'{kind}.card {{ type pulse; server "{self.address}" }}\n' for kind in ("pcm", "ctl"))
        )

    def start(self) -> None:
        """Also begins a new recording."""
        self._socket.unlink(missing_ok=True)
        self._recording.write_bytes(b"")
        self._process = self._server.spawn(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"),
            # Without rewinds, what the monitor has recorded is never taken back.
            f"--load=module-null-sink sink_name=speakers rate={RATE} format=s16le channels=2 norewinds=1",
            f"--load=module-native-protocol-unix socket={self._socket} auth-anonymous=1",
        )
        wait_until(lambda: self._run("info").returncode == 0, "PulseAudio to listen")
        self._server.spawn(
            *("parec", "--server", self.address, "--device=speakers.monitor", "--latency-msec=20"),
            *(f"--rate={RATE}", "--format=s16le", "--channels=2"),
            stdout=self._recording,
        )
        wait_until(self.recorded, "the recording to begin")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def recorded(self) -> bytes:
        """16-bit stereo at `RATE`."""
        return self._recording.read_bytes()

    def wait_for_silence(self) -> None:
        """Until half a second has been recorded, from now on, with nothing in it."""
        start, size = len(self.recorded()), RATE * 2
        wait_until(lambda: self.recorded()[start:][-size:] == bytes(size), "silence")

    def pactl(self, *arguments: str) -> str:
        result = self._run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = ["pactl", "--server", self.address, *arguments]
        return subprocess.run(command, env=self._server.environment, capture_output=True, text=True, timeout=PATIENCE)
