"""For tests with many clients or large requests."""

import resource
from pathlib import Path

from .server import Server


def allow_many_connections() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))


def cap_memory(server: Server, size: int) -> None:
    """Past this, the server's allocations fail and it ends. A sanitizer's shadow memory would not fit."""
    if not any(name.endswith("SAN_OPTIONS") for name in server.environment):
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (size, size))


def unread_bytes(server: Server) -> int:
    """What the kernel holds on the server's IPv4 connections, in either direction."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    ours = [row for row in rows if f"0100007F:{server.port:04X}" in row[1:3] and row[3] == "01"]
    return sum(int(size, 16) for row in ours for size in row[4].split(":"))
