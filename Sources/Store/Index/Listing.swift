import Model
import Synchronization

/// Takes a listing's entries as they are read, on the reader's thread.
public protocol Batch: Sendable {
    /// In bytes.
    var size: Int { get }
    mutating func add(_ entry: LibraryEntry)
}

/// A result that is fetched batch by batch, so that no statement stays open while a client reads slowly.
public struct Listing: Sendable {
    private final class Work<Content: Batch>: Sendable {
        let state: Mutex<(cursor: Cursor?, batch: Content)>

        init(_ batch: Content) { state = Mutex((nil, batch)) }
    }

    private struct Entries: Batch {
        var all: [LibraryEntry] = []
        var size: Int { 0 }

        mutating func add(_ entry: LibraryEntry) { all.append(entry) }
    }

    private static let underWay = Atomic(0)
    /// Each slow reader holds two batches, so a crowd of them gets small ones.
    private static var batchSize: Int { underWay.load(ordering: .relaxed) < 16 ? 192 << 10 : 16 << 10 }

    let readers: ReaderPool
    let begin: @Sendable (Connection) throws -> Cursor

    /// `body` empties the batch for its next use. Another is filled meanwhile.
    public func forEachBatch<Content: Batch>(_ empty: Content, body: (inout Content) async throws -> Void) async throws
    {
        Self.underWay.add(1, ordering: .relaxed)
        defer { Self.underWay.subtract(1, ordering: .relaxed) }
        let work = Work(empty)
        var (batch, isLast) = (empty, try await fill(work))
        while true {
            work.state.withLock { swap(&$0.batch, &batch) }
            if isLast { return try await body(&batch) }
            async let next = fill(work)
            try await body(&batch)
            isLast = try await next
        }
    }

    public func allEntries() async throws -> [LibraryEntry] {
        let work = Work(Entries())
        while try await !fill(work) {}
        return work.state.withLock { $0.batch.all }
    }

    public func allSongs() async throws -> [Song] {
        try await allEntries().compactMap { if case .song(let song) = $0 { song } else { nil } }
    }

    /// Returns whether the listing is at its end.
    private func fill<Content: Batch>(_ work: Work<Content>) async throws -> Bool {
        try await readers.read { connection in
            try work.state.withLock { state in
                var cursor = try state.cursor.take() ?? begin(connection)
                try cursor.fill(&state.batch, toSize: Self.batchSize, on: connection)
                state.cursor = cursor
                return cursor.isAtEnd
            }
        }
    }
}

/// Where a listing stands between two transactions.
protocol Cursor: Sendable {
    var isAtEnd: Bool { get }
    mutating func fill(_ batch: inout some Batch, toSize size: Int, on connection: Connection) throws
}

extension Cursor {
    /// A batch also ends after this many albums, which frees the reader for others.
    static var maximumAlbums: Int { 2000 }
}
