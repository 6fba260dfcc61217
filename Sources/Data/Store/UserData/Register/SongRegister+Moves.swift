import Model

// The end of an update. `apply` decides the moves in one transaction. What follows from them goes by id, and so can be
// repeated after a failure, until `finish` closes the matter.
extension SongRegister {
    /// A song that the current update has not found at its path.
    public struct LeavingSong: Sendable {
        public let song: RegisteredSong
        /// Whether another song has that path now.
        public let isReplaced: Bool
    }

    /// A move that has been decided, and not yet finished.
    public struct PendingMove: Sendable {
        public let song: SongID
        /// The id that the file had before.
        public let alias: SongID
        public let oldURI: SongURI
        public let newURI: SongURI
    }

    /// How long a copy can wait for its original to go, as in a slow move between disks or through a cloud.
    private static let slowestMove: Timestamp = 24 * 3600
    /// Long enough for a phone that has seen an alias to have synced again.
    private static let aliasLifetime: Timestamp = 90 * 24 * 3600

    public func leavingSongs() async throws -> [LeavingSong] {
        try await database.read { connection in
            try connection.rows(
                """
                SELECT *, EXISTS (SELECT * FROM song AS other WHERE other.uri = song.uri AND other.state = 0)
                FROM song WHERE state <> 0 AND state = 1
                """
            ) { LeavingSong(song: RegisteredSong($0), isReplaced: $0.flag(13)) }
        }
    }

    /// All that is needed to tell the moves since the last `apply`.
    public func moveMatcher(now: Timestamp) async throws -> MoveMatcher {
        try await database.read { connection in
            var matcher = MoveMatcher()
            guard try connection.integer("SELECT 1 FROM song WHERE state <> 0") != nil else { return matcher }
            let round = try connection.currentRound
            matcher.round = round
            let oldestLeaving = try connection.integer("SELECT min(round) FROM song WHERE state <> 0 AND state = 1")
            // Ids rise with rounds, so the newest rows are all that need be read.
            try connection.visitRows(
                """
                SELECT *, registered >= ?, EXISTS (
                    SELECT * FROM sticker WHERE type = 'song' AND subject = +id
                        AND (name, value) IS NOT ('rating', (SELECT CAST(rating AS TEXT) FROM tag_rating WHERE song = id)))
                FROM song ORDER BY id DESC
                """, now - Self.slowestMove
            ) { row in
                let song = RegisteredSong(row)
                let isNew = song.round >= round
                guard isNew || song.round > oldestLeaving ?? round && row.flag(13) else { return false }
                guard song.fingerprint.tags != nil else { return true }
                switch song.state {
                case .present where isNew: matcher.arrivals.append(song)
                case .present where !row.flag(14): matcher.recentFiles.append(song)
                case .leaving where isNew, .gone where isNew: matcher.passedFiles.append(song)
                default: break
                }
                return true
            }
            if matcher.allFiles.isEmpty { return matcher }
            matcher.departures = try connection.rows("SELECT * FROM song WHERE state <> 0", map: RegisteredSong.init)
            matcher.bystanders = try connection.bystanders(of: matcher)
            return matcher
        }
    }

    /// Gives each song its file, and closes the round: what is still unpaired is new for good.
    public func apply(_ moves: [MoveMatcher.Move], now: Timestamp) async throws {
        try await database.write { connection in
            let round = try connection.currentRound
            let hasNewFiles = try connection.integer("SELECT round FROM song ORDER BY id DESC") ?? 0 >= round
            // An update that has found nothing writes nothing.
            if hasNewFiles { try connection.raise(.round, to: round + 1) }
            for move in moves {
                try connection.apply(move, now: now)
                if move.file.round < round { try connection.noteReplacedOriginal(of: move, now: now) }
            }
            let returns = hasNewFiles ? try connection.separateCopiesFromReturnedOriginals(round: round, now: now) : []
            for move in returns { try connection.apply(move, now: now) }
            try connection.offerTagRatings()
            if moves.isEmpty, returns.isEmpty { return }
            try connection.run("DELETE FROM song_alias WHERE time < ?", now - Self.aliasLifetime)
            try connection.run("DELETE FROM replaced_original WHERE time < ?", now - Self.aliasLifetime)
            // An interrupted update may have registered a moving song at a stop on its way. If this update were
            // interrupted too, the next could take that row for the song.
            try connection.run(
                """
                UPDATE song SET state = 2 WHERE state <> 0 AND state = 1 AND round >= ? AND (sound, tags) IN (
                    SELECT sound, tags FROM pending_move CROSS JOIN song AS moved ON moved.id = pending_move.song)
                """, round)
            try connection.run(
                """
                UPDATE playlist_entry SET song = song_alias.song FROM song_alias WHERE song_alias.id = playlist_entry.song
                """)
        }
    }

    public func pendingMoves() async throws -> [PendingMove] {
        try await database.read { connection in
            try connection.rows("SELECT song, alias, old_uri, uri FROM pending_move CROSS JOIN song ON id = song") {
                PendingMove(
                    song: SongID(rawValue: $0.integer(0)), alias: SongID(rawValue: $0.integer(1)), oldURI: $0.uri(2),
                    newURI: $0.uri(3))
            }
        }
    }

    /// Where each song is or last was, whether or not the index has it.
    public func paths(of songs: [SongID]) async throws -> [SongURI?] {
        try await database.read { connection in
            try songs.map { song in
                try connection.rows("SELECT uri FROM song WHERE id = ?", connection.survivor(of: song)) { $0.uri(0) }
                    .first
            }
        }
    }

    /// Once the queues and playlists have followed the change.
    public func finish(_ change: LibraryChange) async throws {
        if change.moved.isEmpty, change.removed.isEmpty { return }
        try await database.write { connection in
            // A migration may have added some since the update looked.
            try connection.run(
                "DELETE FROM pending_move WHERE song IN (SELECT value FROM json_each(?)) OR song NOT IN (SELECT id FROM song)",
                Text(jsonArray: Array(change.moved)))
            for id in change.removed { try connection.run("UPDATE song SET state = 2 WHERE id = ? AND state = 1", id) }
        }
    }
}

extension Connection {
    fileprivate func bystanders(of matcher: MoveMatcher) throws -> [RegisteredSong] {
        let departedSounds = Set(matcher.departures.compactMap(\.fingerprint.sound))
        let departedFolders = Set(matcher.departures.map(\.uri.parent))
        var sounds = departedSounds.intersection(matcher.allFiles.compactMap(\.fingerprint.sound))
        sounds.formUnion(
            matcher.arrivals.filter { departedFolders.contains($0.uri.parent) }.compactMap(\.fingerprint.sound))
        if sounds.isEmpty { return [] }
        var songs: [RegisteredSong] = []
        try forEachRow("SELECT * FROM song WHERE state = 0 AND round < ?", matcher.round) { row in
            if sounds.contains(row.integer(7)) { songs.append(RegisteredSong(row)) }
        }
        return songs
    }

    /// Whatever has been attached to the file under its own id goes to the song. If the file has gone, the song leaves.
    fileprivate func apply(_ move: MoveMatcher.Move, now: Timestamp) throws {
        let song = move.song.id
        let alias = move.file.id
        try run(
            """
            UPDATE song SET (state, added, uri, sound, tags, release_track, credits, title, length) = (
                SELECT min(state, 1), coalesce(song.added, added), uri, sound, tags, release_track, credits, title, length
                FROM song AS file WHERE id = ?2)
            WHERE id = ?1 AND EXISTS (SELECT * FROM song WHERE id = ?2)
            """, song, alias)
        try run("DELETE FROM song WHERE id = ?", alias)
        try run("DELETE FROM song_grouping WHERE song = ?", alias)
        try run("DELETE FROM replaced_original WHERE song = ?", song)
        try passTagRating(of: alias, to: song)
        try run("UPDATE OR REPLACE sticker SET subject = ? WHERE type = 'song' AND subject = ?", song, alias)
        try run("UPDATE OR REPLACE bookmark SET song = ? WHERE song = ?", song, alias)
        try run("UPDATE OR REPLACE play SET song = ? WHERE song = ?", song, alias)
        try run("INSERT INTO song_alias VALUES (?, ?, ?)", alias, song, now)
        try run("INSERT INTO pending_move VALUES (?, ?, ?)", move.song.uri, alias, song)
        if move.song.uri != move.file.uri {
            try run("INSERT OR REPLACE INTO former_name VALUES (?, ?)", move.song.uri.formerNameKey, song)
        }
    }
}
