/// Some of a list's songs, with one bit for each position.
public struct SongSet: Equatable, Sendable {
    private var words: [UInt64]

    /// Empty, for a list of so many songs.
    public init(capacity: Int) { words = [UInt64](repeating: 0, count: (capacity + 63) / 64) }

    /// All of so many songs.
    public init(all count: Int) {
        self.init(capacity: count)
        insert(0..<count)
    }

    public var count: Int { words.reduce(0) { $0 + $1.nonzeroBitCount } }
    public var isEmpty: Bool { words.allSatisfy { $0 == 0 } }
    /// The same list with none of its songs.
    var emptied: SongSet { SongSet(capacity: 64 * words.count) }

    @inline(__always) public func contains(_ position: Int) -> Bool { words[position >> 6] &>> position & 1 != 0 }
    @inline(__always) public mutating func insert(_ position: Int) { words[position >> 6] |= 1 &<< position }

    @inline(__always) public mutating func insert(_ range: Range<Int>) {
        Self.forEachWord(in: range) { index, mask in words[index] |= mask }
    }

    @inline(__always) public func count(in range: Range<Int>) -> Int {
        var count = 0
        Self.forEachWord(in: range) { index, mask in count &+= (words[index] & mask).nonzeroBitCount }
        return count
    }

    @inline(__always) func hasAny(in range: Range<Int>) -> Bool {
        var bits: UInt64 = 0
        Self.forEachWord(in: range) { index, mask in bits |= words[index] & mask }
        return bits != 0
    }

    /// In rising order.
    @inline(__always) public func forEach(in range: Range<Int>, _ body: (Int) throws -> Void) rethrows {
        try Self.forEachWord(in: range) { index, mask in
            var rest = words[index] & mask
            while rest != 0 {
                try body(index << 6 | rest.trailingZeroBitCount)
                rest &= rest &- 1
            }
        }
    }

    @inline(__always) public func forEachPosition(_ body: (Int) throws -> Void) rethrows {
        try forEach(in: 0..<64 * words.count, body)
    }

    func first(_ count: Int) -> SongSet {
        var first = emptied
        var taken = 0
        forEachPosition { position in
            if taken < count { first.insert(position) }
            taken += 1
        }
        return first
    }

    public func union(_ other: SongSet) -> SongSet { combined(with: other) { $0 | $1 } }
    public func intersection(_ other: SongSet) -> SongSet { combined(with: other) { $0 & $1 } }
    public func subtracting(_ other: SongSet) -> SongSet { combined(with: other) { $0 & ~$1 } }

    @inline(__always) private func combined(with other: SongSet, _ combine: (UInt64, UInt64) -> UInt64) -> SongSet {
        var result = self
        for index in words.indices { result.words[index] = combine(words[index], other.words[index]) }
        return result
    }

    /// `mask` has the bits of the word that lie in the range.
    @inline(__always) private static func forEachWord(
        in range: Range<Int>, _ body: (_ index: Int, _ mask: UInt64) throws -> Void
    ) rethrows {
        var start = range.lowerBound
        // Many a run is a single song.
        if range.upperBound == start &+ 1 { return try body(start >> 6, 1 &<< start) }
        while start < range.upperBound {
            let end = min(range.upperBound, (start | 63) &+ 1)
            try body(start >> 6, (UInt64.max &>> (64 &- (end &- start))) &<< start)
            start = end
        }
    }
}
