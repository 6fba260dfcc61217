#!/usr/bin/env python3
"""A read-only FUSE mirror of a folder that answers as a network share does: late, and through a narrow link.

    slow_share.py FOLDER MOUNT_POINT MILLISECONDS MEGABYTES_PER_SECOND

Each line on its standard input is answered with the requests and the bytes served so far. It ends with that input.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fusepy import FUSE, Operations

STATUS_FIELDS = ("st_mode", "st_ino", "st_nlink", "st_size", "st_uid", "st_gid", "st_atime", "st_mtime", "st_ctime")


class Mirror(Operations):  # type: ignore[misc]
    def __init__(self, folder: str, latency: float, bytes_per_second: float) -> None:
        self.folder, self.latency, self.bytes_per_second = folder, latency, bytes_per_second
        self.requests = self.bytes = 0
        self.link_is_free = 0.0
        self._mutex = threading.Lock()
        self.is_mounted = threading.Event()

    def delay(self, size: int = 0) -> None:
        """Requests wait side by side, and their bytes one after another."""
        with self._mutex:
            self.requests += 1
            self.bytes += size
            answer = time.monotonic() + self.latency
            if size:
                answer = self.link_is_free = max(self.link_is_free, answer) + size / self.bytes_per_second
        time.sleep(max(0.0, answer - time.monotonic()))

    def init(self, _path: str) -> None:
        self.is_mounted.set()

    def getattr(self, path: str, _handle: int | None = None) -> dict[str, Any]:
        self.delay()
        status = os.lstat(self.folder + path)
        return {name: getattr(status, name) for name in STATUS_FIELDS}

    def readdir(self, path: str, _handle: int) -> list[tuple[str, dict[str, int], int]]:
        self.delay()
        statuses = {entry.name: entry.stat(follow_symlinks=False) for entry in os.scandir(self.folder + path)}
        return [(name, {"st_mode": status.st_mode, "st_ino": status.st_ino}, 0) for name, status in statuses.items()]

    def readlink(self, path: str) -> str:
        self.delay()
        return os.readlink(self.folder + path)

    def open(self, path: str, _flags: int) -> int:
        self.delay()
        return os.open(self.folder + path, os.O_RDONLY)

    def read(self, _path: str, size: int, offset: int, handle: int) -> bytes:
        content = os.pread(handle, size, offset)
        self.delay(len(content))
        return content

    def release(self, _path: str, handle: int) -> None:
        os.close(handle)


class Share:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def served(self) -> tuple[int, int]:
        """Requests and bytes."""
        assert self._process.stdin and self._process.stdout
        print(file=self._process.stdin, flush=True)
        requests, size = self._process.stdout.readline().split()
        return int(requests), int(size)


@contextmanager
def mounted(folder: Path, mount_point: Path, milliseconds: float = 2, megabytes: float = 30) -> Iterator[Share]:
    """Nothing is cached at first."""
    command = [sys.executable, __file__, str(folder), str(mount_point), str(milliseconds), str(megabytes)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        share = Share(process)
        share.served()
        yield share


def main() -> None:
    folder, mount_point, milliseconds, megabytes = sys.argv[1:]
    mirror = Mirror(folder, float(milliseconds) / 1000, float(megabytes) * 1e6)
    threading.Thread(
        target=lambda: FUSE(mirror, mount_point, foreground=True, ro=True, use_ino=True), daemon=True
    ).start()
    if not mirror.is_mounted.wait(60):
        sys.exit("The mount has failed; it needs /dev/fuse, and root or fusermount")
    try:
        for _ in sys.stdin:
            print(mirror.requests, mirror.bytes, flush=True)
    finally:
        subprocess.run(["umount", "--lazy", mount_point], check=False)


if __name__ == "__main__":
    main()
