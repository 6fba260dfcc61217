import Model

/// The rows of one playlist's entries, within a transaction.
///
/// Their keys, in the column `position`, rise along the playlist but have gaps. So an edit writes only the rows that it
/// is about, and not all that follow.
struct PlaylistRows {
    typealias Entry = PlaylistRepository.Entry

    /// Between entries that are added at an end.
    private static let wideGap = 1 << 12
    /// Between entries that have had to make room.
    private static let narrowGap = 1 << 6

    private let connection: Connection
    private let id: PlaylistID
    private var count: Int

    init(of id: PlaylistID, on connection: Connection) throws {
        self.connection = connection
        self.id = id
        count = try connection.integer("SELECT length FROM playlist WHERE id = ?", id) ?? 0
        guard (0...Int(UInt32.max)).contains(count) else { throw MalformedRecord() }
    }

    /// The range may reach beyond the end.
    func entries(in range: Range<Int> = .everything) throws -> [Entry] {
        let range = range.clamped(to: 0..<count)
        if range.isEmpty { return [] }
        return try connection.rows(
            """
            SELECT location, name, entry.length, song, uri, planned_location
            FROM playlist_entry AS entry LEFT JOIN song ON id = song AND state = 0
            WHERE playlist = ? AND position >= ? ORDER BY position LIMIT ?
            """, id, key(at: range.lowerBound), range.count
        ) { row in
            var entry = Entry(location: row.text(0), name: row.isNull(1) ? nil : row.text(1), length: row.duration(2))
            entry.song = row.optionalInteger(3).map(SongID.init)
            entry.uri = row.isNull(4) ? nil : row.uri(4)
            entry.plannedLocation = row.isNull(5) ? nil : row.text(5)
            return entry
        }
    }

    /// The range may reach beyond the end.
    mutating func remove(_ range: Range<Int>) throws {
        let range = range.clamped(to: 0..<count)
        if range.isEmpty { return }
        try connection.run(
            """
            DELETE FROM playlist_entry WHERE playlist = ?1 AND position IN (
                SELECT position FROM playlist_entry WHERE playlist = ?1 AND position >= ?2 ORDER BY position LIMIT ?3)
            """, id, key(at: range.lowerBound), range.count)
        try setCount(count - range.count)
    }

    mutating func insert(_ entries: [Entry], at index: Int) throws {
        if entries.isEmpty { return }
        var entries = entries
        let before = index > 0 ? try key(at: index - 1) : nil
        var after = index < count ? try key(at: index) : nil
        var wantedGap = 1
        // Where there is no room, ever more of the following entries get new keys too.
        while let before, let next = after, (next - before) / (entries.count + 1) < wantedGap {
            let following = index..<index + entries.count
            entries += try self.entries(in: following)
            try remove(following)
            after = index < count ? try key(at: index) : nil
            wantedGap = Self.narrowGap
        }
        var gap = Self.wideGap
        if let before, let after { gap = (after - before) / (entries.count + 1) }
        let start = before ?? (after ?? 0) - gap * (entries.count + 1)
        for (number, entry) in zip(1..., entries) { try store(entry, key: start + number * gap) }
        try setCount(count + entries.count)
    }

    /// Rewrites entries, by their indices.
    func replace(_ entries: [Int: Entry]) throws {
        if entries.isEmpty { return }
        let keys = try connection.integers("SELECT position FROM playlist_entry WHERE playlist = ? ORDER BY 1", id)
        for (index, entry) in entries {
            guard keys.indices.contains(index) else { throw MalformedRecord() }
            try store(entry, key: keys[index])
        }
    }

    /// It counts from the nearer end.
    private func key(at index: Int) throws -> Int {
        let key =
            try index <= count / 2
            ? connection.integer(
                "SELECT position FROM playlist_entry WHERE playlist = ? ORDER BY 1 LIMIT 1 OFFSET ?", id, index)
            : connection.integer(
                "SELECT position FROM playlist_entry WHERE playlist = ? ORDER BY 1 DESC LIMIT 1 OFFSET ?", id,
                count - 1 - index)
        guard let key, key.magnitude < 1 << 61 else { throw MalformedRecord() }
        return key
    }

    private func store(_ entry: Entry, key: Int) throws {
        try connection.run(
            "INSERT OR REPLACE INTO playlist_entry VALUES (?, ?, ?, ?, ?, ?, ?)", id, key, entry.location, entry.name,
            entry.length, entry.song, entry.plannedLocation)
    }

    private mutating func setCount(_ new: Int) throws {
        count = new
        try connection.run("UPDATE playlist SET length = ? WHERE id = ?", new, id)
    }
}
