"""The comparison rules: what is recorded, and which answers count as equal."""

import difflib
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from .client import CLOSED
from .scenario import Options
from .vocabulary import FIXED_ERRORS, LISTINGS, begins_with_newer_field

DURATION_TOLERANCE = 0.06
ELAPSED_TOLERANCE = {"pause": 0.25, "play": 3.0}
MAX_DIFF_LINES = 14

ACK = re.compile(r"(ACK \[\d+@\d+\] \{\w*\}) ?(.*)")
TIMESTAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
# Values that are recorded as "*", with the shape they must still have.
VOLATILE = {
    "Added": TIMESTAMP, "db_update": r"\d+", "uptime": r"\d+", "bitrate": r"\d+",
    "updating_db": r"[1-9]\d*", "elapsed": r"\d+\.\d+", "error": r".+", "chromaprint": r"\S+",
}
SHAPES = {**VOLATILE, "Last-Modified": TIMESTAMP, "playtime": r"\d+"}
SONG_IDS = {"Id", "songid", "nextsongid"}
RECORD_HEADS = {"file", "directory", "playlist", "outputid", "mount"}
LOSSY_SUFFIXES = (".mp3", ".ogg", ".opus")
LINE_SETS = {"channels", "idle", "noidle", "stickernames", "stickertypes", *LISTINGS}
FIELD_SETS = {"status", "stats", "config", "readcomments"}
VERBATIM = {"list", "count", "searchcount", "playlist", "readmessages", "@show"}


def split(line: str) -> tuple[str, str]:
    key, _, value = line.partition(":")
    return key, value.removeprefix(" ")


def key_of(line: str) -> str:
    return split(line)[0]


def is_end(line: str) -> bool:
    return line in ("OK", "list_OK", CLOSED) or line.startswith("ACK ")


def command_name(command: str) -> str:
    return command.split()[0] if command.strip() else ""


def project(command: str, options: Options, song_fields: Collection[str], lines: list[str]) -> list[str]:
    """Drop the lines that a step does not check."""
    listing = LISTINGS.get(command_name(command))
    kept: list[str] = []
    in_song = False
    keys = [split(line)[0] for line in lines]
    for index, line in enumerate(lines):
        if "may-fail" in options and ACK.fullmatch(line):
            line = "OK"
        key, value = split(line)
        if begins_with_newer_field(keys[index : index + 3]):
            continue
        if key in RECORD_HEADS or is_end(line):
            in_song = key == "file" and command_name(command) not in ("listfiles", "sticker")
        if is_end(line):
            wanted = True
        elif listing and key in listing:
            wanted = value in listing[key] and not (key in ("suffix", "mime_type") and line in kept)
        elif "only" in options:
            wanted = key in options["only"]
        else:
            wanted = not (in_song and song_fields) or key in song_fields
        if wanted and key not in options.get("ignore", ()):
            kept.append(line.removesuffix(" ") if not value else line)
    return kept


def mask(command: str, options: Options, lines: list[str]) -> list[str]:
    """Turn an answer into its recorded form, with wildcards for what may vary."""
    masked: list[str] = []
    file = ""
    for line in lines:
        key, value = split(line)
        if ack := ACK.fullmatch(line):
            line = line if FIXED_ERRORS.fullmatch(ack[2]) else f"{ack[1]} ~ {ack[2]}".rstrip()
        elif key == "file":
            file = value
        elif key in ("Format", "audio"):
            rate, sample, channels = value.split(":")
            if sample == "f" or file.endswith(LOSSY_SUFFIXES) or "lossy" in options:
                line = f"{key}: {rate}:*:{channels}"
        elif key == "time":
            line = f"time: *:{value.partition(':')[2]}"
        elif (key in VOLATILE and key not in options
              or key == "playtime" and command_name(command) == "stats"
              or key == "Last-Modified" and value >= "2025"):
            line = f"{key}: *"
        masked.append(line)
    return masked


def records(lines: list[str]) -> list[list[str]]:
    """Group lines under their heading line, with the fields sorted by name."""
    groups: list[list[str]] = []
    for line in lines:
        if not groups or key_of(line) in RECORD_HEADS:
            groups.append([])
        groups[-1].append(line)
    return [group[:1] + sorted(group[1:], key=key_of) for group in groups]


def order_section(command: str, options: Options, lines: list[str]) -> list[str]:
    name, words = command_name(command), command.split()
    if name in FIELD_SETS or any(key_of(line) == "playlistlength" for line in lines):
        return sorted(lines, key=key_of)
    if name in LINE_SETS or words[:2] == ["sticker", "list"]:
        return sorted(lines)
    if name in VERBATIM:
        return lines
    if name == "stickernamestypes" or words[:2] == ["sticker", "find"]:
        groups = [lines[index:index + 2] for index in range(0, len(lines), 2)]
        if "sort" not in words:
            groups.sort()
    elif not lines or key_of(lines[0]) not in RECORD_HEADS:
        return lines
    elif name == "listfiles" or "unordered" in options or "superset" in options:
        groups = sorted(records(lines))
    else:
        groups = records(lines)
        slots = [index for index, group in enumerate(groups) if key_of(group[0]) == "playlist"]
        for index, group in zip(slots, sorted(groups[slot] for slot in slots), strict=True):
            groups[index] = group
    return [line for group in groups for line in group]


def order(command: str, options: Options, lines: list[str]) -> list[str]:
    """Sort whatever has no guaranteed order."""
    result: list[str] = []
    section: list[str] = []
    for line in lines:
        if is_end(line):
            result += [*order_section(command, options, section), line]
            section = []
        else:
            section.append(line)
    return result + section


def drop_extra_songs(expected: list[str], actual: list[str]) -> list[str]:
    kept: list[str] = []
    wanted = True
    for line in actual:
        if key_of(line) == "file" or is_end(line):
            wanted = is_end(line) or line in expected
        if wanted:
            kept.append(line)
    return kept


def near(expected: str, actual: str, tolerance: float) -> bool:
    number = re.fullmatch(r"-?\d+(\.\d+)?", actual)
    return bool(number) and abs(float(expected) - float(actual)) <= tolerance + 1e-9


@dataclass
class QueueTracker:
    """Relates one queue's recorded song ids and versions to the server's own."""

    ids: dict[str, str] = field(default_factory=dict)
    versions: tuple[int, int] | None = None

    def same_id(self, expected: str, actual: str) -> bool:
        if expected not in self.ids and actual.isdecimal() and actual not in self.ids.values():
            self.ids[expected] = actual
        return self.ids.get(expected) == actual

    def same_version(self, expected: str, actual: str) -> bool:
        if not actual.isdecimal():
            return False
        before, now = self.versions, (int(expected), int(actual))
        self.versions = now
        return before is None or (now[1] > before[1] if now[0] > before[0] else now[1] == before[1])


@dataclass
class Comparison:
    command: str
    options: Options
    queue: QueueTracker
    _context: dict[str, str] = field(default_factory=dict)

    def differences(self, expected: list[str], actual: list[str]) -> list[str]:
        """A short diff, empty if the answer is acceptable."""
        if "superset" in self.options:
            actual = drop_extra_songs(expected, actual)
        expected = order(self.command, self.options, expected)
        actual = order(self.command, self.options, actual)
        self._context = dict(map(split, expected))
        actual = self._accept(expected, actual)
        if actual == expected:
            return []
        diff = list(difflib.unified_diff(expected, actual, n=2, lineterm=""))[3:]
        diff = ["..." if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in diff]
        if len(diff) > MAX_DIFF_LINES:
            diff[MAX_DIFF_LINES:] = [f"... {len(diff) - MAX_DIFF_LINES} more lines"]
        return diff

    def _accept(self, expected: list[str], actual: list[str]) -> list[str]:
        """Replace each acceptable line by its recorded form, leaving the real differences."""
        def outline(lines: list[str]) -> list[str]:
            return [line[:3] if is_end(line) else line if key_of(line) == "file" else key_of(line)
                    for line in lines]

        result = list(actual)
        blocks = [(0, 0, len(actual))]
        if outline(expected) != outline(actual):
            matcher = difflib.SequenceMatcher(None, outline(expected), outline(actual), autojunk=False)
            blocks = [(block.a, block.b, block.size) for block in matcher.get_matching_blocks()]
        for left, right, size in blocks:
            for offset in range(size):
                if self._same_line(expected[left + offset], actual[right + offset]):
                    result[right + offset] = expected[left + offset]
                elif result[right + offset] == expected[left + offset]:
                    result[right + offset] += "  (inconsistent with earlier answers)"
        return result

    def _same_line(self, expected: str, actual: str) -> bool:
        if ack := ACK.fullmatch(expected):
            return actual.startswith(ack[1] + " ") if ack[2].startswith("~") else actual == expected
        (key, want), have = split(expected), split(actual)[1]
        if expected != actual and not actual.startswith(f"{key}: "):
            return False
        if want == "*" and key in SHAPES:
            return bool(re.fullmatch(SHAPES[key], have))
        if key in SONG_IDS:
            return self.queue.same_id(want, have)
        if key == "playlist" and (command_name(self.command) == "status" or "playlistlength" in self._context):
            return self.queue.same_version(want, have)
        if key in ("Format", "audio", "time"):
            return bool(re.fullmatch(re.escape(want).replace(r"\*", r"\w+"), have))
        if key == "duration":
            return near(want, have, DURATION_TOLERANCE)
        if key == "elapsed":
            return near(want, have, ELAPSED_TOLERANCE[self._context.get("state", "play")])
        if key in ("mixrampdb", "mixrampdelay"):
            return near(want, have, 0.001)
        if key in ("songs", "playtime") and "superset" in self.options:
            return have.isdecimal() and int(have) >= int(want) - (key == "playtime")
        if key == "songs":
            self._context[key] = want
        if key in ("playtime", "db_playtime"):
            slack = math.ceil(DURATION_TOLERANCE * int(self._context.get("songs", "1")))
            return have.isdecimal() and near(want, have, slack)
        return expected == actual
