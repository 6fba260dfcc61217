"""A way into the server, and the timing of a table of requests through it."""

import re
import statistics
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from household import Household, Picks, constant
from server import quote

REPEATS = 3
SLOWEST_MEDIAN, SLOWEST_FIRST = 100, 1000
PLACEHOLDER = re.compile(r"\$(\w+)")
JPEG = r"^\xff\xd8"


@dataclass
class Work:
    """Requests have ` | ` between them. Each `$name` is drawn anew for each run, and `$n` is the run's number."""

    requests: str
    expects: str = ""
    """A pattern that the replies must hold."""
    name: str = ""
    before: str = ""
    after: str = ""
    """Like `before`, MPD commands with `; ` between them, which are not timed."""
    is_bulk: bool = False
    """It runs once, and is never slow."""


class Door(ABC):
    def __init__(self, household: Household) -> None:
        self.household = household

    @abstractmethod
    def workloads(self) -> Iterable[Work]: ...

    @abstractmethod
    def fill(self, template: str, picks: Picks) -> str: ...

    @abstractmethod
    def send(self, request: str) -> bytes:
        """Raises a RuntimeError if it is refused."""

    def picks(self, run: int) -> Picks:
        return self.household.picks() | {"n": constant(str(run))}

    def run(self, work: Work, run: int) -> tuple[float, str]:
        """The milliseconds, and what was sent."""
        picks = self.picks(run)
        self.untimed(work.before, picks)
        requests = [self.fill(template, picks) for template in work.requests.split(" | ")]
        sent = " | ".join(requests).replace("\n", "; ")
        try:
            start = time.perf_counter()
            replies = [self.send(request) for request in requests]
            milliseconds = (time.perf_counter() - start) * 1000
        except RuntimeError as error:
            raise RuntimeError(f"{error}, for {sent[:200]}") from error
        finally:
            self.untimed(work.after, picks)
        if not re.search(work.expects.encode(), b"".join(replies)):
            raise RuntimeError(f"no {work.expects!r} in the reply to {sent[:200]}")
        return milliseconds, sent

    def untimed(self, commands: str, picks: Picks) -> None:
        if commands:
            self.household.client.run_list([mpd_commands(commands, picks)])

    def measure(self) -> list[bool]:
        """Prints a line for each workload, and tells which have passed."""
        return [self.report(work) for work in self.workloads()]

    def report(self, work: Work) -> bool:
        name = work.name or work.requests
        try:
            runs = [self.run(work, run) for run in range(1 if work.is_bulk else 1 + REPEATS)]
        except RuntimeError as error:
            print(f"{'':19} FAIL  {name}: {error}", flush=True)
            return False
        first = runs[0][0]
        if work.is_bulk:
            print(f"{first:9.1f} {'':9} bulk  {name}", flush=True)
            return True
        median = statistics.median(milliseconds for milliseconds, _ in runs[1:])
        is_slow = median > SLOWEST_MEDIAN or first > SLOWEST_FIRST
        print(f"{first:9.1f} {median:9.1f} {'SLOW' if is_slow else '':4}  {name}", flush=True)
        if is_slow:
            print(f"{'':28}{max(runs)[1][:400]}", flush=True)
        return not is_slow


def as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def mpd_commands(template: str, picks: Picks) -> str:
    """Commands have `; ` between them. One that begins with `*` is repeated for each of `$songs`."""

    def argument(match: re.Match[str]) -> str:
        return " ".join(text if re.fullmatch(r"[\w:]+", text) else quote(text) for text in as_list(picks[match[1]]()))

    lines = []
    for command in template.split("; "):
        if command.startswith("*"):
            start, _, end = command[1:].partition("$songs")
            start, end = PLACEHOLDER.sub(argument, start), PLACEHOLDER.sub(argument, end)
            lines += [start + quote(song) + end for song in picks["songs"]()]
        else:
            lines.append(PLACEHOLDER.sub(argument, command))
    return "\n".join(lines)
