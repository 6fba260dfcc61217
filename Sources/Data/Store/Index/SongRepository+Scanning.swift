import Model
import Platform

// What a scan reads from the index, and writes to it.
extension SongRepository {
    /// False from the first write of an update until it says otherwise, so that an interrupted one is taken up again.
    public nonisolated func isSettled() async throws -> Bool {
        try await readers.read { try $0.property("settled") { $0.flag(0) } ?? false }
    }

    public func setSettled(_ isSettled: Bool) async throws {
        try await database.write { try $0.setProperty("settled", to: isSettled) }
        // The work that follows must not outlive this note in a power cut.
        if !isSettled { try await database.synchronize() }
    }

    /// The music folder of the last whole scan.
    public nonisolated func indexedRoot() async throws -> FilePath? {
        try await readers.read { try $0.property("root") { FilePath(bytes: $0.bytes(0)) } }
    }

    public nonisolated func wasMountPoint(_ uri: SongURI) async throws -> Bool {
        try await readers.read { try $0.folder(uri)?.isMountPoint ?? false }
    }

    /// A folder and all below it.
    public nonisolated func folderStates(under uri: SongURI) async throws -> [SongURI: FolderState] {
        try await readers.read { connection in
            guard let key = try connection.folder(uri)?.key else { return [:] }
            let pairs = try connection.rows(
                "SELECT path, stamp, is_mount_point FROM folder WHERE sort_key >= ? AND sort_key < ?", key.bytes,
                key.start(of: .end)
            ) { ($0.uri(0), FolderState(stamp: $0.optionalInteger(1), isMountPoint: $0.flag(2))) }
            return Dictionary(pairs) { first, _ in first }
        }
    }

    /// What the last scan found in each folder, without the folder's stamp.
    public nonisolated func contents(of uris: [SongURI]) async throws -> [FolderContent?] {
        try await contents(of: uris.map { ($0, nil) })
    }

    /// The same, where it may do to have the songs of some names. See `FolderContent.fileNames`.
    public nonisolated func contents(of folders: [(uri: SongURI, names: Set<Text>?)]) async throws -> [FolderContent?] {
        try await readers.read { connection in
            try folders.map { uri, names in
                try connection.folder(uri).map { try connection.content(of: $0, at: uri, named: names) }
            }
        }
    }

    /// The songs in the index, with the files that cue sheets stand for.
    public nonisolated func fileCount() async throws -> Int {
        try await readers.read { try $0.integer("SELECT count(*) FROM song") ?? 0 }
    }

    /// Only an index from before songs had ids has any.
    public nonisolated func foldersWithUnidentifiedSongs() async throws -> [SongURI] {
        try await readers.read {
            try $0.rows("SELECT path FROM folder WHERE id IN (SELECT folder FROM song WHERE song_id IS NULL)") {
                $0.uri(0)
            }
        }
    }

    /// Has the next scan of their folders open these files, whether or not they have changed.
    public func markForRereading(_ files: [SongURI]) async throws {
        try await database.write { connection in
            for uri in files {
                guard let folder = try connection.folder(uri.parent) else { continue }
                try connection.run("UPDATE folder SET stamp = NULL WHERE id = ?", folder.id)
                try connection.run(
                    "UPDATE song SET change_stamp = 0 WHERE folder = ? AND name = ?", folder.id, uri.name)
            }
        }
    }

    /// Returns whether clients can see a difference.
    @discardableResult
    public func store(_ contents: [FolderContent], removing removed: [SongURI] = []) async throws -> Bool {
        let written: Int? = try await database.write { connection in
            var writer = IndexWriter(connection)
            for content in contents { try writer.store(content) }
            for uri in removed { try writer.removeFolder(uri) }
            guard try writer.finish() else { return nil }
            try connection.beginGeneration()
            try connection.setProperty("settled", to: false)
            try connection.setProperty(
                "changed", to: max(Timestamp.now, connection.property("changed") { $0.timestamp(0) } ?? 0))
            return writer.albumsWritten
        }
        albumsWritten += written ?? 0
        return written != nil
    }

    /// `root` is the music folder, if the scan has covered all of it.
    public func finishScan(of root: FilePath?, hasChanged: Bool) async throws {
        try await database.write { connection in
            if let root { try connection.setProperty("root", to: root.bytes) }
            // Clients reload only when this grows, and may have looked earlier in the same second.
            if hasChanged { try connection.run("UPDATE property SET value = value + 1 WHERE name = 'changed'") }
        }
        // A search works without this, so a full disk need not fail the scan.
        try? await mergeTextIndexes()
        try await database.read { $0.releaseMemory() }
        for pool in [readers, listReaders] { await pool.releaseMemory() }
    }

    /// Each commit leaves FTS5 another segment to search. Merging rewrites them all, so it waits for enough changes.
    private func mergeTextIndexes() async throws {
        guard albumsWritten > 0,
            try await database.read({ try $0.integer("SELECT count(*) FROM album") }) ?? 0 <= 4 * albumsWritten
        else { return }
        albumsWritten = 0
        try await database.write { try $0.mergeTextIndexes() }
    }

    /// Throws if SQLite or FTS5 finds a fault.
    public func checkIntegrity() async throws {
        try await database.write { connection in
            let report = try connection.rows("PRAGMA integrity_check") { $0.text(0) }
            guard report == ["ok"] else { throw StoreError(report.map(\.string).joined(separator: "; ")) }
            try connection.run("INSERT INTO path_words (path_words) VALUES ('integrity-check')")
            try connection.run("INSERT INTO album_trigrams (album_trigrams) VALUES ('integrity-check')")
            try connection.run("INSERT INTO album_values (album_values) VALUES ('integrity-check')")
        }
    }
}

extension Connection {
    func mergeTextIndexes() throws {
        try runScript(
            """
            INSERT INTO album_trigrams (album_trigrams) VALUES ('optimize');
            INSERT INTO album_values (album_values) VALUES ('optimize')
            """)
    }

    func property<Value>(_ name: Text, as read: (Row) -> Value) throws -> Value? {
        try rows("SELECT value FROM property WHERE name = ?", name, map: read).first
    }

    /// Writes nothing if the value is the same, so that a routine look at the folders leaves the disk asleep.
    func setProperty(_ name: Text, to value: some Bindable) throws {
        try run(
            "INSERT INTO property VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value IS NOT ?2", name,
            value)
    }
}
