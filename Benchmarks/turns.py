"""Gives the same work to a server and its peer in turn, and prints each result beside its target."""

import contextlib
import itertools
import json
import math
import socket
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from server import Client, Server, values


class Contender:
    """A running server and a connection to it."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.client: Client = server.start()

    def __call__(self, command: str) -> bytes:
        self.client.send(command)
        # A delayed acknowledgement would add 40 ms to MPD's replies of middling size.
        self.client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return self.client.receive()

    def finish_first_scan(self) -> int:
        """Returns the number of songs."""
        if b"updating_db:" not in self("status") and self.song_count() == 0:
            self("update")
        self.client.wait_for_update()
        return self.song_count()

    def song_count(self) -> int:
        return int(values(self("stats"), "songs")[0])

    def restart(self) -> None:
        self.server.stop()
        self.client = self.server.start()
        self.client.wait_for_update()


Work = str | Callable[[Contender], bytes]


def command_list(commands: list[str]) -> str:
    return "\n".join(["command_list_begin", *commands, "command_list_end"])


def answer_size(reply: bytes) -> int:
    """The songs that a reply lists or counts. If it does neither, its lines."""
    counted = sum(map(int, values(reply, "songs") + values(reply, "playlistlength")))
    return len(values(reply, "file")) or counted or reply.count(b"\n") - 1


class Turns:
    def __init__(self, server: list[str], peer: list[str], scratch: Path) -> None:
        self.commands = [server, peer]
        self.scratch = scratch
        self.contenders: list[Contender] = []
        self.ratios: list[float] = []
        self.failures = 0
        self._homes = (scratch / f"home{number}" for number in itertools.count())
        self._targets = json.loads(Path(__file__).with_name("weak_spots.json").read_text())
        print(f"{'':52} {'first, ms':>10} {'best, ms':>10} {'peer, ms':>10} {'ratio':>8} {'target':>7}")

    def new_server(self, command: list[str], music: Path, settings: str = "") -> Server:
        return Server(command, music, next(self._homes), settings=settings)

    @contextlib.contextmanager
    def serving(self, music: Path, scan_name: str = "", scans: int = 1) -> Iterator[None]:
        """Both scan the folder, and are then restarted, so that nothing of the scan is left in their memory."""
        times: list[list[float]] = [[], []]
        counts = [0, 0]
        try:
            for _ in range(scans):
                self._stop()
                for side, command in enumerate(self.commands):
                    start = time.perf_counter()
                    self.contenders.append(Contender(self.new_server(command, music)))
                    counts[side] = self.contenders[side].finish_first_scan()
                    times[side].append(time.perf_counter() - start)
            if scan_name:
                self.report(scan_name, times, counts)
            for contender in self.contenders:
                contender.restart()
            yield
        finally:
            self._stop()

    def both(self, command: str) -> None:
        for contender in self.contenders:
            contender(command)

    def time(self, name: str, work: Work, prepare: Callable[[Contender], object] | None = None, proof: str = "",
             runs: int = 5, has_peer: bool = True) -> None:
        """The reply to `proof` shows what an edit has done."""
        contenders = self.contenders if has_peer else self.contenders[:1]
        times: list[list[float]] = [[] for _ in contenders]
        replies = [b""] * len(contenders)
        for _ in range(runs):
            for side, contender in enumerate(contenders):
                if prepare:
                    prepare(contender)
                start = time.perf_counter()
                replies[side] = contender(work) if isinstance(work, str) else work(contender)
                times[side].append(time.perf_counter() - start)
        if proof:
            replies = [contender(proof) for contender in contenders]
        self.report(name, times, [answer_size(reply) for reply in replies])

    def report(self, name: str, times: list[list[float]], answers: list[int]) -> None:
        """`times` has the seconds of each run, for the server and perhaps for its peer."""
        line = f"{name:52} {times[0][0] * 1000:10.2f} {min(times[0]) * 1000:10.2f}"
        if len(times) == 2:
            ratio, target = min(times[1]) / min(times[0]), self._targets[name]
            self.ratios.append(ratio)
            line += f" {min(times[1]) * 1000:10.2f} {ratio:8.2f} {'-' if target is None else target:>7}"
            is_short, differs = ratio < (target or 0), answers[0] != answers[1]
            self.failures += is_short or differs
            line += " short" * is_short + f" different answers: {answers}" * differs
        print(line, flush=True)

    def geometric_mean(self) -> float:
        return math.exp(sum(map(math.log, self.ratios)) / len(self.ratios))

    def _stop(self) -> None:
        while self.contenders:
            self.contenders.pop().server.stop()
