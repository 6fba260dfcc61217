"""What systemd and an administrator see: readiness, the journal, and `rondo check`."""

import os
import socket
import subprocess

import pytest
from harness.server import output_block
from harness.waiting import PATIENCE


def test_systemd_hears_when_it_is_ready_and_when_it_stops(server):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(server.runtime / "notify"))
        manager.settimeout(PATIENCE)
        server.environment["NOTIFY_SOCKET"] = str(server.runtime / "notify")
        server.start(server.configure())
        assert manager.recv(100) == b"READY=1"
        server.stop()
        assert manager.recv(100) == b"STOPPING=1"


@pytest.mark.parametrize(("is_journal", "start"), [(True, "<3>error: "), (False, "error: ")])
def test_lines_for_the_journal_carry_their_priority(server, is_journal, start):
    with (server.home / "stream").open("w") as stream:
        status = os.fstat(stream.fileno())
        environment = {**server.environment, "JOURNAL_STREAM": f"{status.st_dev}:{status.st_ino + (not is_journal)}"}
        subprocess.run([server.program, "missing.conf"], env=environment, cwd=server.home, stderr=stream)
    assert (server.home / "stream").read_text().startswith(start)


def test_check_passes_a_sound_configuration_lists_the_devices_and_creates_nothing(server):
    with (server.home / ".asoundrc").open("a") as settings:
        settings.write('pcm.dac { type null hint { show on description "The DAC" } }\n')
    file = server.configure('audio_buffer_size "8 MB"', outputs=output_block("alsa", "DAC", device="dac"))
    before = sorted(server.home.iterdir())
    result = server.run_to_exit("check", file)
    assert (result.returncode, result.stderr) == (0, "")
    for words in [f"ok    music folder {server.music}", 'ok    output "DAC" (alsa)', "  dac\n      The DAC", "note  "]:
        assert words in result.stdout
    assert sorted(server.home.iterdir()) == before


def test_check_passes_beside_the_running_server(server):
    outputs = output_block("httpd", port=server.reserve_port()) + output_block("fifo", "Pipe", path=server.home / "f")
    file = server.configure('bind_to_address "127.0.0.1"', f'bind_to_address "{server.runtime}/s"', outputs=outputs)
    server.start(file)
    assert "FAIL" not in server.run(server.program, "check", file)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('music_directory "nowhere"', "nowhere: No such file"),
        ('playlist_directory "log"', "log: Not a directory"),
        ('log_file "nowhere/log"', "log: No such file"),
        ('source {\nname "nas"\nfolder "nowhere"\n}', "FAIL  source nas"),
        (output_block("alsa", device="nothing"), 'ALSA device "nothing" is missing'),
        (output_block("alsa", buffer_time="soon"), "buffer_time"),
        ('source {\nname "a/b"\nfolder "run"\n}', "Bad source name"),
        ('source {\nname "nas"\nfolder "Music"\n}', "lies inside the music folder"),
        ('bind_to_address "/nowhere/socket"', "FAIL  addresses: Failed to open /nowhere"),
        ('bind_to_address "192.0.2.1"', "FAIL  addresses: cannot listen on 192.0.2.1"),
        ('state_file "rondo.conf"', "is not MPD's state file"),
        ('sticker_file "rondo.conf"', "not a database"),
        (output_block("fifo", path="/nowhere/pipe"), "(fifo): No such file"),
        (output_block("fifo", path="/dev/null"), "not a named pipe"),
        (output_block("httpd", bind_to_address="192.0.2.1"), "(httpd): cannot listen"),
        (output_block("alsa", mixer_type="hardware", mixer_device="hw:77"), "FAIL  output"),
        (output_block("oss"), "no such type"),
        ('auto_updat "yes"', 'rondo.conf:3: unknown setting "auto_updat"'),
    ],
)
def test_check_fails_and_names_the_cause(server, setting, words):
    result = server.run_to_exit("check", server.configure(setting))
    assert result.returncode == 1
    assert words in result.stdout + result.stderr
