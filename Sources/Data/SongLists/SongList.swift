import Matching
import Model

/// A list of songs that only grows. It keeps them in packs, which take a quarter of the memory of their records and
/// can be taken from the index as they are.
///
/// Copies share its finished blocks, each of which has columns of its own.
struct SongList: Sendable {
    /// Keeps the last pack open, in which the next song often lies too.
    struct Reader {
        private let list: SongList
        private var pack = SongPack()
        /// The indices of the songs in `pack`.
        private var loaded = 0..<0

        init(_ list: SongList) { self.list = list }

        mutating func song(at index: Int) -> Song {
            if index >= list.packedCount { return list.tail[index - list.packedCount] }
            do {
                if !loaded.contains(index) {
                    let (stored, indices) = list.pack(holding: index)
                    try pack.load(stored)
                    loaded = indices
                }
                return try Song(packed: pack.record(at: index - loaded.lowerBound))
            } catch {
                preconditionFailure("A song is checked before it is added to a list")
            }
        }
    }

    private struct Packs: SongSource, Sendable {
        private(set) var stored: [[UInt8]] = []
        private var sizes = RunningTotals()

        var songCount: Int { sizes.total }

        mutating func append(_ pack: [UInt8], count: Int) {
            stored.append(pack)
            sizes.append(count)
        }

        func pack(holding index: Int) -> (stored: [UInt8], indices: Range<Int>) {
            let pack = sizes.index(holding: index)
            return (stored[pack], sizes.start(of: pack)..<sizes.start(of: pack + 1))
        }

        func forEachRun(agreeingIn tags: TagSet?, _ body: (Song, Int) throws -> Void) throws {
            var pack = SongPack()
            var song = Song(uri: .root)
            for bytes in stored {
                try pack.load(bytes)
                for place in 0..<pack.count {
                    try pack.load(place, into: &song)
                    try body(song, 1)
                }
            }
        }
    }

    private final class Block: Sendable {
        let packs: Packs
        let store = ColumnStore()

        init(_ packs: Packs) { self.packs = packs }
    }

    private static var blockSize: Int { 1024 }

    private var blocks: [Block] = []
    private var blockSizes = RunningTotals()
    /// Those after the last block.
    private var openPacks = Packs()
    /// Those after the last pack.
    private var tail: [Song] = []

    var count: Int { packedCount + tail.count }

    private var packedCount: Int { blockSizes.total + openPacks.songCount }

    mutating func append(_ song: consuming Song) {
        tail.append(song)
        if tail.count == SongPack.capacity { packTail() }
    }

    mutating func append(pack: [UInt8], count: Int) {
        packTail()
        openPacks.append(pack, count: count)
        if openPacks.songCount >= Self.blockSize { finishBlock() }
    }

    mutating func append(contentsOf other: SongList) {
        if !other.blocks.isEmpty {
            packTail()
            finishBlock()
            for block in other.blocks { append(block) }
        }
        var index = other.blockSizes.total
        while index < other.packedCount {
            let (stored, indices) = other.pack(holding: index)
            append(pack: stored, count: indices.count)
            index = indices.upperBound
        }
        for song in other.tail { append(song) }
    }

    /// A list with at least the songs that are marked, and the index in it of each of those. A pack of which half is
    /// marked stays as it is.
    func keeping(_ isMarked: [Bool]) -> (list: SongList, newIndices: [UInt32]) {
        var kept = SongList()
        var newIndices = [UInt32](repeating: 0, count: count)
        var reader = Reader(self)
        func keepOneByOne(_ indices: Range<Int>) {
            for index in indices where isMarked[index] {
                newIndices[index] = UInt32(kept.count)
                kept.append(reader.song(at: index))
            }
        }
        var next = 0
        while next < packedCount {
            let (stored, indices) = pack(holding: next)
            next = indices.upperBound
            guard 2 * indices.count(where: { isMarked[$0] }) >= indices.count else {
                keepOneByOne(indices)
                continue
            }
            for (index, newIndex) in zip(indices, kept.count...) { newIndices[index] = UInt32(newIndex) }
            kept.append(pack: stored, count: indices.count)
        }
        keepOneByOne(packedCount..<count)
        return (kept, newIndices)
    }

    /// For each song, whether it is worth testing.
    func possibleMatches(of matcher: SongMatcher) throws -> [Bool] {
        var isPossible = [Bool](repeating: false, count: blockSizes.total)
        for (index, block) in blocks.enumerated() {
            let columns = SongColumns(block.packs, keptIn: block.store)
            let start = blockSizes.start(of: index)
            try matcher.matches(among: columns.all, in: columns).possible.forEachPosition {
                isPossible[start + $0] = true
            }
        }
        return isPossible + repeatElement(true, count: count - blockSizes.total)
    }

    private func pack(holding index: Int) -> (stored: [UInt8], indices: Range<Int>) {
        let block = blockSizes.index(holding: index)
        let start = blockSizes.start(of: block)
        let (stored, indices) = (block < blocks.count ? blocks[block].packs : openPacks).pack(holding: index - start)
        return (stored, start + indices.lowerBound..<start + indices.upperBound)
    }

    private mutating func packTail() {
        if tail.isEmpty { return }
        let songs = exchange(&tail, with: [])
        append(pack: SongPack.packing(songs), count: songs.count)
    }

    private mutating func finishBlock() {
        if openPacks.songCount > 0 { append(Block(exchange(&openPacks, with: Packs()))) }
    }

    private mutating func append(_ block: Block) {
        blocks.append(block)
        blockSizes.append(block.packs.songCount)
    }
}
