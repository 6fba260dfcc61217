import Model

/// The ids of the album and the artists that a song has.
struct SongGrouping: Equatable, Sendable {
    let album: Int
    let artists: [Int]
}

/// Remembers in user.db where each song belongs, so that albums and artists get their ids back when the index is lost.
public actor GroupingRepository {
    private let database: Database

    public nonisolated var unownedExecutor: UnownedSerialExecutor { database.unownedExecutor }

    init(_ database: Database) { self.database = database }

    var isEmpty: Bool {
        get async throws { try await database.read { try $0.integer("SELECT 1 FROM song_grouping") == nil } }
    }

    /// For each list of songs, what they had, and how many of them had it. A grouping may come more than once.
    func groupings(of lists: [[SongID]]) async throws -> [[(grouping: SongGrouping, songs: Int)]] {
        try await database.read { connection in
            try connection.transaction(writes: false) { try lists.map { try Self.groupings(of: $0, on: connection) } }
        }
    }

    func store(_ lists: [(songs: [SongID], grouping: SongGrouping)]) async throws {
        try await database.write { connection in
            for (songs, grouping) in lists {
                let artists = grouping.artists.packed
                for song in songs {
                    try connection.run(
                        """
                        INSERT INTO song_grouping VALUES (?1, ?2, ?3)
                        ON CONFLICT DO UPDATE SET album = ?2, artists = ?3 WHERE album <> ?2 OR artists <> ?3
                        """, song.rawValue, grouping.album, artists)
                }
            }
        }
    }

    private static func groupings(of songs: [SongID], on connection: Connection) throws -> [(
        grouping: SongGrouping, songs: Int
    )] {
        var found: [(grouping: SongGrouping, songs: Int)] = []
        for song in songs {
            try connection.forEachRow("SELECT album, artists FROM song_grouping WHERE song = ?", song.rawValue) { row in
                // A damaged list only costs this song's say in its artists' ids, and is then written anew.
                let artists = (try? [Int](packed: row.bytes(1))) ?? []
                let grouping = SongGrouping(album: row.integer(0), artists: artists)
                if found.last?.grouping == grouping {
                    found[found.count - 1].songs += 1
                } else {
                    found.append((grouping, 1))
                }
            }
        }
        return found
    }
}
