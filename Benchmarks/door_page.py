"""The command lists that the screens in Web/screens send. Those that a screen sends at once go one after another."""

import gzip
from collections.abc import Iterable
from functools import partial
from urllib.parse import quote as quote_url

from door import JPEG, PLACEHOLDER, Work
from door_mpd import ALBUMS, ARTISTS, READY_MADE, SONGS, MPDDoor
from household import Household, Picks, constant
from page_client import PageClient
from server import values

SHELVES = ["played", "all sort -Added", "loved", "frequent", "neglected"]
HOME = "; ".join(["bookmarks", "mixes", *(f"listalbums {shelf} window 0:16" for shelf in SHELVES)])
CLEAR = "keepqueue; clear"
REFRESH = "status; currentsong; undoable"
TYPED = 14


def songs(filter: str, sort: str = "") -> str:
    return f"search {filter}{sort} window 0:100; searchcount {filter}"


def playlist(name: str) -> str:
    return f"listplaylistinfo {name} 0:100; playlistlength {name}"


def play(name: str, filter: str, sort: str = "", shuffles: bool = False) -> Work:
    """The page first looks whether there is something to play."""
    look = f"search {filter}{sort} window 0:500; searchcount {filter}"
    start = f"{CLEAR}; random {int(shuffles)}; searchadd {filter}{sort} window 0:; play"
    return Work(f"{look} | {start} | {REFRESH}", "state: play", name, before="clear", after="stop")


def library() -> Iterable[Work]:
    yield Work(f"whoami | {REFRESH} | listpartitions", "partition: ", "Start")
    yield Work(HOME, ALBUMS, "Home")
    yield Work(HOME, ALBUMS, "Home, after a play", before="sticker inc song $song playCount 1")
    for shelf in SHELVES:
        yield Work(f"listalbums {shelf} window 0:100", "albums: ", f"Shelf: {shelf}")
    for order in ("Name", "Songs"):
        initials = " | letters artists" if order == "Name" else ""
        yield Work(f"listartists sort {order} window 0:100{initials}", ARTISTS, f"Artists by {order}")
        yield Work(f"listartists sort {order} window $artist_window", ARTISTS, f"Artists by {order}, far down")
    yield Work("listartists composers sort Name window 0:100 | letters composers", "artists: ", "Composers")
    for order in ("AlbumArtist", "Album", "-Date", "-Added"):
        initials = f" | letters albums {order}" if order.startswith("Album") else ""
        yield Work(f"listalbums all sort {order} window 0:100{initials}", ALBUMS, f"Albums by {order}")
        yield Work(f"listalbums all sort {order} window $album_window", ALBUMS, f"Albums by {order}, far down")
    for order in ("Title/folded", "Artist/folded", "Album/folded", "-Added"):
        initials = f" | letters songs {order.partition('/')[0]}" if "/" in order else ""
        yield Work(songs("$all", f" sort {order}") + initials, SONGS, f"Songs by {order}")
        yield Work(f"search $all sort {order} window $song_window", SONGS, f"Songs by {order}, far down")
    yield from [
        Work("opinions song $songs", "item: ", "The hearts of 50 rows"),
        Work("genres", "genre: ", "Genres"),
        Work("listalbums genre $genre sort AlbumArtist window 0:100", ALBUMS, "A genre"),
        Work("years", "year: ", "Years"),
        Work("listalbums years $year $year sort AlbumArtist window 0:100", ALBUMS, "A year"),
        Work("listalbums years $decade $decade_end sort Date window 0:100", ALBUMS, "A decade"),
        Work('lsinfo ""', "directory: ", "Folders"),
        Work("lsinfo $folder", SONGS, "A folder"),
        Work("albuminfo $album window 0:300 | artistalbums $artist albums window 0:12 | opinions album $album",
             SONGS, "An album"),
        Work(" | ".join(["artistinfo $artist", "topsongs $artist 6", *(
            f"artistalbums $artist {kind} window 0:100" for kind in ("albums", "appearances", "compositions")),
            "opinions artist $artist"]), ALBUMS, "An artist"),
        Work(f"artistinfo $artist | {songs('$of_artist')}", SONGS, "An artist's songs"),
        Work("songdetails $song | opinions song $song", "songid: ", "A song's details"),
        Work("lyrics $covered | chapters $covered", "line: ", "Lyrics and chapters"),
        Work("GET /cover?uri=$covered&edge=$edge", JPEG, "A cover, in a new size"),
        Work("GET /audio?uri=$song", "(?s).{100}", "A song's file"),
    ]


def searching() -> Iterable[Work]:
    for length in range(1, TYPED + 1):
        yield Work(f"searchall $typed{length} window 0:50", "hit: ", f"Search: keystroke {length}")
    yield Work("searchall $typo window 0:50", "hit: ", "Search: a slip")
    yield Work("searchall qxzj$n window 0:50", name="Search: nothing found")
    yield Work(songs("$with_word"), SONGS, "Search: all songs with a word")
    yield Work(songs("$with_letter"), SONGS, "Search: all songs with a letter")


PLAYLISTS = [
    Work("smartplaylists | smartplaylists; listplaylists; listplaylistfiles", "playlist: ", "Playlists"),
    Work(" | ".join(f"listplaylistinfo List{n} 0:30" for n in range(20)), SONGS, "The pictures of 20 playlists"),
    Work(f"smartplaylists | playlistversion $short | {playlist('$short')}", SONGS, "A playlist of 50"),
    Work(f"smartplaylists | playlistversion Long | {playlist('Long')}", SONGS, "A playlist of 5,000"),
    Work(f"playlistedit Long $version delete 7 | playlistversion Long | {playlist('Long')}", SONGS,
         "Remove one of 5,000"),
    *(Work(f"smartplaylists | {playlist(f'smart://{name}')}", SONGS, f"Ready-made: {name}",
           before="love song $song 1") for name in READY_MADE),
    *(Work(f"mixes | {playlist(name)}", SONGS, f"A mix: {name}")
      for name in ("$genre_mix", "$decade_mix", "smart://mix/unheard")),
    Work("smartpreview $rules 0:12", SONGS, "The preview of rules"),
    Work("smartplaylists; listplaylists | searchaddpl Page$n $of_album", "playlist: ", "Add an album to a playlist"),
    Work("*playlistadd Page$n $songs", name="Add 50 selected songs to a playlist", after="rm Page$n"),
    Work("*love song $songs 1", name="Love 50 selected songs"),
]
PLAYING = [
    play("Play an album", "$of_album"),
    play("Play an artist", "$of_artist"),
    play("Play a folder", "$of_top"),
    play("Shuffle a genre", "$of_genre", shuffles=True),
    Work(f"search $all sort Title/folded window $from_song | {CLEAR}; random 0; "
         "searchadd $all sort Title/folded window $later; play; "
         "searchadd $all sort Title/folded window $earlier position 0", SONGS, "Play a song of all songs",
         after="stop"),
    Work(f"listplaylistinfo Long 0:500; playlistlength Long | {CLEAR}; random 0; load Long 0:; play", SONGS,
         "Play a playlist of 5,000", after="stop"),
    Work(f"similarsongs $song | {CLEAR}; add $song; random 0; *add $songs; play", SONGS, "Song radio", after="stop"),
    play("Play all songs", "$all", " sort Title/folded"),
    play("Shuffle all songs", "$all", " sort Title/folded", shuffles=True),
    # From here on, the queue holds the whole library.
    Work("upcoming 0:100", SONGS, "Full queue: playing next", before="play", after="stop"),
    Work(f"next | {REFRESH} | upcoming 0:100", SONGS, "Full queue: next", before="play", after="stop"),
    Work("status; searchadd $of_album window 0: position +0; status | "
         + "; ".join(f"prio {255 - place} $next{place}" for place in range(8)),
         name="Full queue: play an album next", before="play; pause 1", after="stop"),
    Work(f"random 0 | {REFRESH}", name="Full queue: shuffle off", before="random 1"),
    Work("status | playlistinfo $song_window", SONGS, "Full queue: a page"),
    Work("moveid $entry 5", name="Full queue: move"),
    Work("deleteid $entry", name="Full queue: remove"),
    Work(f"{CLEAR} | {REFRESH}", name="Full queue: clear", after="restorequeue"),
    Work(f"restorequeue | {REFRESH}", "playlistlength: [1-9]", "Full queue: undo", before=CLEAR),
    Work("save Everything", name="Full queue: save", after="rm Everything; clear", is_bulk=True),
]
OTHERS = [
    Work("listpartitions | outputs", "outputid: ", "Rooms and outputs"),
    Work("stations", name="Radio"),
    Work("musicfolder | sources | sourcels shelf", "directory: ", "Sync"),
    Work("sourcesearch extra window 0:1000", "directory: ", "Sync: search"),
    Work("users | userpassword owner phone$n", "password: ", "Connect a phone"),
    Work("find $of_album | albuminfo $album | songdetails $songs", "songid: ", "Download an album"),
]


class PageDoor(MPDDoor):
    def __init__(self, household: Household) -> None:
        super().__init__(household)
        self.page = PageClient(household.server.web_port)
        self.page.log_in(household.password)
        phrases = (f"{song['Artist']} {song['Title']}".lower() for song in household.songs)
        self.phrases = [phrase for phrase in phrases if len(phrase) >= TYPED]

    def workloads(self) -> Iterable[Work]:
        return [*library(), *searching(), *PLAYLISTS, *OTHERS, *PLAYING]

    def picks(self, run: int) -> Picks:
        household = self.household
        row = household.rng.randrange(500, household.size - 500)
        texts = {f"typed{length}": self.phrases[run][:length] for length in range(1, TYPED + 1)}
        texts |= {"edge": str(200 << run), "from_song": f"{row}:{row + 1}", "later": f"{row}:{row + 500}",
                  "earlier": f"{row - 500}:{row}"}

        def after_current(place: int) -> str:
            return str(int(values(household.client("status"), "song")[0]) + 1 + place)

        following: Picks = {f"next{place}": partial(after_current, place) for place in range(8)}
        return super().picks(run) | following | {name: constant(text) for name, text in texts.items()}

    def fill(self, template: str, picks: Picks) -> str:
        if template.startswith("GET "):
            return PLACEHOLDER.sub(lambda match: quote_url(str(picks[match[1]]())), template)
        return super().fill(template, picks)

    def send(self, request: str) -> bytes:
        if request.startswith("GET "):
            return self.page.fetch(request[4:])
        reply = self.page.fetch("/commands", request)
        if reply.startswith(b"\x1f\x8b"):
            reply = gzip.decompress(reply)
        if not reply.endswith(b"\nOK\n"):
            raise RuntimeError(reply[reply.rfind(b"ACK [") :].decode().strip())
        return reply
