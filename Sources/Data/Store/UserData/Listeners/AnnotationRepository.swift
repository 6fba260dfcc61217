import Model

/// One user's stars and ratings, and what their plays add up to. Those of songs are stickers. Those of albums and artists
/// are kept by id, so that they outlive a new name.
public struct AnnotationRepository: Sendable {
    /// A change to a star or a rating.
    public enum Change: Sendable {
        case star(at: Timestamp)
        case unstar
        /// Zero takes the rating away.
        case rate(Int)
    }

    let database: Database
    let user: UserID

    /// Items without an annotation are left out.
    public func annotations(of items: [LibraryItem]) async throws -> [LibraryItem: Annotation] {
        var found: [LibraryItem: Annotation] = [:]
        // Edits wait while a batch is read.
        for batch in items.batches(of: 4096) {
            let ids = LibraryItemIDs(batch)
            let part = try await database.read { connection in
                var part: [LibraryItem: Annotation] = [:]
                for (id, annotation) in try connection.annotations(ofSongs: ids.songs, user: user) {
                    part[.song(id)] = annotation
                }
                for (id, annotation) in try annotations(of: ids.albums, isArtist: false, on: connection) {
                    part[.album(AlbumID(rawValue: id))] = annotation
                }
                for (id, annotation) in try annotations(of: ids.artists, isArtist: true, on: connection) {
                    part[.artist(ArtistID(rawValue: id))] = annotation
                }
                return part
            }
            found.merge(part) { first, _ in first }
        }
        return found
    }

    /// Whether a client has put a dislike on one of the filters that are spelled so.
    public func isAnyDisliked(filters: Set<Text>) async throws -> Bool {
        try await database.read { connection in
            try filters.contains {
                try connection.number(StickerName.like, of: .other(.init(type: "filter", name: $0)), user: user) == 0
            }
        }
    }

    /// The latest star comes first.
    public func starredAlbums() async throws -> [AlbumID] {
        try await ids(
            "SELECT id FROM catalog_annotation WHERE user = ? AND is_artist = 0 AND starred NOT NULL ORDER BY -starred, id"
        )
    }

    /// The best comes first.
    public func ratedAlbums() async throws -> [AlbumID] {
        try await ids(
            "SELECT id FROM catalog_annotation WHERE user = ? AND is_artist = 0 AND rating > 0 ORDER BY -rating, id")
    }

    public func starredArtists() async throws -> [ArtistID] {
        try await ids("SELECT id FROM catalog_annotation WHERE user = ? AND is_artist = 1 AND starred NOT NULL")
    }

    public func starredSongs() async throws -> [SongID] {
        try await songs(with: StickerName.like, in: Annotation.starLike...Annotation.starLike).keys.sorted()
    }

    /// The songs whose sticker of that name has one of these values, each with its value.
    public func songs(with sticker: Text, in values: ClosedRange<Int>) async throws -> [SongID: Int] {
        try await database.read { connection in
            var found: [SongID: Int] = [:]
            try connection.forEachRow(
                """
                SELECT subject, CAST(value AS INTEGER) FROM sticker INDEXED BY song_sticker_by_number
                WHERE type = 'song' AND user = ? AND name = ? AND CAST(value AS INTEGER) BETWEEN ? AND ?
                """, user, sticker, values.lowerBound, values.upperBound
            ) { found[SongID(rawValue: $0.integer(0))] = $0.integer(1) }
            return found
        }
    }

    public func hasPlays() async throws -> Bool {
        try await database.read { connection in
            try connection.integer(
                """
                SELECT 1 FROM sticker INDEXED BY song_sticker_by_number
                WHERE type = 'song' AND user = ? AND name = ? AND CAST(value AS INTEGER) > 0 LIMIT 1
                """, user, StickerName.playCount) != nil
        }
    }

    /// Those that have a star or a rating.
    public func albumsAndArtists() async throws -> [LibraryItem] {
        try await database.read { connection in
            try connection.rows(
                "SELECT is_artist, id FROM catalog_annotation WHERE user = ? AND (starred NOT NULL OR rating > 0)", user
            ) { $0.flag(0) ? .artist(ArtistID(rawValue: $0.integer(1))) : .album(AlbumID(rawValue: $0.integer(1))) }
        }
    }

    /// Changes all of the items, and the stickers of the filters that are spelled so, or none of them.
    public func apply(_ change: Change, to items: [LibraryItem], filters: [Text] = []) async throws {
        try await database.write { connection in
            for item in items {
                switch item {
                case .song(let id): try apply(change, to: .song(connection.survivor(of: id)), on: connection)
                case .album(let id): try apply(change, to: id.rawValue, isArtist: false, on: connection)
                case .artist(let id): try apply(change, to: id.rawValue, isArtist: true, on: connection)
                }
            }
            for filter in filters { try apply(change, to: .other(.init(type: "filter", name: filter)), on: connection) }
        }
    }

    private func annotations(of ids: [some Identifier], isArtist: Bool, on connection: Connection) throws -> [(
        Int, Annotation
    )] {
        if ids.isEmpty { return [] }
        return try connection.rows(
            """
            SELECT own.id, starred, rating FROM json_each(?) AS wanted
            CROSS JOIN catalog_annotation AS own ON (user, is_artist, own.id) = (?, ?, wanted.value)
            """, Text(jsonArray: ids), user, isArtist
        ) { row in
            var annotation = Annotation()
            annotation.starred = row.isNull(1) ? nil : row.timestamp(1)
            annotation.rating = row.integer(2)
            return (row.integer(0), annotation)
        }
    }

    private func ids<ID: Identifier>(_ sql: StaticString) async throws -> [ID] {
        try await database.read { try $0.rows(sql, user) { $0.integer(0) } }.map { ID(rawValue: $0) }
    }

    private func apply(_ change: Change, to key: StickerKey, on connection: Connection) throws {
        let like = try connection.number(StickerName.like, of: key, user: user)
        switch change {
        case .star(let time):
            if like == Annotation.starLike { return }
            try connection.set(StickerName.like, of: key, to: Annotation.starLike, user: user)
            try connection.set(StickerName.likedAt, of: key, to: Int(time), user: user)
        case .unstar:
            // The same sticker may hold a dislike.
            guard like == Annotation.starLike else { return }
            try connection.set(StickerName.like, of: key, to: nil, user: user)
            try connection.set(StickerName.likedAt, of: key, to: nil, user: user)
        case .rate(let rating):
            try connection.set(StickerName.rating, of: key, to: rating == 0 ? nil : rating, user: user)
        }
    }

    private func apply(_ change: Change, to id: Int, isArtist: Bool, on connection: Connection) throws {
        try connection.run("INSERT OR IGNORE INTO catalog_annotation VALUES (?, ?, ?, NULL, 0)", user, isArtist, id)
        func update(_ sql: StaticString, to value: Int?) throws { try connection.run(sql, value, user, isArtist, id) }
        switch change {
        case .star(let time):
            try update(
                "UPDATE catalog_annotation SET starred = coalesce(starred, ?) WHERE (user, is_artist, id) = (?, ?, ?)",
                to: Int(time))
        case .unstar:
            try update("UPDATE catalog_annotation SET starred = ? WHERE (user, is_artist, id) = (?, ?, ?)", to: nil)
        case .rate(let rating):
            try update("UPDATE catalog_annotation SET rating = ? WHERE (user, is_artist, id) = (?, ?, ?)", to: rating)
        }
    }
}

extension Connection {
    /// Songs without any of the stickers are left out.
    func annotations(ofSongs songs: [SongID], user: UserID) throws -> [SongID: Annotation] {
        if songs.isEmpty { return [:] }
        var stickers: [SongID: [Text: Int]] = [:]
        try forEachRow(
            """
            SELECT subject, name, CAST(sticker.value AS INTEGER) FROM json_each(?) AS wanted
            CROSS JOIN sticker ON (sticker.type, subject, user) = ('song', wanted.value, ?)
            """, Text(jsonArray: songs), user
        ) { stickers[SongID(rawValue: $0.integer(0)), default: [:]][$0.text(1)] = $0.integer(2) }
        return stickers.mapValues(Annotation.init(stickers:))
    }
}

extension UserData {
    public func annotations(of user: UserID) -> AnnotationRepository {
        AnnotationRepository(database: database, user: user)
    }
}
