import Model

/// Remembers songs beyond their time in the library: when each was first seen, and how to know it again elsewhere.
public actor HistoryRepository {
    public struct Sighting: Sendable {
        public let uri: SongURI
        /// Equal for files that hold the same song.
        public let identity: Int

        public init(uri: SongURI, identity: Int) {
            self.uri = uri
            self.identity = identity
        }
    }

    public struct Move: Sendable {
        public let from: SongURI
        public let to: SongURI
        public let added: Timestamp
    }

    private let database: Database

    public nonisolated var unownedExecutor: UnownedSerialExecutor { database.unownedExecutor }

    init(_ database: Database) { self.database = database }

    /// For songs that are about to enter the index. Returns their `Added` dates; those never seen before get `now`.
    /// In a first scan no song can vanish, so unless some have before, none can have moved.
    public func noteArrivals(_ songs: [Sighting], now: Timestamp, isFirstScan: Bool) throws -> [Timestamp] {
        try database.write { connection in
            let mayHaveMoved = try !isFirstScan || !connection.rows("SELECT 1 FROM vanished LIMIT 1") { _ in }.isEmpty
            return try songs.map { song in
                try connection.run("INSERT OR IGNORE INTO song_history VALUES (?, ?)", song.uri, now)
                if connection.changedRows == 1 {
                    if mayHaveMoved { try connection.run("INSERT INTO arrival VALUES (?, ?)", song.uri, song.identity) }
                    return now
                }
                // Back under its own name, it has not moved; but the name may now hold a song that has.
                let old = try connection.rows("DELETE FROM vanished WHERE uri = ? RETURNING identity", song.uri) {
                    $0.integer(0)
                }
                if old.contains(where: { $0 != song.identity }) {
                    try connection.run("INSERT INTO arrival VALUES (?, ?)", song.uri, song.identity)
                }
                return try connection.rows("SELECT added FROM song_history WHERE uri = ?", song.uri) { $0.timestamp(0) }
                    .first ?? now
            }
        }
    }

    /// For songs that are about to leave the index.
    public func noteDepartures(_ songs: [Sighting]) throws {
        try database.write { connection in
            for song in songs {
                try connection.run("INSERT OR REPLACE INTO vanished VALUES (?, ?)", song.uri, song.identity)
            }
        }
    }

    /// The arrivals since the last `settle` that can only be one vanished song. Among twins, the file name decides.
    public func moves() throws -> [Move] {
        typealias Gone = (uri: SongURI, added: Timestamp)
        return try database.read { connection in
            var arrivals: [Int: Set<SongURI>] = [:]
            try connection.forEachRow(
                """
                SELECT identity, uri FROM arrival
                WHERE EXISTS (SELECT * FROM vanished WHERE identity = arrival.identity) AND uri NOT IN (SELECT uri FROM vanished)
                """
            ) { arrivals[$0.integer(0), default: []].insert($0.uri(1)) }
            return try arrivals.flatMap { identity, new in
                let gone = try connection.rows(
                    "SELECT uri, added FROM vanished JOIN song_history USING (uri) WHERE identity = ?", identity
                ) { Gone($0.uri(0), $0.timestamp(1)) }
                func name(_ uri: SongURI) -> Text { new.count == 1 && gone.count == 1 ? "" : uri.name }
                let origins = Dictionary(grouping: gone) { name($0.uri) }
                return Dictionary(grouping: new, by: name).compactMap { name, targets -> Move? in
                    guard targets.count == 1, let candidates = origins[name], candidates.count == 1 else { return nil }
                    return Move(from: candidates[0].uri, to: targets[0], added: candidates[0].added)
                }
            }
        }
    }

    /// The last step of a move: until it commits, `moves` gives the same answer, and the other steps can be repeated.
    /// Arrivals are to be kept while an interrupted update has yet to find out what has vanished.
    public func settle(_ moves: [Move], keepingArrivals: Bool = false) throws {
        try database.write { connection in
            for move in moves {
                try connection.run(
                    "UPDATE OR IGNORE sticker SET subject = ? WHERE type = 'song' AND subject = ?", move.to, move.from)
                try connection.run("UPDATE song_history SET added = ? WHERE uri = ?", move.added, move.to)
                try connection.run("DELETE FROM song_history WHERE uri = ?", move.from)
                try connection.run("DELETE FROM vanished WHERE uri = ?", move.from)
            }
            // With a condition, SQLite writes nothing if the table is empty.
            try connection.run("DELETE FROM arrival WHERE NOT ?", keepingArrivals)
        }
    }
}
