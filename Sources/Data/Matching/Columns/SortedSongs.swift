import Model

/// The positions of all songs of a list, in one order.
public struct SortedSongs: Sendable {
    private let positions: [UInt32]
    /// The indices of `positions` whose songs tie with the one before.
    private var ties: SongSet
    /// Empty unless the order is that of a text.
    public let letters: LetterIndex

    init(_ keys: [SongOrder.Key], by order: SongOrder) {
        let indices = order.indicesInOrder(of: keys)
        positions = indices.map { UInt32($0) }
        ties = SongSet(capacity: keys.count)
        for index in indices.indices.dropFirst() where keys[indices[index]] == keys[indices[index - 1]] {
            ties.insert(index)
        }
        // Neighbours mostly begin alike, and finding a capital is slow. Punctuation counts, as it does in the order.
        var last: (start: ArraySlice<UInt8>, initial: Text)?
        letters = LetterIndex(
            indices.compactMap { index in
                guard case .text(let text) = keys[index] else { return nil }
                let start = text.bytes.prefix(text.bytes.first ?? 0 < 0x80 ? 1 : 4)
                if last?.start != start { last = (start, Text.initial(of: start)) }
                return last?.initial
            })
    }

    /// Those of `songs` that come at these places among them.
    public func positions(of songs: SongSet, in window: Range<Int>) -> [Int] {
        if songs.count == positions.count { return positions[window: window].map { Int($0) } }
        var found: [Int] = []
        var place = 0
        for position in positions where songs.contains(Int(position)) {
            if place >= window.upperBound { break }
            if place >= window.lowerBound { found.append(Int(position)) }
            place += 1
        }
        return found
    }

    /// Of the first `count` of `songs`, those that come before the last of them, and all that tie with that one.
    func leading(_ count: Int, of songs: SongSet) -> (ahead: SongSet, tied: SongSet) {
        var ahead = songs.emptied
        var tied: [UInt32] = []
        var taken = 0
        for (index, position) in positions.enumerated() {
            if !ties.contains(index) {
                if taken >= count { break }
                for passed in tied { ahead.insert(Int(passed)) }
                tied.removeAll(keepingCapacity: true)
            }
            guard songs.contains(Int(position)) else { continue }
            tied.append(position)
            taken += 1
        }
        var last = songs.emptied
        for position in tied { last.insert(Int(position)) }
        return (ahead, last)
    }
}
