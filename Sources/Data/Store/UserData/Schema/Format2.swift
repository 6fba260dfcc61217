import Model

extension UserDataSchema {
    /// Songs and playlists get ids, and stickers and playlists get users.
    static let format2: StaticString = """
        -- `song` and `playlist` are the last ids given out, `playlist_version` the last version. `round` counts the
        -- updates that have found new files, and `first_scan` is when the first of them began.
        CREATE TABLE counter (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

        -- Every song that has ever been in the library, with where it is or was last. `state` is a `SongState`.
        -- `round` and `registered` say when the row was made. `music_folder` is a hash of the folder that a shelved
        -- song is in. The last six columns are a `SongFingerprint`, and null until the song's file has been read.
        CREATE TABLE song (
            id INTEGER PRIMARY KEY, uri TEXT NOT NULL, state INTEGER NOT NULL, added INTEGER,
            round INTEGER NOT NULL, registered INTEGER NOT NULL, music_folder INTEGER,
            sound INTEGER, tags INTEGER, release_track INTEGER, credits INTEGER, title INTEGER, length INTEGER
        ) STRICT;
        CREATE INDEX song_by_uri ON song (uri);
        CREATE INDEX absent_song ON song (state) WHERE state <> 0;

        -- The id that a file had until it turned out to be `song`.
        CREATE TABLE song_alias (id INTEGER PRIMARY KEY, song INTEGER NOT NULL, time INTEGER NOT NULL) STRICT;
        -- The moves that the index, the queues and the playlist files may have yet to follow.
        CREATE TABLE pending_move (
            old_uri TEXT, alias INTEGER, song INTEGER NOT NULL, PRIMARY KEY (old_uri, alias)
        ) STRICT, WITHOUT ROWID;
        -- The files whose songs have become their copies, in case they come back.
        CREATE TABLE replaced_original (
            song INTEGER PRIMARY KEY, uri TEXT NOT NULL, sound INTEGER, title INTEGER, copy_tags INTEGER,
            copy_added INTEGER, time INTEGER NOT NULL
        ) STRICT;
        -- Songs by their case-folded former names, for playlists that rondo cannot rewrite.
        CREATE TABLE former_name (name TEXT PRIMARY KEY, song INTEGER NOT NULL) STRICT, WITHOUT ROWID;

        -- The album and the artists that each song was last counted to, by which those keep their ids.
        CREATE TABLE song_grouping (song INTEGER PRIMARY KEY, album INTEGER NOT NULL, artists BLOB NOT NULL) STRICT;

        -- Format 1 knew a song by a hash that is now `tags`. Ids rise with rounds.
        INSERT INTO song (uri, state, added, round, registered, tags)
        SELECT
            uri, CASE WHEN vanished.uri IS NULL OR is_displaced THEN 0 WHEN went = number THEN 1 ELSE 2 END, added,
            coalesce(vanished.came, arrival.came, 0) + 1 AS came_in, coalesce(arrival.time, 0),
            coalesce(vanished.identity, arrival.identity)
        FROM (SELECT uri FROM song_history UNION SELECT subject FROM sticker WHERE type = 'song')
            LEFT JOIN song_history USING (uri) LEFT JOIN vanished USING (uri) LEFT JOIN arrival USING (uri)
            LEFT JOIN round
        ORDER BY came_in, uri;
        INSERT INTO counter SELECT 'round', number + 1 FROM round WHERE EXISTS (SELECT * FROM song);

        -- The subject of a song's sticker is its id. Any other is text.
        ALTER TABLE sticker RENAME TO old_sticker;
        CREATE TABLE sticker (
            type TEXT, subject ANY, user INTEGER, name TEXT, value TEXT NOT NULL,
            PRIMARY KEY (type, subject, user, name)
        ) STRICT, WITHOUT ROWID;
        INSERT INTO sticker
        SELECT type, iif(type = 'song', (SELECT id FROM song WHERE uri = subject), subject), 1, name, value
        FROM old_sticker;
        CREATE INDEX song_sticker_by_number ON sticker (user, name, CAST(value AS INTEGER), value) WHERE type = 'song';

        -- `file_stamp` is set while the playlist is a copy of a file in the playlist folder.
        ALTER TABLE playlist RENAME TO old_playlist;
        CREATE TABLE playlist (
            id INTEGER PRIMARY KEY, owner INTEGER NOT NULL, name TEXT NOT NULL, comment TEXT NOT NULL,
            is_public INTEGER NOT NULL, created INTEGER NOT NULL, modified INTEGER NOT NULL, version INTEGER NOT NULL,
            file_stamp INTEGER, UNIQUE (owner, name)
        ) STRICT;
        INSERT INTO playlist SELECT id, 1, name, '', 0, modified, modified, 0, file_stamp FROM old_playlist;

        -- `location` is as a playlist file has it. `song` is what it meant when it was written.
        -- `planned_location` is set before the file is rewritten to follow a move.
        ALTER TABLE playlist_entry ADD COLUMN song INTEGER;
        ALTER TABLE playlist_entry ADD COLUMN planned_location TEXT;
        UPDATE playlist_entry SET song = (SELECT id FROM song WHERE uri = location);

        -- The owner has the id 1, and no row.
        CREATE TABLE user (id INTEGER PRIMARY KEY, name TEXT NOT NULL) STRICT;
        -- Stars and ratings of albums and artists. Those of songs are stickers.
        CREATE TABLE catalog_annotation (
            user INTEGER, is_artist INTEGER, id INTEGER, starred INTEGER, rating INTEGER NOT NULL,
            PRIMARY KEY (user, is_artist, id)
        ) STRICT, WITHOUT ROWID;
        -- Plays and skips. `time` is in milliseconds.
        CREATE TABLE play (
            user INTEGER, song INTEGER, time INTEGER, is_skip INTEGER NOT NULL, PRIMARY KEY (song, user, time)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX play_by_time ON play (user, time, is_skip);
        -- The plays that a scrobbling service has yet to take. `song` is packed as a queue's entry is, with its tags.
        CREATE TABLE listen (
            id INTEGER PRIMARY KEY AUTOINCREMENT, user INTEGER NOT NULL, service TEXT NOT NULL, time INTEGER NOT NULL,
            song BLOB NOT NULL
        ) STRICT;
        -- The rating in a song's tags. It is offered once, so that a rating which the owner has removed stays away.
        CREATE TABLE tag_rating (song INTEGER PRIMARY KEY, rating INTEGER NOT NULL, is_offered INTEGER NOT NULL) STRICT;
        CREATE INDEX new_tag_rating ON tag_rating (song) WHERE NOT is_offered;
        CREATE TABLE bookmark (
            user INTEGER, song INTEGER, position INTEGER NOT NULL, comment TEXT NOT NULL, created INTEGER NOT NULL,
            changed INTEGER NOT NULL, PRIMARY KEY (song, user)
        ) STRICT, WITHOUT ROWID;
        -- `songs` is a JSON array of ids.
        CREATE TABLE saved_queue (
            user INTEGER PRIMARY KEY, songs TEXT NOT NULL, current INTEGER NOT NULL, position INTEGER NOT NULL,
            changed INTEGER NOT NULL, app TEXT NOT NULL
        ) STRICT;
        CREATE TABLE station (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL, address TEXT NOT NULL, home_page TEXT NOT NULL
        ) STRICT;

        ALTER TABLE partition ADD COLUMN autoplay TEXT NOT NULL DEFAULT 'off';

        -- What decoding has told of a sound, under the `sound` and `length` of its songs. `gain` is packed
        -- `GainLevels`, and `record` a `SoundAnalysis` without its profile. All three are null if decoding failed.
        CREATE TABLE analysis (
            id INTEGER PRIMARY KEY, sound INTEGER NOT NULL, length INTEGER, gain INTEGER, profile BLOB, record BLOB
        ) STRICT;
        CREATE UNIQUE INDEX analysis_by_sound ON analysis (sound, length);
        -- `members` is a hash of the analyses that an album's gain was worked out from.
        CREATE TABLE album_gain (album INTEGER PRIMARY KEY, members INTEGER NOT NULL, gain INTEGER NOT NULL) STRICT;

        -- What has been taken from another program's library, by that program's keys, so that nothing is taken twice.
        CREATE TABLE migrated_track (
            key TEXT PRIMARY KEY, rating INTEGER NOT NULL, liking INTEGER NOT NULL, plays INTEGER NOT NULL,
            skips INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        CREATE TABLE migrated_playlist (
            key TEXT PRIMARY KEY, playlist INTEGER NOT NULL, songs INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;

        DROP TABLE old_sticker;
        DROP TABLE old_playlist;
        DROP TABLE song_history;
        DROP TABLE vanished;
        DROP TABLE arrival;
        DROP TABLE round;
        """
}

extension Connection {
    /// The part of the step to format 2 that SQL cannot do. It is over when the table `forwarding` is gone.
    func completeFormat2() throws {
        guard try integer("SELECT 1 FROM sqlite_schema WHERE name = 'forwarding'") != nil else { return }
        try transaction {
            try convertForwarding()
            try addSongIDsToQueues()
            try runScript("DROP TABLE forwarding")
        }
    }

    /// Format 1 led from each name to the next, and a song may have had several.
    private func convertForwarding() throws {
        let steps = try rows("SELECT old, new FROM forwarding") { ($0.text(0), $0.uri(1)) }
        let newNames = Dictionary(steps) { first, _ in first }
        for (old, new) in steps {
            var visited: Set = [old]
            var last = new
            while try songID(at: last) == nil, visited.insert(last.formerNameKey).inserted,
                let next = newNames[last.formerNameKey]
            {
                last = next
            }
            try run("INSERT OR IGNORE INTO former_name VALUES (?, ?)", old, songID(at: last))
        }
    }

    private func addSongIDsToQueues() throws {
        for edit in try rows("SELECT id FROM queue_edit WHERE entries NOT NULL", map: { $0.integer(0) }) {
            let packed = try rows("SELECT entries FROM queue_edit WHERE id = ?", edit) { $0.bytes(0) }
            // A damaged edit is dealt with when its queue is loaded.
            guard var entries = try? packed.flatMap(QueueEntry.unpack) else { continue }
            for (index, entry) in entries.enumerated() where entry.song.id == nil {
                let id = try songID(at: entry.song.uri)
                entries[index].song = entry.song.changing { $0.id = id }
            }
            try run("UPDATE queue_edit SET entries = ? WHERE id = ?", QueueEntry.pack(entries), edit)
        }
    }
}
