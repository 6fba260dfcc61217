import Model

/// A list of songs that only grows. Copies share its full blocks, each of which has columns of its own.
public struct SongList: Sendable {
    private final class Block: Sendable {
        let songs: [Song]
        let store = ColumnStore()

        init(_ songs: [Song]) { self.songs = songs }
    }

    private static var blockSize: Int { 1024 }

    private var blocks: [Block] = []
    /// Those after the last full block.
    private var tail: [Song] = []

    public init() {}

    public var count: Int { blocks.count * Self.blockSize + tail.count }

    public subscript(index: Int) -> Song {
        let (block, offset) = index.quotientAndRemainder(dividingBy: Self.blockSize)
        return block < blocks.count ? blocks[block].songs[offset] : tail[offset]
    }

    public mutating func append(_ song: consuming Song) {
        tail.append(song)
        guard tail.count == Self.blockSize else { return }
        blocks.append(Block(exchange(&tail, with: [])))
    }

    /// For each song, whether it is worth testing.
    public func possibleMatches(of matcher: SongMatcher) throws -> [Bool] {
        var isPossible = [Bool](repeating: false, count: count - tail.count)
        for (index, block) in blocks.enumerated() {
            let columns = SongColumns(block.songs, keptIn: block.store)
            try matcher.matches(among: columns.all, in: columns).possible.forEachPosition {
                isPossible[index * Self.blockSize + $0] = true
            }
        }
        return isPossible + repeatElement(true, count: tail.count)
    }
}
