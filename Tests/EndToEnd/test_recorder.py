"""The output that records to files."""

import time
from contextlib import closing
from typing import Any

import mutagen
import pytest
from harness.card import play_to_end
from harness.server import output_block
from harness.songs import decode, ffmpeg, seconds_of_tone, write_song, write_tone
from harness.waiting import wait_until
from harness.web import WebServer, answer


def start(server, **parameters):
    client = server.start(server.configure(outputs=output_block("recorder", **parameters)))
    client("add", "/")
    return client


@pytest.mark.parametrize("encoder", ["flac", "wave"])
def test_a_lossless_recording_has_every_sample_and_knows_its_length(server, encoder):
    songs = [write_song(server.music / f"{number}.flac", seconds=0.7) for number in (1, 2)]
    (recording := server.home / f"all.{encoder[:4]}").write_bytes(b"an older recording" * 99999)
    play_to_end(start(server, path=f"~/{recording.name}", encoder=encoder))
    is_exact = decode(recording, "s16le") == b"".join(decode(song, "s16le") for song in songs)
    assert is_exact
    assert mutagen.File(recording).info.length == pytest.approx(1.4)


@pytest.mark.parametrize(("encoder", "suffix"), [("vorbis", "ogg"), ("lame", "mp3"), ("opus", "opus")])
def test_one_file_lasts_through_a_change_of_rate(server, encoder, suffix):
    for pitch, rate in [(1000, 44100), (2000, 96000)]:
        write_tone(server.music / f"{pitch}.flac", pitch, seconds=0.5, rate=rate)
    play_to_end(start(server, path=f"all.{suffix}", encoder=encoder))
    sound = ffmpeg("-i", server.home / f"all.{suffix}", "-ar", 48000, "-f", "s16le", "-")
    assert [seconds_of_tone(sound, pitch, 48000) for pitch in (1000, 2000)] == pytest.approx([0.5, 0.5], abs=0.11)


def test_each_song_gets_a_file_by_its_tags_inside_the_folder(server):
    tags: list[dict[str, Any]] = [
        {"artist": "Ann", "title": "One"},
        {"title": "../../Two"},
        {},
        {"artist": "..", "title": "Three"},
        {"artist": "Ann", "title": "One", "album": "Again"},
    ]
    songs = [write_song(server.music / f"{n}.flac", seconds=0.2 + n / 10, **each) for n, each in enumerate(tags)]
    play_to_end(start(server, format_path="[~/tapes/[%artist%/]%title%.flac]", encoder="flac"))
    names = {"Ann/One.flac": 0, "_._.._Two.flac": 1, "_./Three.flac": 3, "Ann/One (2).flac": 4}
    tapes = server.home / "tapes"
    assert {str(path.relative_to(tapes)) for path in tapes.rglob("*.flac")} == set(names)
    for name, index in names.items():
        assert (name, decode(tapes / name, "s16le") == decode(songs[index], "s16le")) == (name, True)
        assert mutagen.File(tapes / name)["title"] == [tags[index]["title"]]


def test_a_station_is_cut_at_its_titles(server, tmp_path):
    sound = ffmpeg("-i", write_song(tmp_path / "a.flac", seconds=3), "-id3v2_version", 0, "-f", "mp3", "-")
    third = len(sound) // 3
    one, two = (b"\2" + f"StreamTitle='{title}';".encode().ljust(32, b"\0") for title in ("One", "Two"))
    body = sound[:third] + one + sound[third : 2 * third] + two + sound[2 * third : 3 * third]
    client = start(server, format_path="tapes/[%title%|%name%].ogg")
    with closing(WebServer()) as web:
        headers = {"icy-name": "Harbour FM", "icy-metaint": third}
        client.run_list(f"add {web.add('/live', answer(200, body, headers, stalls=True))}", "play")
        wait_until((server.home / "tapes/Two.ogg").exists, "the last title")
        client("stop")
    lengths = [mutagen.File(server.home / f"tapes/{name}.ogg").info.length for name in ("Harbour FM", "One")]
    assert lengths == pytest.approx([1, 1], abs=0.25)


def test_a_full_disk_is_reported(server):
    write_song(server.music / "a.flac")
    client = start(server, path="/dev/full", encoder="wave")
    client("play")
    client.wait_for_status(state="pause")
    assert "No space left" in client.status()["error"]


def test_a_recorder_that_is_left_alone_does_not_race_through_the_queue(server):
    write_song(server.music / "long.flac", seconds=60)
    client = start(server, path="all.wav", encoder="wave")
    began = time.monotonic()
    client("play")
    wait_until(lambda: float(client.status()["elapsed"]) > 0.5, "half a second of music")
    assert float(client.status()["elapsed"]) < time.monotonic() - began + 0.5
