"""The reference for client authors says what the server does."""

import re

from harness.server import REPOSITORY

# What each permission lets a client do.
GRANTS = {name: {name} for name in ("read", "add", "player", "admin")} | {"control": {"control", "player"}}


def test_commands_md_has_every_command_and_its_permission(server):
    text = (REPOSITORY / "protocol-notes/commands.md").read_text()
    rows = re.findall(r"^\| `([a-z_]+)[^`]*` \| (\w+) \|", text, re.MULTILINE)

    def documented(*permissions):
        return sorted(command for command, permission in rows if permission in ("none", *permissions))

    passwords = [f'password "{name}@{name}"' for name in GRANTS]
    client = server.start(server.configure('default_permissions "read"', *passwords))
    assert sorted(client("commands").values("command") + client("notcommands").values("command")) == sorted(dict(rows))
    for name, permissions in GRANTS.items():
        client("password", name)
        assert client("commands").values("command") == documented(*permissions), name
