import Model

extension PartitionState {
    /// The positions of the songs that are still to come in this round, in the order in which they will play. `window`
    /// counts from the first of them; there are `songsAhead` in all.
    public func upcoming(_ window: Range<Int>) -> [Int] {
        let first = queue.count - songsAhead
        let wanted = window.clamped(to: 0..<songsAhead)
        let turns = first + wanted.lowerBound..<first + wanted.upperBound
        guard let order else { return Array(turns) }
        let ids = order.ids(in: turns)
        var positions = Dictionary(uniqueKeysWithValues: ids.map { ($0, 0) })
        for (position, label) in queue.entries.labels(in: queue.entries.indices).enumerated()
        where positions[label.id] != nil {
            positions[label.id] = position
        }
        return ids.compactMap { positions[$0] }
    }
}
