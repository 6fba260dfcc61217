import Matching
import Model

extension SongRepository {
    /// The first of the matching songs, by several orders in turn, and then in library order.
    public nonisolated func songs(matching filter: Filter, orderedBy orders: [SongOrder], limit: Int?) async throws
        -> [Song]
    {
        try await searchers(for: filter).read { [tables] connection in
            let planner = try SearchPlanner(filter, on: connection)
            var best = BestSongs(by: orders, limit: limit)
            var reader = SongReader(connection)
            var scope = try planner.scope(for: .listing, in: tables)
            if let limit, let order = orders.first, case .many(let matches, let table) = scope,
                order.goesByID || matches.isMuch(of: table)
            {
                scope = .many(try table.columns(on: connection).leading(limit, of: matches, by: orders[...]), in: table)
            }
            let candidates = try planner.candidates(in: scope, tables)
            for candidate in candidates where !best.isFinal {
                try reader.forEachSong(in: candidate, matching: planner.matcher) { _, song in best.add(song) }
            }
            return best.result()
        }
    }
}

/// Keeps the songs that can still be among the first, so that a short list of a large library takes little memory.
private struct BestSongs {
    private struct Entry {
        let song: Song
        let keys: [SongOrder.Key]
    }

    private let orders: [SongOrder]
    private let limit: Int?
    private var entries: [Entry] = []
    /// The last of a full list, which a song has to beat.
    private var last: Entry?

    init(by orders: [SongOrder], limit: Int?) {
        self.orders = orders
        self.limit = limit
    }

    /// Whether no further song could change the result.
    var isFinal: Bool { orders.isEmpty && entries.count >= limit ?? .max }

    mutating func add(_ song: Song) {
        if let last, !precedes({ orders[$0].key(of: song) }, last.keys) { return }
        entries.append(Entry(song: song, keys: orders.map { $0.key(of: song) }))
        guard let limit, entries.count / 2 > max(limit, 64) else { return }
        entries = Array(sortedEntries.prefix(limit))
        last = entries.last
    }

    func result() -> [Song] { sortedEntries.prefix(limit ?? .max).map(\.song) }

    private var sortedEntries: [Entry] {
        if orders.isEmpty { return entries }
        let indices = entries.indices.sorted { left, right in precedes({ entries[left].keys[$0] }, entries[right].keys)
        }
        return indices.map { entries[$0] }
    }

    /// Mostly the first key decides, so the others are worked out only if it does not.
    private func precedes(_ key: (Int) -> SongOrder.Key, _ other: [SongOrder.Key]) -> Bool {
        for index in orders.indices {
            let own = key(index)
            if own != other[index] { return (own < other[index]) != orders[index].isDescending }
        }
        return false
    }
}
