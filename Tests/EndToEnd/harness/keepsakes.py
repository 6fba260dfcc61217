"""A little of everything that the user's data can hold, and how it looks to a client."""

from pathlib import Path

from .client import Client
from .editors import SONGS

STREAM = "http://127.0.0.1:1/radio"


def add_keepsakes(client: Client, home: Path) -> None:
    """For a server set up by `editors.configure`."""
    client("sourceadd", "cloud", home / "cloud")
    client.wait_for_scan()
    client.run_list("import cloud", "import cloud/a copy", "unimport cloud/c")
    client.wait_for_scan()
    client.run_list("add long.flac", "add fixed", "add cloud/a", "move 1 4", "delete 2", "prio 7 3")
    client("rangeid", dict(client("addid", "long.flac"))["Id"], "1.5:20")
    client("addtagid", dict(client("addid", STREAM))["Id"], "title", "Früh")
    client.run_list("save mix", "playlistadd Sønday fixed", "load Sønday 0:2")
    client.run_list("repeat 1", "single oneshot", "consume 1", "crossfade 3", "mixrampdb -17", "mixrampdelay 2")
    client.run_list("replay_gain_mode album", "setvol 35", "seek 0 42", "pause 1", "seekcur 42", "disableoutput 1")
    for kind, subject in [("song", SONGS[0]), ("song", "cloud/a/1.flac"), ("playlist", "mix"), ("Album", "Fixed")]:
        client("sticker", "set", kind, subject, "rating", len(subject))
    client.run_list("newpartition kitchen", "partition kitchen", "moveoutput Spare", "add cloud/b", "random 1")
    client("partition", "default")


def keepsakes(client: Client) -> dict[str, list[str]]:
    """The replies to some commands, without what a restart or a copy of the files changes."""
    volatile = {"Id", "songid", "nextsongid", "playlist", "Last-Modified", "audio", "bitrate", "folder"}
    found = {}

    def ask(command: str, label: str = "") -> None:
        client.send(command)
        pairs = client.receive()
        found[label + command] = [f"{key}: {value}" for key, value in pairs if key not in volatile]

    client.wait_for_scan()
    for partition in reversed(client("listpartitions").values("partition")):
        client("partition", partition)
        for command in ("status", "playlistinfo", "outputs", "replay_gain_status"):
            ask(command, f"{partition}: ")
    for name in client("listplaylists").values("playlist"):
        ask(f'listplaylist "{name}"')
    for kind in ("song", "playlist", "Album"):
        ask(f'sticker find {kind} "" rating')
    ask("sources")
    ask("listallinfo")
    return found
