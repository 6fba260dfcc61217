"""rondo's own commands, and those of MPD that `compare` and `weak_spots` leave out."""

from collections.abc import Iterable

from door import Door, Work, mpd_commands
from household import Picks
from listener import SMART_PLAYLISTS
from server import quote, values

SONGS, ALBUMS, ARTISTS = "file: ", "albumid: ", "artistid: "
READY_MADE = ["favourites", "recently-added", "recently-played", "most-played", "forgotten"]
LONG_QUEUE = "clear; random 0; load Long"

CATALOG = [
    Work("stats", "songs: "),
    Work("genres", "genre: "),
    Work("years", "year: "),
    *(Work(f"letters {kind}", "letter: ") for kind in ("artists", "albums Album", "songs Title")),
    Work("listalbums all sort Album", ALBUMS),
    Work("listalbums all sort Date window $album_window", ALBUMS),
    *(Work(f"listalbums {kind}", ALBUMS) for kind in ("genre $genre", "years $year $year", "loved", "frequent")),
    Work("listartists", ARTISTS),
    Work("albuminfo $album", SONGS),
    Work("trackinfo $song", SONGS),
    Work("artistinfo $artist", ARTISTS),
    Work("artistalbums $artist albums", ALBUMS),
    Work("topsongs $artist", SONGS),
    Work("songdetails $songs", "songid: "),
    Work("find $of_artist", SONGS),
    *(Work(f"searchall ${text} window 0:20", "hit: ") for text in ("letter", "word", "typo", "phrase")),
    *(Work(f"searchalbums ${text} window 0:100", ALBUMS) for text in ("with_word", "with_letter", "of_genre")),
    Work("searchalbums $with_letter sort -Date window 0:100", ALBUMS),
    Work("searchartists $name", ARTISTS),
    Work("searchartists $letter window 0:100", ARTISTS),
    Work("searchcount $with_word", "songs: [1-9]"),
    Work("list genre", "Genre: "),
    Work("list album genre $genre group date", "Album: "),
    Work("listallinfo $top", SONGS),
    Work("listplaylistfiles"),
    Work("lyrics $covered", "line: "),
    Work("lyrics $song"),
    Work("chapters $book", "chapter: "),
    Work("readpicture $covered 0", "binary: "),
    Work("getfingerprint $covered", "chromaprint: ", is_bulk=True),
]
LISTENING = [
    Work("history 0:100", "played: "),
    Work("history", "played: "),
    Work("opinions song $songs", "item: "),
    Work("opinions album $albums", "item: "),
    Work("opinions artist $artist"),
    *(Work(f"love {kind} ${kind} 1") for kind in ("song", "album", "artist")),
    Work("rate song $song 4"),
    Work("listening $book", "resumes: 1"),
    Work("listened $covered $now 50"),
    Work("bookmark $book 2$n"),
    Work("bookmarks", "elapsed: "),
    Work("similarsongs $song", SONGS),
    Work("soundalike $song", "similarity: "),
    Work("analysis", "state: "),
    Work("mixes", "playlist: "),
    Work("mixes", "playlist: ", "mixes, after a new heart", before="love song $song 1"),
    *(Work(f"listplaylistinfo smart://{name}", SONGS) for name in [*READY_MADE, "mix/favourites", "mix/unheard"]),
    *(Work(f"listplaylistinfo ${name}", SONGS) for name in ("genre_mix", "decade_mix")),
    *(Work(f"listplaylistinfo {quote(name)}", SONGS, before="rate song $song 5") for name in SMART_PLAYLISTS
      if name != "most played"),
    Work("smartplaylists", "playlist: "),
    Work("smartsave Rules$n $rules"),
    Work("smartrules Rules$n", "rules: "),
    Work("playlistlength Rules$n", "songs: [1-9]"),
    Work("smartremove Rules$n"),
]
STICKERS = [
    Work("sticker set song $song mood calm"),
    Work("sticker inc song $song playCount 1"),
    Work("sticker list song $song", "sticker: ", before="sticker set song $song mood calm"),
    Work("sticker delete song $song mood", before="sticker set song $song mood calm"),
    Work('sticker find song "" rating gt 8', SONGS),
    Work('sticker find song "" playCount sort -value_int window 0:100', SONGS),
    Work('sticker find song "" lastPlayed', SONGS),
    Work("sticker find song $top mood", SONGS, before="sticker set song $song mood calm"),
    Work("sticker set Artist $name mood calm"),
    Work("sticker set filter $of_genre mood calm"),
    Work("stickernames", "name: "),
    Work("stickernamestypes", "name: "),
]
PLAYLISTS = [
    Work("listplaylists", "playlist: "),
    Work("listplaylistinfo Long", SONGS),
    Work("searchplaylist Long $with_letter", SONGS),
    Work("playlistadd Long $song 10"),
    Work("playlistedit Long $version move 4000 0"),
    Work("playlistcreate New$n"),
    Work("playlistadd New$n $top"),
    Work("searchaddpl New$n $with_word"),
    Work("save New$n append", before=LONG_QUEUE),
    Work("rename New$n Old$n"),
    Work("playlistclear Old$n"),
    Work("rm Old$n"),
]
ROOMS = [
    Work("load Long", before="clear"),
    Work("load smart://favourites", before="clear"),
    Work("prio 1$n 100:600", before=LONG_QUEUE),
    Work("prioid 200 $entry"),
    Work("swap 1 4000"),
    Work("moveid $entry 0"),
    Work("rangeid $entry 0:0.5"),
    Work("deleteid $entry"),
    Work("delete 100:200"),
    Work("plchanges 0", SONGS),
    Work("clear", before=LONG_QUEUE),
    Work("restorequeue; status", "playlistlength: [1-9]", before=f"{LONG_QUEUE}; clear"),
    Work("play 10$n", after="stop"),
    *(Work(command, before="play 100", after="stop") for command in ("next", "previous", "pause 1", "sleep 600")),
    Work("seekcur 3$n", before="sleep off; clear; add $covered; play", after="stop"),
    Work("autoplay radio", before="clear; add $song", after="autoplay off"),
    Work("setvol 5$n; crossfade 0; replay_gain_mode off"),
    Work("toggleoutput 0; toggleoutput 0; outputs", "outputid: "),
    Work("newpartition Room$n"),
    Work("partition Room$n; load $short; status; partition default", "playlistlength: 50"),
    Work("partition Room$n; moveoutput bench; partition default; moveoutput bench"),
    Work("delpartition Room$n"),
    Work("subscribe talk; sendmessage talk $word; readmessages; unsubscribe talk", "message: "),
]
OWNER = [
    Work("sources; musicfolder; listmounts", "source: "),
    Work("sourcels shelf/more", "directory: "),
    Work("sourcesearch extra", "directory: "),
    Work("sourcebrowse $shelf", "directory: "),
    Work("stationadd Station$n http://127.0.0.1/$n"),
    Work("stationedit $station Edited http://127.0.0.1/edited"),
    Work("stationremove $station"),
    Work("useradd guest$n", "password: "),
    Work("users; scrobblers", "user: "),
    Work("userremove guest$n"),
]


class MPDDoor(Door):
    def workloads(self) -> Iterable[Work]:
        return [*CATALOG, *LISTENING, *STICKERS, *PLAYLISTS, *ROOMS, *OWNER]

    def picks(self, run: int) -> Picks:
        client = self.household.client
        return super().picks(run) | {
            "version": lambda: values(client("playlistversion Long"), "version"),
            "entry": lambda: values(client(f"playlistinfo {1000 + run}"), "Id"),
            "station": lambda: values(client("stations"), "station")[:1],
        }

    def fill(self, template: str, picks: Picks) -> str:
        return mpd_commands(template, picks)

    def send(self, request: str) -> bytes:
        client = self.household.client
        return client.run_list([request]) if "\n" in request else client(request)
