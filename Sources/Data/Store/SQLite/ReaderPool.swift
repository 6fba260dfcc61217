import Platform
import Synchronization

/// A few read-only connections, each on its own executor, so that a long query delays neither writes nor other queries.
final class ReaderPool: Sendable {
    private actor Reader {
        private let executor = QueueExecutor(label: "rondo.reader")
        private let path: FilePath
        private var connection: Connection?

        nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

        init(path: FilePath) { self.path = path }

        func read<Result: Sendable>(_ body: @Sendable (Connection) throws -> Result) throws -> Result {
            let connection = try connection ?? open()
            return try connection.transaction(writes: false) { try body(connection) }
        }

        func releaseMemory() { connection?.releaseMemory() }

        private func open() throws -> Connection {
            let opened = try Connection(path)
            opened.leaveFilesAsTheyAre()
            // Enough for the albums' summaries or texts of 100,000 songs.
            try opened.runScript("PRAGMA query_only = 1; PRAGMA cache_size = -6000")
            connection = opened
            return opened
        }
    }

    /// The last to finish is the next to start: its cache is warm, and the others may never need to open.
    private let idleReaders: Mutex<[Reader]>
    private let slots: AsyncSemaphore
    private let onError: @Sendable (any Error) -> Void

    init(path: FilePath, size: Int, onError: @escaping @Sendable (any Error) -> Void) {
        idleReaders = Mutex((0..<size).map { _ in Reader(path: path) })
        slots = AsyncSemaphore(permits: size)
        self.onError = onError
    }

    /// Empties the caches of those that have no work.
    func releaseMemory() async {
        for reader in idleReaders.withLock({ $0 }) { await reader.releaseMemory() }
    }

    func read<Result: Sendable>(_ body: @Sendable (Connection) throws -> Result) async throws -> Result {
        try await slots.withPermit {
            let reader = idleReaders.withLock { $0.removeLast() }
            defer { idleReaders.withLock { $0.append(reader) } }
            do {
                return try await reader.read(body)
            } catch {
                onError(error)
                throw error
            }
        }
    }
}
