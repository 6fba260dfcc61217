"""Records what a server sends to ALSA's default device, with no sound card."""

import array
import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

# ALSA's name for a sample format: the array type that holds it, and its full scale.
SAMPLE_TYPES = {"S16_LE": ("h", 2**15), "S24_LE": ("i", 2**23), "S32_LE": ("i", 2**31), "FLOAT_LE": ("f", 1)}


class AlsaCapture:
    def __init__(self, home: Path) -> None:
        self._folder = home / "alsa"
        self._folder.mkdir()
        # ALSA fills in the sample format, the rate and the number of channels.
        (home / ".asoundrc").write_text(
            f'pcm.!default {{ type file; slave.pcm "null"; file "{self._folder}/%f-%r-%c"; format "raw" }}\n'
        )

    def stereo_samples(self, rate: int) -> list[float]:
        """What has arrived so far at that rate, in any sample format, scaled to the range -1 to 1."""
        for name, (code, full_scale) in SAMPLE_TYPES.items():
            path = self._folder / f"{name}-{rate}-2"
            if path.exists() and (data := path.read_bytes()):
                return [sample / full_scale for sample in array.array(code, data[: len(data) // 4 * 4])]
        return []

    @contextlib.contextmanager
    def held_back(self, audio_format: str) -> Iterator[Callable[[], bytes]]:
        """Yields a function that returns all bytes so far. Between its calls the device is full, so play waits."""
        path = self._folder / audio_format
        os.mkfifo(path)
        received = bytearray()
        with open(os.open(path, os.O_RDWR | os.O_NONBLOCK), "rb", buffering=0) as pipe:

            def receive() -> bytes:
                while chunk := pipe.read(1 << 16):
                    received.extend(chunk)
                return bytes(received)

            yield receive
