"""A private PipeWire server whose null sink plays in real time."""

import subprocess
from pathlib import Path

from .server import REPOSITORY, Server
from .waiting import wait_until

RATE = 48000
CONFIGURATION = f"""
context.properties = {{
    core.daemon = true, core.name = pipewire-0, support.dbus = false
    default.clock.rate = {RATE}, default.clock.quantum = 4096, default.clock.min-quantum = 4096
}}
context.spa-libs = {{ audio.convert.* = audioconvert/libspa-audioconvert, support.* = support/libspa-support }}
context.modules = [
    {{ name = libpipewire-module-protocol-native }} {{ name = libpipewire-module-metadata }}
    {{ name = libpipewire-module-spa-node-factory }} {{ name = libpipewire-module-client-node }}
    {{ name = libpipewire-module-access }} {{ name = libpipewire-module-adapter }}
    {{ name = libpipewire-module-link-factory }} {{ name = libpipewire-module-session-manager }}
]
context.objects = [{{
    factory = adapter
    args = {{
        factory.name = support.null-audio-sink, node.name = speakers, media.class = Audio/Sink, audio.position = "FL,FR"
    }}
}}]
"""


def alsa_plugins() -> Path:
    """Debian's package conflicts with PulseAudio, which other tests need, so it is unpacked rather than installed."""
    name = "lib/*/alsa-lib/libasound_module_pcm_pipewire.so"
    version = subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version}", "pipewire-bin"], text=True)
    folder = REPOSITORY / ".build/pipewire-alsa" / version
    if not any(folder.glob(f"usr/{name}")):
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", f"pipewire-alsa={version}"], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "--extract", *folder.glob("*.deb"), folder], check=True)
    return next(folder.glob(f"usr/{name}")).parent


class PipeWire:
    def __init__(self, server: Server) -> None:
        self._recording = server.home / "recording"
        (configuration := server.home / "pipewire.conf").write_text(CONFIGURATION)
        bus = server.runtime / "bus"
        server.environment |= {"ALSA_PLUGIN_DIR": str(alsa_plugins()), "DBUS_SESSION_BUS_ADDRESS": f"unix:path={bus}"}
        server.spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={bus}")
        server.spawn("pipewire", "-c", configuration)
        wait_until(lambda: bus.exists() and (server.runtime / "pipewire-0").exists(), "PipeWire to listen")
        # Only the policy, which links streams to sinks. The rest would take this machine's own cards.
        is_old = Path("/usr/share/wireplumber/policy.conf").exists()
        server.spawn("wireplumber", *(["-c", "policy.conf"] if is_old else ["-p", "policy"]))
        wait_until(lambda: "speakers:monitor_FL" in server.run("pw-link", "--output"), "the sink")
        server.spawn(
            *("pw-record", "--target=speakers", "--properties={ stream.capture.sink = true }"),
            *(f"--rate={RATE}", "--format=s16", "--channels=2", "-"),
            stdout=self._recording,
        )
        wait_until(self.recorded, "the recording to begin")

    def recorded(self) -> bytes:
        """16-bit stereo at `RATE`. Newer versions of the recorder put a header first."""
        return self._recording.read_bytes()[64:]

    def wait_for_silence(self) -> None:
        """Until half a second has been recorded, from now on, with nothing in it."""
        start, size = len(self.recorded()), RATE * 2
        wait_until(lambda: self.recorded()[start:][-size:] == bytes(size), "silence")
