import Model

/// Lists a folder. It holds only the sort key at which to go on, however much is left.
struct FolderCursor: Cursor {
    private var song: Song?
    private var keys: (start: [UInt8], end: [UInt8])?
    /// Nil for a recursive listing, which begins with the folder itself unless that is the root.
    private var parent: Int?
    private var names: SongNames?
    /// Whether a recursive listing leaves out folders and playlists.
    var listsOnlySongs = false

    /// `uri` may name a song. With `tables`, the batches may get only the names of songs.
    init(_ uri: SongURI, isRecursive: Bool, namesIn tables: SearchTables? = nil, on connection: Connection) throws {
        names = try tables.map { try SongNames(in: $0, on: connection) }
        if let folder = try connection.folder(uri), folder.isListed {
            keys = (folder.key.bytes, folder.key.start(of: isRecursive ? .end : .folders))
            parent = isRecursive ? nil : folder.id
        } else if !uri.isRoot {
            song = try connection.song(uri)
            guard song != nil else { throw NoSuchFolder() }
        }
    }

    var isAtEnd: Bool { song == nil && keys == nil }

    mutating func fill(_ batch: inout some Batch, toSize size: Int, on connection: Connection) throws {
        if let song = song.take() { batch.add(.song(song)) }
        guard let (start, end) = keys.take() else { return }
        let nameReader = try names?.reader(on: connection)
        var reader = SongReader(connection)
        var albums = 0
        // A scan numbers a folder's albums in their order, so one query mostly fetches several.
        var run: ClosedRange<AlbumRowID>?
        func addRun() throws {
            if let run = run.take() { try reader.addSongs(in: run, to: &batch) }
        }
        func add(_ row: Row) throws -> Bool {
            let id = row.integer(0)
            if let open = run, id != open.upperBound + 1 || open.count == Self.longestRun { try addRun() }
            guard batch.size < size, albums < Self.maximumAlbums else {
                keys = (row.bytes(3), end)
                return false
            }
            switch id {
            case 0: batch.add(.playlist(row.uri(1), modified: row.timestamp(2)))
            case -1: batch.add(.folder(row.uri(1), modified: row.timestamp(2)))
            case let album:
                albums += 1
                if let nameReader {
                    nameReader.forEachName(in: Candidate(album: album)) { batch.add(name: $0) }
                } else {
                    run = (run?.lowerBound ?? album)...album
                }
            }
            return true
        }
        let recursiveQuery = listsOnlySongs ? Self.albums : Self.tree
        try connection.visitRows(parent == nil ? recursiveQuery : Self.files, start, end, goesOn: add)
        try addRun()
        // Subfolders come last, so they need not be merged with the rest.
        if let parent, keys == nil { try connection.visitRows(Self.subfolders, parent, start, goesOn: add) }
    }

    /// A batch can overshoot its size by so many albums.
    private static let longestRun = 16

    private static let albums: StaticString = """
        SELECT id, NULL, NULL, sort_key FROM album WHERE sort_key >= ?1 AND sort_key < ?2 ORDER BY sort_key
        """
    private static let tree: StaticString = """
        SELECT id, NULL, NULL, sort_key FROM album WHERE sort_key >= ?1 AND sort_key < ?2
        UNION ALL SELECT 0, path, modified, sort_key FROM playlist_file WHERE sort_key >= ?1 AND sort_key < ?2
        UNION ALL SELECT -1, path, modified, sort_key FROM folder
            WHERE sort_key >= ?1 AND sort_key < ?2 AND +is_listed AND path <> ''
        ORDER BY sort_key
        """
    private static let files: StaticString = """
        SELECT id, NULL, NULL, sort_key FROM album WHERE sort_key >= ?1 AND sort_key < ?2
        UNION ALL SELECT 0, path, modified, sort_key FROM playlist_file WHERE sort_key >= ?1 AND sort_key < ?2
        ORDER BY sort_key
        """
    private static let subfolders: StaticString = """
        SELECT -1, path, modified, sort_key FROM folder WHERE parent = ? AND sort_key >= ? AND is_listed
        ORDER BY sort_key
        """
}
