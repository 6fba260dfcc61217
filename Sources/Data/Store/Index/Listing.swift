import Model
import SongLists
import Synchronization

/// Takes a listing's entries as they are read, on the reader's thread.
public protocol Batch: Sendable {
    /// In bytes.
    var size: Int { get }
    mutating func add(_ entry: LibraryEntry)
    /// For a song in a listing of names.
    mutating func add(name: Span<UInt8>)
    /// For a batch that keeps songs packed.
    mutating func add(_ song: Song, at place: Int, in pack: SongPack)
}

extension Batch {
    public mutating func add(name: Span<UInt8>) { add(.song(Song(uri: SongURI(Text(name))))) }
    public mutating func add(_ song: Song, at place: Int, in pack: SongPack) { add(.song(song)) }
}

/// A result that is fetched batch by batch, so that no statement stays open while a client reads slowly.
public struct Listing: Sendable {
    private final class Work<Content: Batch>: Sendable {
        private let begin: @Sendable (Connection) throws -> any Cursor
        let state: Mutex<(cursor: (any Cursor)?, batch: Content)>

        init(_ listing: Listing, batch: Content) {
            begin = listing.begin
            state = Mutex((nil, batch))
        }

        /// Returns whether the listing is at its end.
        func fill(toSize size: Int, on connection: Connection) throws -> Bool {
            try state.withLock { state in
                var cursor = try state.cursor.take() ?? begin(connection)
                // Each slow reader holds two batches, so a crowd of them gets small ones.
                try cursor.fill(
                    &state.batch, toSize: underWay.load(ordering: .relaxed) < 16 ? size : 16 << 10, on: connection)
                state.cursor = cursor
                return cursor.isAtEnd
            }
        }
    }

    private static let underWay = Atomic(0)
    /// Batches start small, so that the client has something to read, and grow to where changing threads costs little.
    private static let batchSizes = 128 << 10...512 << 10

    let readers: ReaderPool
    let begin: @Sendable (Connection) throws -> any Cursor

    /// `body` empties the batch for its next use. Another is filled meanwhile.
    public func forEachBatch<Content: Batch>(_ empty: Content, body: (inout Content) async throws -> Void) async throws
    {
        Self.underWay.add(1, ordering: .relaxed)
        defer { Self.underWay.subtract(1, ordering: .relaxed) }
        let work = Work(self, batch: empty)
        var batch = empty
        var size = Self.batchSizes.lowerBound
        var isLast = try await readers.read { [size] in try work.fill(toSize: size, on: $0) }
        while true {
            work.state.withLock { swap(&$0.batch, &batch) }
            if isLast { return try await body(&batch) }
            let nextSize = min(2 * size, Self.batchSizes.upperBound)
            size = nextSize
            async let nextIsLast = readers.read { try work.fill(toSize: nextSize, on: $0) }
            try await body(&batch)
            isLast = try await nextIsLast
        }
    }

    public func allEntries() async throws -> [LibraryEntry] { try await fill(AllEntries()).entries }

    public func allSongs() async throws -> [Song] { try await fill(AllSongs()).songs }

    /// The songs, as entries for a queue.
    func allQueueEntries() async throws -> QueueEntries { try await fill(AllQueueEntries()).builder.finish() }

    private func fill<Content: Batch>(_ empty: Content) async throws -> Content {
        let work = Work(self, batch: empty)
        while try await !readers.read({ try work.fill(toSize: .max, on: $0) }) {}
        return work.state.withLock { $0.batch }
    }
}

/// A batch that is never full.
private struct AllEntries: Batch {
    var entries: [LibraryEntry] = []
    var size: Int { 0 }

    mutating func add(_ entry: LibraryEntry) { entries.append(entry) }
}

/// The same, which keeps only songs.
private struct AllSongs: Batch {
    var songs: [Song] = []
    var size: Int { 0 }

    mutating func add(_ entry: LibraryEntry) {
        guard case .song(let song) = entry else { return }
        // Keeping the reader's own buffer would have it make another, and of twice the size that a song needs.
        let record = song.packed.withUnsafeBufferPointer { Array($0) }
        // The reader has checked the record, so this cannot fail.
        songs.append((try? Song(packed: record)) ?? song)
    }
}

/// The same for a queue, which takes over the index's packs.
private struct AllQueueEntries: Batch {
    var builder = QueueEntries.Builder()
    var size: Int { 0 }

    mutating func add(_ entry: LibraryEntry) {
        if case .song(let song) = entry { builder.append(QueueEntry(song)) }
    }

    mutating func add(_ song: Song, at place: Int, in pack: SongPack) { builder.append(song, at: place, in: pack) }
}

/// Where a listing stands between two transactions.
protocol Cursor: Sendable {
    var isAtEnd: Bool { get }
    mutating func fill(_ batch: inout some Batch, toSize size: Int, on connection: Connection) throws
}

extension Cursor {
    /// A batch also ends after this many albums, which frees the reader for others.
    static var maximumAlbums: Int { 2000 }

    /// All that is left, within one transaction.
    consuming func allSongs(on connection: Connection) throws -> [Song] {
        var batch = AllSongs()
        while !isAtEnd { try fill(&batch, toSize: .max, on: connection) }
        return batch.songs
    }
}
