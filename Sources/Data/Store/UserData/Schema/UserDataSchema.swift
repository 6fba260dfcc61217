/// The tables of user.db. A released format never changes: each is the step from the one before it.
enum UserDataSchema {
    static let migrations = [format1, format2, format3, format4, format5]

    private static let format1: StaticString = """
        CREATE TABLE partition (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,
            repeats INTEGER NOT NULL, is_random INTEGER NOT NULL, single TEXT NOT NULL, consume TEXT NOT NULL,
            crossfade_seconds INTEGER NOT NULL, mixramp_decibels REAL NOT NULL, mixramp_delay INTEGER,
            replay_gain_mode TEXT, last_playlist TEXT NOT NULL,
            transport TEXT NOT NULL, current INTEGER, elapsed INTEGER NOT NULL
        ) STRICT;

        CREATE TABLE output (
            name TEXT PRIMARY KEY, partition TEXT NOT NULL, is_enabled INTEGER NOT NULL, volume INTEGER
        ) STRICT, WITHOUT ROWID;

        -- A queue is the replay of its edits, since rows keyed by position would make `delete 0` rewrite them all.
        -- An edit moves `count` entries from `start` to `destination`, or replaces them with `entries`.
        CREATE TABLE queue_edit (
            id INTEGER PRIMARY KEY, partition TEXT NOT NULL, start INTEGER NOT NULL, count INTEGER NOT NULL,
            destination INTEGER, entries BLOB
        ) STRICT;

        -- `file_stamp` is set while the playlist is a copy of a file in the playlist folder.
        CREATE TABLE playlist (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, modified INTEGER NOT NULL, file_stamp INTEGER
        ) STRICT;
        CREATE TABLE playlist_entry (
            playlist INTEGER, position INTEGER, location TEXT NOT NULL, name TEXT, length INTEGER,
            PRIMARY KEY (playlist, position)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE sticker (
            type TEXT, subject TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (type, subject, name)
        ) STRICT, WITHOUT ROWID;

        -- A row outlives its song, which gets the date back if it returns.
        CREATE TABLE song_history (uri TEXT PRIMARY KEY, added INTEGER NOT NULL) STRICT, WITHOUT ROWID;

        -- Songs that have gone, and those that have come lately, for telling a move. `came` and `went` count updates.
        CREATE TABLE round (id INTEGER PRIMARY KEY, number INTEGER NOT NULL) STRICT;
        INSERT INTO round VALUES (1, 1);
        CREATE TABLE vanished (
            uri TEXT PRIMARY KEY, identity INTEGER NOT NULL, came INTEGER NOT NULL, went INTEGER NOT NULL,
            is_displaced INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX vanished_by_identity ON vanished (identity);
        CREATE TABLE arrival (
            uri TEXT PRIMARY KEY, identity INTEGER NOT NULL, came INTEGER NOT NULL, time INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        -- Where songs have moved, by their case-folded old names, for playlists that could not be rewritten.
        CREATE TABLE forwarding (old TEXT PRIMARY KEY, new TEXT NOT NULL) STRICT, WITHOUT ROWID;

        CREATE TABLE source (name TEXT PRIMARY KEY, folder BLOB NOT NULL, is_configured INTEGER NOT NULL) STRICT, WITHOUT ROWID;
        -- `mode` is 0 for excluded, 1 for imported and 2 for copied. The nearest rule at or above a path decides.
        CREATE TABLE import_rule (path TEXT PRIMARY KEY, mode INTEGER NOT NULL) STRICT, WITHOUT ROWID;

        -- What has been taken from MPD's files. `waiting` is its state file, until a scan has let its queue be taken.
        CREATE TABLE takeover (part TEXT PRIMARY KEY, waiting BLOB) STRICT, WITHOUT ROWID;
        """
}
