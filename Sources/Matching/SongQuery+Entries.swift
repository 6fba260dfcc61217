import Model

extension SongQuery {
    /// Searches a queue or a playlist.
    public func positions(in entries: some Sequence<QueueEntry>) throws(PatternError) -> ArraySlice<Int> {
        let matcher = try SongMatcher(filter)
        var found: [(key: SongOrder.Key, item: Int)] = []
        for (position, entry) in entries.enumerated() {
            if position % 64 == 0 { try matcher.checkTime() }
            guard try matcher.matches(entry.song, priority: entry.priority) else { continue }
            found.append((order?.key(of: entry.song, priority: entry.priority) ?? .number(0), position))
        }
        return (order?.sorted(found) ?? found.map(\.item))[window: window]
    }
}
