"""Runs the steps of one scenario."""

import fnmatch
import os
import re
import shlex
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from . import Failure
from .client import TIMEOUT, Client
from .compare import Comparison, QueueTracker, command_name, mask, project, split
from .scenario import Scenario, Step
from .server import SETTINGS, Server, wait_until

SETUP_DIRECTIVES = {"@config", "@unset", "@password"}
QUIET_SECONDS = {"check": 0.02, "record": 0.3}


class Player:
    def __init__(self, scenario: Scenario, server: Server, http: str, record: bool) -> None:
        self.scenario = scenario
        self.server = server
        self.record = record
        self.checked = 0
        self.clients: dict[str, Client] = {}
        self.queues: dict[str, QueueTracker] = defaultdict(QueueTracker)
        self.last_sent: dict[str, str] = {}
        self.fields: dict[str, list[str]] = {"song": [], "status": []}
        self.places = {"MUSIC": str(server.music), "PLAYLISTS": str(server.playlists),
                       "ROOT": str(server.root), "HTTP": http}
        self.variables = {**self.places, "PORT": str(server.port), "CR": "\r", "TAB": "\t", "SPACE": " "}

    def play(self) -> None:
        self.write_config()
        self.server.start(scan=True)
        for step in self.scenario.steps:
            try:
                self.run(step)
            except (Failure, OSError, EOFError) as error:
                raise Failure(f"line {step.line}: {step.source[:160]}\n{error}") from None

    def disconnect_all(self) -> None:
        while self.clients:
            self.clients.popitem()[1].close()

    def write_config(self) -> None:
        unset = " ".join(self.scenario.arguments("@unset")).split()
        lines = [f"{key} {value}" for key, value in SETTINGS.items() if key not in unset]
        if any(step.connection == "local" for step in self.scenario.steps):
            lines.append(f'bind_to_address "{self.server.socket_path}"')
        lines += self.scenario.arguments("@config")
        self.server.config.write_text(self.expand("\n".join(lines)) + "\n", encoding="utf-8")

    def expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            if match[1] not in self.variables:
                raise Failure(f"variable {match[1]} is not set")
            return self.variables[match[1]]

        return re.sub(r"\$\{(\w+)\}", value, text)

    def client(self, name: str) -> Client:
        if name not in self.clients:
            self.clients[name] = self.server.connect(local=name == "local")
        return self.clients[name]

    def run(self, step: Step) -> None:
        if not step.kind or step.kind in SETUP_DIRECTIVES:
            return
        if step.kind.startswith("@"):
            handler: Callable[..., None] | None = getattr(self, "do_" + step.kind[1:].replace("-", "_"), None)
            if handler is None:
                raise Failure("unknown directive")
            handler(step, *shlex.split(self.expand(step.text)))
            return
        client = self.client(step.connection)
        if step.kind != "<":
            self.last_sent[step.connection] = self.expand(step.text)
            client.send(self.last_sent[step.connection])
        if step.kind != ">>":
            command, reply = self.last_sent.get(step.connection, ""), client.read_reply()
            if command_name(command) == "partition" and reply == ["OK"]:
                client.partition = command.split()[-1].strip('"')
            self.check(step, command, reply, client.partition)
            self.capture(step, reply)

    def check(self, step: Step, command: str, reply: list[str], partition: str = "default") -> None:
        options = step.options
        if command == "status" and self.fields["status"] and "only" not in options:
            options = {**options, "only": self.fields["status"] + ["elapsed"] * ("elapsed" in options)}
        for name, place in self.places.items():
            reply = [line.replace(place, f"${{{name}}}") for line in reply]
        reply = project(command, options, self.fields["song"], reply)
        if self.record:
            step.reply = mask(command, options, reply)
        elif diff := Comparison(command, options, self.queues[partition]).differences(step.reply, reply):
            raise Failure("\n".join(diff))
        self.checked += 1

    def capture(self, step: Step, reply: list[str]) -> None:
        if "capture" in step.options:
            key, *names = step.options["capture"]
            values = [value for name, value in map(split, reply) if name == key]
            self.variables.update(zip(names, values, strict=False))

    def path(self, name: str) -> Path:
        """A path in the temporary folder; relative names start at the music folder."""
        path = (self.server.music / name).resolve()
        if not path.is_relative_to(self.server.root):
            raise Failure(f"{name} is outside the temporary folder")
        return path

    def new_path(self, name: str) -> Path:
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    # Directives: "@wait-update" runs do_wait_update, and so on.

    def do_fields(self, step: Step, kind: str, *keys: str) -> None:
        self.fields[kind] = list(keys)

    def do_greeting(self, step: Step) -> None:
        self.check(step, "@show", [self.client("main").greeting])

    def do_disconnect(self, step: Step, name: str) -> None:
        self.clients.pop(name).close()

    def do_wait(self, step: Step, command: str, pattern: str) -> None:
        """Repeat a command until a line matches the pattern; after a leading "!", until none does."""
        def reached() -> bool:
            matches = fnmatch.filter(self.client("main").ask(command), pattern.removeprefix("!"))
            return bool(matches) != pattern.startswith("!")

        wait_until(reached, repr(pattern))

    def do_wait_update(self, step: Step) -> None:
        self.server.wait_for_update()

    def do_wait_exit(self, step: Step) -> None:
        self.server.wait_for_exit()

    def do_sleep(self, step: Step, seconds: str) -> None:
        time.sleep(float(seconds))

    def do_events(self, step: Step, name: str, *subsystems: str) -> None:
        """Collect pending idle events, however the server spreads them over answers."""
        client = self.client(name)
        awaited = set() if self.record else set(step.reply) - {"OK"}
        quiet = QUIET_SECONDS["record" if self.record else "check"]
        deadline = time.monotonic() + TIMEOUT
        seen: set[str] = set()
        while True:
            client.send(" ".join(["idle", *subsystems]))
            remaining = deadline - time.monotonic()
            woken = remaining > 0 and client.readable(remaining if awaited - seen else quiet)
            *events, end = client.read_reply() if woken else client.ask("noidle")
            seen.update(events)
            if not woken or end != "OK":
                break
        self.check(step, "idle", [*sorted(seen), end])

    def do_restart(self, step: Step) -> None:
        self.server.terminate()
        self.disconnect_all()
        self.queues.clear()
        self.server.start(scan=False)

    def do_copy(self, step: Step, source: str, target: str) -> None:
        path = self.new_path(target)
        (shutil.copytree if self.path(source).is_dir() else shutil.copyfile)(self.path(source), path)
        for item in [*sorted(path.rglob("*")), path]:
            self.server.mark_edited(item)

    def do_move(self, step: Step, source: str, target: str) -> None:
        self.path(source).rename(self.new_path(target))
        self.server.mark_edited(self.path(source))
        self.server.mark_edited(self.path(target))

    def do_remove(self, step: Step, name: str) -> None:
        path = self.path(name)
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
        self.server.mark_edited(path)

    def do_write(self, step: Step, name: str, *lines: str) -> None:
        self.new_path(name).write_bytes("".join(f"{line}\n" for line in lines).encode())
        self.server.mark_edited(self.path(name))

    def do_retag(self, step: Step, name: str, old: str, new: str, mode: str = "") -> None:
        """Swap a tag text for another of the same length."""
        path = self.path(name)
        before, data = path.stat(), path.read_bytes()
        if old.encode() not in data or len(old.encode()) != len(new.encode()):
            raise Failure("the old text must exist and be as long as the new one")
        path.write_bytes(data.replace(old.encode(), new.encode(), 1))
        if mode == "keep-time":
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        else:
            self.server.mark_edited(path)

    def do_show(self, step: Step, name: str) -> None:
        path = self.path(name)
        lines = path.read_text(errors="replace").splitlines() if path.exists() else ["(missing)"]
        self.check(step, "@show", lines or ["(empty)"])


def play(scenario: Scenario, command: list[str], http: str, record: bool) -> int:
    """Play a scenario on a fresh server. Returns the number of answers, or raises Failure."""
    with tempfile.TemporaryDirectory(prefix="conformance-") as folder:
        password = next(iter(scenario.arguments("@password")), None)
        server = Server(command, Path(folder).resolve(), password)
        player = Player(scenario, server, http, record)
        try:
            player.play()
        finally:
            server.close()
            player.disconnect_all()
    if record:
        scenario.save()
    return player.checked
