import Matching
import Model
import Platform

public struct LibraryStatistics: Equatable, Sendable {
    public var artists = 0
    public var albums = 0
    public var songs = 0
    public var playTime = Duration.zero
    public var lastChange: Timestamp?
}

/// The library's index. Writes are isolated to this actor; queries run beside them, on a pool of readers.
public actor SongRepository {
    private let database: Database
    private let readers: ReaderPool

    public nonisolated var unownedExecutor: UnownedSerialExecutor { database.unownedExecutor }

    /// `origin` names whatever besides the files decides the content. An index of another origin is started afresh.
    public init(at path: FilePath, origin: Text) throws {
        var connection: Connection?
        do {
            connection = try Self.open(path, origin: origin)
        } catch let error as StoreError where error.isCorruption {
            Log.warning("The index is damaged and will be rebuilt: \(error)")
        }
        if connection == nil {
            for suffix in ["-wal", "-shm", ""] { try? FilePath(bytes: path.bytes + suffix.utf8).remove() }
        }
        guard let opened = try connection ?? Self.open(path, origin: origin) else {
            throw StoreError("Failed to replace \(path); check the permissions of its folder")
        }
        database = Database(opened, label: "rondo.index")
        readers = ReaderPool(path: path, size: 4)
    }

    /// Looks without replacing anything.
    public static func hasSongs(at path: FilePath, origin: Text) -> Bool {
        guard (try? path.status()) != nil, let connection = try? open(path, origin: origin) else { return false }
        return (try? connection.folder(.root)?.isListed) ?? false
    }

    /// Nil if the index has another origin.
    private static func open(_ path: FilePath, origin: Text) throws -> sending Connection? {
        let origin = origin + " ICU \(Collation.version)"
        let connection = try Connection(path)
        try connection.runScript("PRAGMA page_size = 8192")
        try connection.migrate(IndexSchema.migrations)
        try connection.run("INSERT OR IGNORE INTO property VALUES ('origin', ?)", origin)
        let stored = try connection.rows("SELECT value FROM property WHERE name = 'origin'") { $0.text(0) }
        return stored == [origin] ? connection : nil
    }

    // MARK: Queries

    public nonisolated func songs(matching query: SongQuery) async throws -> Listing {
        Listing(cursor: try await readers.read { try $0.listing(of: query) }, readers: readers)
    }

    /// `uri` may name a folder or a song.
    public nonisolated func entries(at uri: SongURI, isRecursive: Bool) async throws -> Listing {
        Listing(cursor: try await readers.read { try $0.listing(of: uri, isRecursive: isRecursive) }, readers: readers)
    }

    public nonisolated func song(_ uri: SongURI) async throws -> Song? {
        try await readers.read { try $0.song(uri)?.song }
    }

    public nonisolated func songs(_ uris: [SongURI]) async throws -> [Song?] { try await lookUp(uris) { $0 } }

    public nonisolated func contains(_ uris: [SongURI]) async throws -> [Bool] { try await lookUp(uris) { $0 != nil } }

    private nonisolated func lookUp<Answer: Sendable>(_ uris: [SongURI], answer: @Sendable (Song?) -> Answer)
        async throws -> [Answer]
    {
        var answers: [Answer] = []
        for batch in uris.batches(of: 4096) {
            answers += try await readers.read { connection in try batch.map { answer(try connection.song($0)?.song) } }
        }
        return answers
    }

    public nonisolated func tally(_ filter: Filter, by tags: [Tag] = []) async throws -> Tally {
        try await readers.read { try $0.tally(filter, by: tags) }
    }

    public nonisolated func statistics() async throws -> LibraryStatistics {
        try await readers.read { connection in
            let artists = try connection.tally(.everything, by: [.artist])
            let albums = try connection.tally(.everything, by: [.album])
            return LibraryStatistics(
                artists: artists.groups.count { !$0.value.isEmpty }, albums: albums.groups.count { !$0.value.isEmpty },
                songs: artists.songs, playTime: artists.playTime,
                lastChange: try connection.rows("SELECT value FROM property WHERE name = 'changed'") { $0.timestamp(0) }
                    .first)
        }
    }

    // MARK: Scanning

    /// Whether a scan of the whole library has ever run to its end.
    public nonisolated func isComplete() async throws -> Bool {
        try await readers.read { try !$0.rows("SELECT 1 FROM property WHERE name = 'complete'") { _ in }.isEmpty }
    }

    public nonisolated func hasMusic(at uri: SongURI) async throws -> Bool {
        try await readers.read { try $0.folder(uri)?.isListed ?? false }
    }

    /// The stamps of a folder and of all below it.
    public nonisolated func folderStamps(under uri: SongURI) async throws -> [SongURI: Int?] {
        try await readers.read { connection in
            guard let key = try connection.folder(uri)?.key else { return [:] }
            let pairs = try connection.rows(
                "SELECT path, stamp FROM folder WHERE sort_key >= ? AND sort_key < ?", key.bytes, key.start(of: .end)
            ) { ($0.uri(0), $0.optionalInteger(1)) }
            return Dictionary(pairs) { first, _ in first }
        }
    }

    /// What the last scan found in each folder, without the folder's stamp.
    public nonisolated func contents(of uris: [SongURI]) async throws -> [FolderContent?] {
        try await readers.read { connection in
            try uris.map { uri in
                guard let folder = try connection.folder(uri) else { return nil }
                var content = FolderContent(uri: uri, modified: folder.modified, stamp: nil)
                content.files = try connection.files(in: folder).map(\.file)
                content.playlists = try connection.playlistFiles(in: folder)
                try connection.forEachRow("SELECT name, stamp FROM rejected_file WHERE folder = ?", folder.id) {
                    content.rejected[$0.text(0)] = $0.integer(1)
                }
                return content
            }
        }
    }

    /// Returns whether clients can see a difference.
    @discardableResult
    public func store(_ contents: [FolderContent], removing removed: [SongURI] = []) throws -> Bool {
        try database.write { connection in
            var writer = IndexWriter(connection)
            for content in contents { try writer.store(content) }
            for uri in removed { try writer.removeFolder(uri) }
            guard try writer.finish() else { return false }
            try connection.run(
                "INSERT INTO property VALUES ('changed', ?) ON CONFLICT DO UPDATE SET value = max(value, excluded.value)",
                Timestamp.now)
            return true
        }
    }

    public func finishScan(wasComplete: Bool, hasChanged: Bool) throws {
        try database.write { connection in
            if wasComplete { try connection.run("INSERT OR IGNORE INTO property VALUES ('complete', 1)") }
            // Clients reload only when this grows, and may have looked earlier in the same second.
            if hasChanged { try connection.run("UPDATE property SET value = value + 1 WHERE name = 'changed'") }
        }
        try database.read { $0.releaseMemory() }
    }

    /// Throws if SQLite or FTS5 finds a fault.
    public func checkIntegrity() throws {
        try database.write { connection in
            let report = try connection.rows("PRAGMA integrity_check") { $0.text(0) }
            guard report == ["ok"] else { throw StoreError(report.map(\.string).joined(separator: "; ")) }
            try connection.run("INSERT INTO song_words (song_words) VALUES ('integrity-check')")
            try connection.run("INSERT INTO album_trigrams (album_trigrams) VALUES ('integrity-check')")
            try connection.run("INSERT INTO album_values (album_values) VALUES ('integrity-check')")
        }
    }
}
