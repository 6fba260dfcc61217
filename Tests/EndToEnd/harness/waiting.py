"""Tests wait for conditions, never for a length of time."""

import time
from collections.abc import Callable

# Only a failing test waits this long, so it can be generous to a busy machine.
PATIENCE = 60.0


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE:g} s for {what}")
        time.sleep(0.01)


def wait_for_text(read: Callable[[], str], *alternatives: str) -> None:
    wait_until(lambda: any(words in read() for words in alternatives), repr(alternatives[0]))
