"""Songs that break after the scan has read them."""

import pytest
from harness.server import output_block
from harness.songs import decode, write_song
from harness.waiting import wait_until

SECOND = 48000 * 4


def cut(data):
    return data[: len(data) // 2]


def punch(data):
    middle = len(data) // 2
    return data[:middle] + b"\x55" * 3000 + data[middle + 3000 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [("flac", cut), ("mp3", cut), ("ogg", cut), ("opus", cut), ("flac", punch), ("ogg", punch), ("opus", punch)],
)
def test_a_broken_song_plays_as_far_as_it_decodes_and_the_next_follows(server, suffix, damage):
    broken = write_song(server.music / f"1.{suffix}", seconds=8)
    following = decode(write_song(server.music / "2.flac"), "s16le")
    sound = server.home / "sound"
    sound.touch()
    output = output_block("pipe", command=f"cat >> {sound}", format="48000:16:2")
    client = server.start(server.configure(outputs=output))
    broken.write_bytes(damage(broken.read_bytes()))
    client.run_list("add /", "play")
    client.wait_for_status(state="stop")
    assert client.status()["error"].startswith(f'Failed to decode "1.{suffix}"')
    wait_until(lambda: sound.read_bytes().endswith(following), "the next song")
    assert 2 * SECOND < len(sound.read_bytes()) - len(following) <= 8 * SECOND


@pytest.mark.parametrize("modes", [[], ["random 1"], ["single 1"]])
@pytest.mark.parametrize("damage", [lambda data: b"?", lambda data: data[:9000]], ids=["junk", "no whole frame"])
def test_a_queue_of_broken_songs_under_repeat_stops(server, modes, damage):
    songs = [write_song(server.music / f"{number}.flac") for number in range(3)]
    client = server.start(server.configure())
    for song in songs:
        song.write_bytes(damage(song.read_bytes()))
    client.run_list("add /", "repeat 1", *modes, "play")
    client.wait_for_status(state="stop")
    assert client.status()["error"].startswith("Failed to decode")
