"""The Subsonic endpoints that do real work, with the arguments that apps send."""

from collections.abc import Iterable
from urllib.parse import urlencode

from door import JPEG, Door, Work, as_list
from household import ALBUM_PREFIX, ARTIST_PREFIX, SONG_PREFIX, Household, Picks

ITEMS, ENTRIES = '"id":', r'"entry":\[{'
ALBUM_LISTS = [
    "random", "newest", "highest", "frequent", "recent", "starred", "alphabeticalByName", "alphabeticalByArtist",
    "byGenre genre=$genre", "byYear fromYear=$decade toYear=$decade_end", "byYear fromYear=3000 toYear=0",
]
SOUND = "(?s).{200}"

BROWSING = [
    Work("ping"),
    Work("getScanStatus", '"count":[1-9]'),
    Work("getGenres", "songCount"),
    Work("getArtists", ITEMS),
    Work("getArtists", ITEMS, "getArtists, after a new heart", before="love artist $artist 1"),
    Work("getIndexes", ITEMS),
    Work("getMusicDirectory id=1", "isDir"),
    Work("getMusicDirectory id=$folder_id", "isDir"),
    Work("getMusicDirectory id=$artist_id", "isDir"),
    Work("getArtist id=$artist_id", "songCount"),
    Work("getArtistInfo2 id=$artist_id", "musicBrainzId"),
    Work("getAlbum id=$album_id", "suffix"),
    Work("getAlbumInfo2 id=$album_id", "musicBrainzId"),
    Work("getSong id=$song_id", ITEMS),
    *(Work(f"getAlbumList2 size=50 type={kind}", ITEMS) for kind in ALBUM_LISTS),
    *(Work(f"getAlbumList2 size=500 offset=$album_offset type={kind}", ITEMS)
      for kind in ("newest", "alphabeticalByName", "alphabeticalByArtist")),
    Work("getAlbumList size=50 type=newest", ITEMS),
    *(Work(f"search3 query=${text} artistCount=20 albumCount=20 songCount=50", ITEMS)
      for text in ("letter", "word", "typo", "phrase")),
    Work("search2 query=$word", ITEMS),
    Work("search3 query= artistCount=500 albumCount=0 songCount=0 artistOffset=$artist_offset", ITEMS),
    Work("search3 query= artistCount=0 albumCount=500 songCount=0 albumOffset=$album_offset", ITEMS),
    Work("search3 query= artistCount=0 albumCount=0 songCount=500 songOffset=$song_offset", ITEMS),
    *(Work(f"getRandomSongs {rest}", ITEMS)
      for rest in ("size=50", "size=500", "size=50 genre=$genre", "size=50 fromYear=$decade toYear=$decade_end")),
    Work("getSongsByGenre genre=$genre count=500", ITEMS),
    Work("getSongsByGenre genre=$genre count=100 offset=$artist_offset"),
    Work("getStarred2", ITEMS),
    Work("getStarred", ITEMS),
    *(Work(f"getSimilarSongs2 id=${kind}_id count=50", ITEMS) for kind in ("song", "album", "artist")),
    Work("getTopSongs artist=$name count=50", ITEMS, before="sticker inc song $song playCount 1"),
    Work("getSonicSimilarTracks id=$song_id count=50", ITEMS),
    Work("findSonicPath startSongId=$song_id endSongId=$song_id", ITEMS),
]
PLAYLISTS = [
    Work("getPlaylists", ITEMS),
    Work("getPlaylists", ITEMS, "getPlaylists, after a new heart", before="love song $song 1"),
    Work("getPlaylist id=$short_id", ENTRIES),
    Work("getPlaylist id=$long_id", ENTRIES),
    Work("getPlaylist id=$smart_id", ENTRIES),
    Work("createPlaylist name=$new songId=$ids50", ENTRIES),
    Work("updatePlaylist playlistId=$new_id songIdToAdd=$song_id"),
    Work("createPlaylist playlistId=$new_id songId=$ids5000", ENTRIES),
    Work("updatePlaylist playlistId=$long_id songIdToAdd=$song_id"),
    Work("updatePlaylist playlistId=$long_id songIndexToRemove=7"),
    Work("deletePlaylist id=$new_id"),
]
LISTENING = [
    *(Work(f"star {item}") for item in ("id=$song_id", "albumId=$album_id", "artistId=$artist_id", "id=$ids50")),
    Work("unstar id=$song_id"),
    *(Work(f"setRating id=${kind}_id rating=4") for kind in ("song", "album")),
    Work("scrobble id=$covered_id submission=false"),
    Work("getNowPlaying", ENTRIES),
    Work("scrobble id=$song_id submission=true"),
    Work("scrobble id=$ids50"),
    Work("savePlayQueue id=$ids50 position=500"),
    Work("savePlayQueueByIndex id=$ids5000 currentIndex=7"),
    Work("getPlayQueue", ENTRIES),
    Work("createBookmark id=$covered_id position=20000"),
    Work("getBookmarks", "position"),
    Work("getInternetRadioStations"),
    Work("getLyricsBySongId id=$covered_id", "Line 1"),
    Work("getLyrics artist=$name title=$title"),
    Work("getCoverArt id=$covered_id size=$edge", JPEG),
    Work("getCoverArt id=$covered_id", "PNG"),
    Work("stream id=$song_id", SOUND),
    Work("stream id=$song_id format=mp3 maxBitRate=128", SOUND),
    Work("stream id=$song_id format=opus maxBitRate=96", SOUND),
    Work("download id=$covered_id", "fLaC"),
]
JUKEBOX = [
    Work("jukeboxControl action=set id=$ids50"),
    Work("jukeboxControl action=set id=$ids5000"),
    Work("jukeboxControl action=get", ENTRIES),
    *(Work(f"jukeboxControl action={action}", "currentIndex", after="stop") for action in (
        "status", "add id=$song_id", "start", "skip index=100", "remove index=7", "shuffle", "setGain gain=0.5",
        "clear")),
]


class SubsonicDoor(Door):
    def __init__(self, household: Household) -> None:
        super().__init__(household)
        self.app = household.server.app()
        self.playlists: dict[str, str] = {}

    def workloads(self) -> Iterable[Work]:
        return [*BROWSING, *PLAYLISTS, *LISTENING, *JUKEBOX]

    def playlist(self, name: str) -> str:
        if name not in self.playlists:
            self.playlists = {found["name"]: found["id"] for found in self.app("getPlaylists")["playlist"]}
        if name not in self.playlists:
            raise RuntimeError(f"there is no playlist {name}")
        return self.playlists[name]

    def picks(self, run: int) -> Picks:
        some = self.household.some
        return super().picks(run) | {
            "song_id": lambda: some("songid", 1, SONG_PREFIX),
            "ids50": lambda: some("songid", 50, SONG_PREFIX),
            "ids5000": lambda: some("songid", 5000, SONG_PREFIX),
            "album_id": lambda: some("albumid", 1, ALBUM_PREFIX),
            "artist_id": lambda: some("artistid", 1, ARTIST_PREFIX),
            "folder_id": lambda: self.household.rng.choice(self.folders()),
            "covered_id": lambda: SONG_PREFIX + self.household.covered["songid"],
            "edge": lambda: str(100 << run),
            "short_id": lambda: self.playlist(f"List{run}"),
            "long_id": lambda: self.playlist("Long"),
            "smart_id": lambda: self.playlist("never played, by chance"),
            "new": lambda: f"App{run}",
            "new_id": lambda: self.playlist(f"App{run}"),
        }

    def folders(self) -> list[str]:
        return [folder["id"] for heading in self.app("getIndexes")["index"] for folder in heading["artist"]]

    def fill(self, template: str, picks: Picks) -> str:
        call, *parameters = template.split()
        pairs = [
            (key, text)
            for key, _, value in (parameter.partition("=") for parameter in parameters)
            for text in as_list(picks[value[1:]]() if value.startswith("$") else value)
        ]
        return f"{call}?{urlencode(pairs)}"

    def send(self, request: str) -> bytes:
        call, _, query = request.partition("?")
        reply = self.app.send(self.app.request(call).replace(b" HTTP/", f"&{query} HTTP/".encode()))
        if b'"status":"failed"' in reply[:300]:
            raise RuntimeError(reply.decode())
        return reply
