import Model

/// The playlists in user.db. Its caller has a thread of its own, so each call simply blocks until it is done.
public struct PlaylistRepository: Sendable {
    /// What tells whether a playlist and a file are the same.
    public struct Header: Hashable, Sendable {
        public var name: Text
        public var modified: Timestamp
        /// The stamp of the file that this playlist is a copy of.
        public var fileStamp: Int?

        public init(name: Text, modified: Timestamp, fileStamp: Int?) {
            self.name = name
            self.modified = modified
            self.fileStamp = fileStamp
        }
    }

    /// A playlist's row.
    public struct Record: Sendable {
        public let playlist: Playlist
        public let header: Header
    }

    /// A line of a playlist, and the song that it means.
    public struct Entry: Equatable, Sendable {
        public var location: Text
        public var name: Text?
        public var length: Duration?
        /// Nil for a stream, and for a name that the register did not know.
        public var song: SongID?
        /// In an entry that is read, where `song` is now; nil if it is gone. In one that is stored without a `song`,
        /// the path in the library that `location` stands for.
        public var uri: SongURI?
        /// What the file is about to get in place of `location`.
        public var plannedLocation: Text?

        public init(location: Text, name: Text? = nil, length: Duration? = nil) {
            self.location = location
            self.name = name
            self.length = length
        }
    }

    /// A change to the entries, which must lie within them.
    public enum Splice: Sendable {
        case replace(Range<Int>, with: [Entry])
        case move(Range<Int>, to: Int)
    }

    private let database: Database

    init(_ database: Database) { self.database = database }

    /// Everybody's, in order of name.
    public func records() throws -> [Record] {
        try database.readBlocking { connection in
            try connection.rows("SELECT * FROM playlist ORDER BY name, owner", map: connection.playlistRecord)
        }
    }

    public func record(_ id: PlaylistID) throws -> Record? { try database.readBlocking { try $0.playlistRecord(id) } }

    public func record(named name: Text, owner: UserID) throws -> Record? {
        try database.readBlocking { try $0.playlistRecord(named: name, owner: owner) }
    }

    public func names(withFileStamp stamp: Int?) throws -> [Text] {
        try database.readBlocking {
            try $0.rows("SELECT name FROM playlist WHERE file_stamp = ?", stamp) { $0.text(0) }
        }
    }

    public func entries(of id: PlaylistID, in range: Range<Int> = .everything) throws -> [Entry] {
        try database.readBlocking { try PlaylistRows(of: id, on: $0).entries(in: range) }
    }

    /// Creates the playlist if need be. It gets a new version.
    public func apply(_ splices: [Splice], to header: Header, owner: UserID) throws {
        try database.writeBlocking { connection in
            let writer = try PlaylistWriter(header, owner: owner, on: connection)
            for splice in splices { try writer.apply(splice) }
            try writer.raiseVersion()
        }
    }

    /// Makes the owner's playlist a copy of its file, which has changed by other means than `apply`.
    public func copyFile(_ header: Header, entries: [Entry]) throws {
        try database.writeBlocking { try PlaylistWriter(header, owner: .owner, on: $0).replaceAll(with: entries) }
    }

    /// Rewrites entries, by their positions, in a way that leaves them the same songs. So the version stays.
    public func amend(_ entries: [Int: Entry], of header: Header, owner: UserID) throws {
        try database.writeBlocking { try PlaylistWriter(header, owner: owner, on: $0).rows.replace(entries) }
    }

    /// The songs that a playlist file would mean by these paths.
    public func songs(writtenAs uris: [SongURI]) throws -> [SongID?] {
        try database.readBlocking { connection in try uris.map(connection.songID(writtenAs:)) }
    }

    /// Its owner's stickers go with it.
    public func rename(_ name: Text, to newName: Text, owner: UserID) throws {
        try database.writeBlocking { connection in
            try connection.run("UPDATE playlist SET name = ? WHERE owner = ? AND name = ?", newName, owner, name)
            try connection.run(
                "UPDATE OR REPLACE sticker SET subject = ? WHERE type = 'playlist' AND subject = ? AND user = ?",
                newName, name, owner)
        }
    }

    /// What is nil stays as it is.
    public func describe(_ id: PlaylistID, comment: Text?, isPublic: Bool?) throws {
        try database.writeBlocking {
            try $0.run(
                "UPDATE playlist SET comment = coalesce(?, comment), is_public = coalesce(?, is_public) WHERE id = ?",
                comment, isPublic, id)
        }
    }

    public func remove(named name: Text, owner: UserID, withStickers: Bool) throws {
        try database.writeBlocking { connection in
            let id = try connection.integer("SELECT id FROM playlist WHERE owner = ? AND name = ?", owner, name)
            try connection.raise(.playlist, to: id ?? 0)
            try connection.run("DELETE FROM playlist_entry WHERE playlist = ?", id)
            try connection.run("DELETE FROM playlist WHERE id = ?", id)
            guard withStickers else { return }
            try connection.run("DELETE FROM sticker WHERE type = 'playlist' AND subject = ? AND user = ?", name, owner)
        }
    }
}

extension Connection {
    func playlistRecord(named name: Text, owner: UserID) throws -> PlaylistRepository.Record? {
        try rows("SELECT * FROM playlist WHERE owner = ? AND name = ?", owner, name, map: playlistRecord).first
    }

    /// A file knows nothing of the update that is under way, so the song that has just left a path comes first.
    func songID(writtenAs uri: SongURI) throws -> SongID? {
        let id = try integer(
            """
            SELECT coalesce(
                (SELECT song FROM pending_move WHERE old_uri = ?1),
                (SELECT id FROM song WHERE uri = ?1 ORDER BY state <> 1, state, id DESC))
            """, uri)
        return try id.map(SongID.init) ?? songID(formerlyNamed: uri)
    }

    fileprivate func playlistRecord(_ id: PlaylistID) throws -> PlaylistRepository.Record? {
        try rows("SELECT * FROM playlist WHERE id = ?", id, map: playlistRecord).first
    }

    fileprivate func playlistRecord(from row: Row) throws -> PlaylistRepository.Record {
        var playlist = Playlist(
            id: PlaylistID(rawValue: row.integer(0)), owner: UserID(rawValue: row.integer(1)), name: row.text(2))
        playlist.comment = row.text(3)
        playlist.isPublic = row.flag(4)
        playlist.created = row.timestamp(5)
        playlist.modified = row.timestamp(6)
        playlist.version = row.integer(7)
        playlist.count = row.integer(9)
        guard (0...Int(UInt32.max)).contains(playlist.count) else { throw MalformedRecord() }
        return PlaylistRepository.Record(
            playlist: playlist,
            header: .init(name: playlist.name, modified: playlist.modified, fileStamp: row.optionalInteger(8)))
    }
}
