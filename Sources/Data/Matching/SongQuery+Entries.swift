import Model

extension SongQuery {
    /// Searches a playlist.
    public func positions(in entries: [QueueEntry], members: CatalogMembers = [:]) throws(PatternError)
        -> ArraySlice<Int>
    {
        try positions(among: entries.indices, matcher: SongMatcher(filter, members: members)) { entries[$0] }
    }

    /// Searches those of a queue's entries that can match. `matcher` is that of the filter.
    public func positions(
        among candidates: some Sequence<Int>, matcher: SongMatcher, entryAt: (Int) -> QueueEntry
    ) throws(PatternError) -> ArraySlice<Int> {
        var keys = [SongOrder.Key]()
        var found = [Int]()
        for (tested, position) in candidates.enumerated() {
            if tested % 64 == 0 { try matcher.checkTime() }
            let entry = entryAt(position)
            guard try matcher.matches(entry.song, priority: entry.priority) else { continue }
            found.append(position)
            if let order { keys.append(order.key(of: entry.song, priority: entry.priority)) }
        }
        return (order?.indicesInOrder(of: keys).map { found[$0] } ?? found)[window: window]
    }
}
