import Model

/// All that a scan found in one folder, apart from its subfolders.
public struct FolderContent: Sendable {
    public struct File: Equatable, Sendable {
        public var song: Song
        /// A hash of the file's size and modification time.
        public var stamp: Int
        /// Differs after any change to the file, even one that keeps `stamp`. Zero if it is unknown.
        public var changeStamp: Int
        /// A cue sheet stands for this file: it can be queued by name, but is neither listed nor found.
        public var isHidden = false

        public init(song: Song, stamp: Int, changeStamp: Int = 0) {
            self.song = song
            self.stamp = stamp
            self.changeStamp = changeStamp
        }
    }

    public var uri: SongURI
    public var modified: Timestamp
    /// Tells whether anything in the folder has changed since. Nil has the next scan look again.
    public var stamp: Int?
    public var isMountPoint = false
    public var files: [File] = []
    /// Unless it is nil, `files` speaks only of these names, and the folder's other songs stay as they are.
    public var fileNames: Set<Text>?
    public var playlists: [Text: Timestamp] = [:]
    /// The stamps of files that are not songs, by name.
    public var rejected: [Text: Int] = [:]

    public init(uri: SongURI, modified: Timestamp, stamp: Int?) {
        self.uri = uri
        self.modified = modified
        self.stamp = stamp
    }
}

/// What a scan must know of a folder before it looks at it.
public struct FolderState: Sendable {
    public let stamp: Int?
    public var isMountPoint: Bool
}

struct FolderRow {
    let id: Int
    let key: SortKey
    let modified: Timestamp
    let isListed: Bool
    let isMountPoint: Bool
}

extension Connection {
    func folder(_ uri: SongURI) throws -> FolderRow? {
        try rows("SELECT id, sort_key, modified, is_listed, is_mount_point FROM folder WHERE path = ?", uri) {
            FolderRow(
                id: $0.integer(0), key: SortKey(bytes: $0.bytes(1)), modified: $0.timestamp(2), isListed: $0.flag(3),
                isMountPoint: $0.flag(4))
        }.first
    }

    /// Without the folder's stamp. The other songs are left out only if no cue sheet can have a say about those `named`.
    func content(of folder: FolderRow, at uri: SongURI, named: Set<Text>? = nil) throws -> FolderContent {
        var content = FolderContent(uri: uri, modified: folder.modified, stamp: nil)
        content.isMountPoint = folder.isMountPoint
        content.playlists = try playlistFiles(in: folder)
        if let named, try !hasCueSheet(for: uri, among: named.union(content.playlists.keys)) {
            content.fileNames = named
        }
        content.files = try files(in: folder, named: content.fileNames).map(\.file)
        try forEachRow("SELECT name, stamp FROM rejected_file WHERE folder = ?", folder.id) {
            content.rejected[$0.text(0)] = $0.integer(1)
        }
        return content
    }

    /// Whether one of the names is a sheet's, or a sheet elsewhere looks for its audio in the folder.
    private func hasCueSheet(for folder: SongURI, among names: Set<Text>) throws -> Bool {
        if names.contains(where: { SongURI($0).suffix == "cue" }) { return true }
        return try integer("SELECT 1 FROM cue_link WHERE folder = ?", folder) != nil
    }

    /// In the order of their rows. Nil `names` stand for all.
    func files(in folder: FolderRow, named names: Set<Text>?) throws -> [(id: Int, file: FolderContent.File)] {
        var reader = SongReader(self)
        func read(_ row: Row) throws -> (id: Int, file: FolderContent.File) {
            guard let song = try reader.song(withID: row.integer(0)) else { throw MalformedRecord() }
            var file = FolderContent.File(song: song, stamp: row.integer(1), changeStamp: row.integer(2))
            file.isHidden = row.integer(0) < 0
            return (row.integer(0), file)
        }
        guard let names else {
            return try rows(
                "SELECT id, stamp, change_stamp FROM song WHERE folder = ? ORDER BY id", folder.id, map: read)
        }
        return try names.flatMap {
            try rows("SELECT id, stamp, change_stamp FROM song WHERE folder = ? AND name = ?", folder.id, $0, map: read)
        }.sorted { $0.id < $1.id }
    }

    func playlistFiles(in folder: FolderRow) throws -> [Text: Timestamp] {
        let pairs = try rows(
            "SELECT path, modified FROM playlist_file WHERE sort_key > ? AND sort_key < ?",
            folder.key.start(of: .playlists), folder.key.start(of: .folders)
        ) { ($0.uri(0).name, $0.timestamp(1)) }
        return Dictionary(pairs) { first, _ in first }
    }
}
