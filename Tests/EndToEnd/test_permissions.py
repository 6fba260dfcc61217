"""Permissions and passwords."""

import time

import pytest
from harness.client import Ack

# MPD 0.24's permissions, and rondo's for its own commands. This list is kept apart from the command table.
NEEDS = {
    "": "binarylimit close commands notcommands password ping protocol stringnormalization tagtypes whoami",
    "read": """albumart channels count currentsong decoders find getfingerprint getvol idle list listall listallinfo
        listfiles listmounts listneighbors listpartitions listplaylist listplaylistinfo listplaylists lsinfo outputs
        partition playlist playlistfind playlistid playlistinfo playlistlength playlistsearch plchanges plchangesposid
        readcomments readmessages readpicture replay_gain_status search searchcount searchplaylist stats status
        subscribe unsubscribe urlhandlers sources searchalbums listplaylistfiles playlistversion
        searchall albuminfo trackinfo listartists searchartists artistinfo artistalbums
        smartplaylists lyrics chapters similarsongs soundalike analysis listalbums genres years letters topsongs
        songdetails opinions bookmarks mixes smartrules stations upcoming undoable musicfolder""",
    "add": "add addid addtagid cleartagid findadd load rangeid searchadd",
    "player": """clear clearerror consume crossfade delete deleteid mixrampdb mixrampdelay move moveid next pause play
        playid previous prio prioid random repeat replay_gain_mode seek seekcur seekid setvol shuffle single stop swap
        swapid volume autoplay keepqueue restorequeue sleep""",
    "control": """playlistadd playlistclear playlistdelete playlistedit playlistmove rename rescan rm save searchaddpl
        sendmessage update playlistcreate""",
    "admin": """config delpartition disableoutput enableoutput kill mount moveoutput newpartition outputset sticker
        stickernames stickernamestypes stickertypes toggleoutput unmount sourceadd sourceremove sourcebrowse
        sourcels sourcesearch import unimport users useradd userremove userpassword userrevoke
        scrobblers scrobbleradd scrobblerremove history listening listened bookmark analyze migratetrack
        migrateplaylist migrate love rate stationadd stationedit stationremove smartpreview smartsave
        smartremove""",
}
PERMISSION = {command: permission for permission, commands in NEEDS.items() for command in commands.split()}
SECRET = "xyzzy"


def refusal(client, *lines):
    client.send(*lines)
    try:
        client.receive()
    except Ack as ack:
        return str(ack)
    return ""


def test_each_command_needs_its_permission(server):
    grants = {name: {name} for name in NEEDS} | {"control": {"control", "player"}}
    passwords = [f'password "{name}@{name}"' for name in NEEDS if name]
    first = server.start(
        server.configure('local_permissions "read"', *passwords), address=server.runtime / "mpd/socket"
    )
    assert {*first("commands").values("command"), *first("notcommands").values("command")} == set(PERMISSION)
    for name, granted in grants.items():
        client = server.connect()
        if name:
            client("password", name)
        for command, needed in PERMISSION.items():
            is_allowed = needed in {"", *granted}
            if is_allowed and command in ("close", "kill"):
                continue
            # With this argument, no command waits or changes anything.
            line = f"{command} /none"
            assert ("don't have permission" not in refusal(client, line)) == is_allowed, (name, command)
            if not is_allowed and command != "idle":
                assert "don't have permission" in refusal(client, "command_list_begin", line, "command_list_end")


def test_kill_needs_admin_permission_and_ends_the_server_cleanly(server):
    client = server.start(server.configure('default_permissions "read,add,control"', f'password "{SECRET}@admin"'))
    with pytest.raises(Ack, match="permission"):
        client("kill")
    client("password", SECRET)
    with pytest.raises(ConnectionError):
        client("kill")
    assert server.wait() == 0


def test_kill_needs_no_password_on_this_machine(server, client):
    client.send("kill")
    assert server.wait() == 0


def test_wrong_guesses_are_slowed_over_all_of_a_peers_connections_and_delay_nobody_else(server):
    client = server.start(server.configure('default_permissions "read,player"', f'password "{SECRET}@read"'))
    guessers = [server.connect() for _ in range(60)]
    start = time.monotonic()
    for number, guesser in enumerate(guessers):
        guess = f"password guess{number}"
        guesser.send(*(["command_list_begin", "clear", guess, "clear", "command_list_end"] if number % 2 else [guess]))
    other = server.connect(server.runtime / "mpd/socket")
    assert other("password", SECRET) == []
    client("repeat", 1)

    answers = [refusal(guesser) for guesser in guessers]
    tried = sum(answer.endswith("} incorrect password") for answer in answers)
    assert tried + sum("try again later" in answer for answer in answers) == len(guessers)
    assert 1 <= tried <= 8 + (time.monotonic() - start) / 2
    assert client("password", SECRET) == []


def test_a_right_password_does_not_wipe_out_wrong_ones(server):
    client = server.start(server.configure('default_permissions "read"', f'password "{SECRET}@read"'))
    start = time.monotonic()
    for _ in range(5):
        assert "incorrect" in refusal(client, "password guess")
        client("password", SECRET)
    assert time.monotonic() - start >= 0.025 * (1 + 2 + 4 + 8 + 16)


def test_passwords_are_never_logged(server):
    client = server.start("--verbose", server.configure('default_permissions "read"', f'password "{SECRET}@read"'))
    owners = (server.home / ".local/share/rondo/owner-password").read_text().strip()
    for line in [SECRET, f"{SECRET}!", f'"{SECRET}', f"{SECRET} {SECRET}", owners]:
        refusal(client, f"password {line}")
    server.stop()
    assert "connected" in server.log and SECRET not in server.log and owners not in server.log


@pytest.mark.parametrize(
    "line",
    [
        'password "{}"',
        'password "a@{}"',
        'password "{}@reed"',
        'password "{}@read',
        'password = "{}@read"',
        "password '{}@read'",
        'password "a" "{}@read"',
        'pasword "{}@read"',
        'audio_output {{\n password "{0}"\n password "{0}"\n}}',
    ],
)
def test_a_mistake_in_a_password_line_does_not_show_the_password(server, line):
    result = server.run_to_exit("--verbose", server.configure(line.format(SECRET)))
    assert result.returncode == 1 and "rondo.conf:" in result.stderr
    assert SECRET not in result.stdout + result.stderr
