"""Fields of replies that MPD has from 0.25 on."""


def test_a_cue_track_names_the_file_that_holds_its_sound(client):
    tracks = client("lsinfo", "cue/live.cue")
    assert len(tracks.values("file")) > 1
    assert tracks.values("RealUri") == ["cue/live.flac"] * len(tracks.values("file"))
    client.run_list(f"add {tracks.values('file')[0]}", "add long/a.flac")
    assert client("playlistinfo").values("RealUri") == ["cue/live.flac"]


def test_albumart_names_its_file_in_every_chunk_and_readpicture_does_not(reader):
    for offset in (0, 10):
        assert reader("albumart", "art/both/song.flac", offset)[0] == ("file", "art/both/cover.png")
    assert reader("albumart", "cue/live.cue/track0001", 0).values("file") == ["cue/cover.png"]
    embedded = reader("readpicture", "art/embedded/picture.flac", 0)
    assert embedded.binary and embedded.values("file") == []
