import Cataloging
import Model

/// The library as albums, artists and genres. Every song is on exactly one album, and every album has an artist.
///
/// It changes together with the songs, and each call sees one state of both.
public struct Catalog: Sendable {
    let songs: SongRepository
    let groupings: GroupingRepository
    private let albumLists: AlbumLists
    let albumNames = NameList.kept("SELECT id, words, 0 FROM catalog_album")
    let artistLists = ArtistLists()
    private let allTracks = Derived { try TrackPages(genre: nil, on: $0) }
    private let letterIndexes = LetterIndexes()
    private let allYears = Derived { connection in
        try connection.rows("SELECT date / 10000, count(*) FROM catalog_album WHERE date >= 10000 GROUP BY 1") {
            (year: $0.integer(0), albums: $0.integer(1))
        }
    }
    private let allGenres = Derived { try $0.genres() }

    public init(songs: SongRepository, groupings: GroupingRepository) {
        self.songs = songs
        self.groupings = groupings
        albumLists = AlbumLists(tables: songs.tables)
    }

    public func albums(_ query: AlbumQuery) async throws -> Page<Album> {
        let readers =
            switch query.selection {
            case .songs(let filter): songs.searchers(for: filter)
            default: songs.searchers
            }
        return try await readers.read { [albumLists] connection in
            var query = query
            if case .songs(let filter) = query.selection {
                query.selection = .songs(try songs.corrector.corrected(filter, on: connection))
            }
            var reader = CatalogReader(connection)
            return try albumLists.rows(for: query, on: connection)
                .page(query.window, isReversed: query.isDescending) { try reader.album($0) }
        }
    }

    /// Nil if there is no such album.
    public func album(_ id: AlbumID) async throws -> AlbumContent? {
        try await songs.readers.read { connection in
            guard let row = try PublicIDs.albums.row(of: id.rawValue, on: connection) else { return nil }
            var reader = CatalogReader(connection)
            let tracks = try reader.tracks(ofAlbum: row)
            guard let album = tracks.first?.album else { throw MalformedRecord() }
            return AlbumContent(album: album, tracks: tracks, works: Work.all(among: tracks.map(\.song)))
        }
    }

    public func artists(_ query: ArtistQuery) async throws -> Page<Artist> {
        try await songs.searchers.read { [artistLists] connection in
            var query = query
            if case .named(let text) = query.selection {
                query.selection = .named(try songs.corrector.correction(of: [.words(text)], on: connection) ?? text)
            }
            return try artistLists.rows(for: query, on: connection).page(
                query.window, item: CatalogReader(connection).artist)
        }
    }

    /// Nil if there is no such artist.
    public func artist(_ id: ArtistID) async throws -> ArtistContent? {
        try await songs.searchers.read { connection in
            guard let row = try PublicIDs.artists.row(of: id.rawValue, on: connection) else { return nil }
            var reader = CatalogReader(connection)
            var content = ArtistContent(artist: try reader.artist(row))
            for credit in try connection.credits(of: row).reversed() {
                let album = try reader.album(credit.album)
                if credit.roles.contains(.albumArtist) {
                    content.albums.append(album)
                } else if credit.roles.isAppearance {
                    content.appearances.append(album)
                } else {
                    content.compositions.append(album)
                }
            }
            return content
        }
    }

    /// Each song with its album and artists. Nil for a name that is not in the library, and for a file that a cue sheet
    /// stands for.
    public func tracks(at uris: [SongURI]) async throws -> [AlbumTrack?] {
        try await songs.readers(forLookUps: uris.count).lookUp(uris) { batch, connection in
            var reader = CatalogReader(connection)
            return try batch.map { try reader.track($0) }
        }
    }

    /// All songs, or those of a genre, album by album. The order holds while the library does not change.
    public func tracks(inGenre genre: Text? = nil, window: Range<Int>) async throws -> Page<AlbumTrack> {
        try await songs.searchers.read { try pages(ofGenre: genre, on: $0).page(window, on: $0) }
    }

    /// None comes twice.
    public func randomTracks(_ count: Int, inGenre genre: Text?) async throws -> [AlbumTrack] {
        try await songs.searchers.read { connection in
            let pages = try pages(ofGenre: genre, on: connection)
            var positions: Set<Int> = []
            while positions.count < min(count, pages.total) { positions.insert(.random(in: 0..<pages.total)) }
            return try positions.sorted().flatMap { try pages.page($0..<$0 + 1, on: connection).items }.shuffled()
        }
    }

    private func pages(ofGenre genre: Text?, on connection: Connection) throws -> TrackPages {
        try genre == nil ? allTracks.value(on: connection) : TrackPages(genre: genre, on: connection)
    }

    /// In order of name.
    public func genres() async throws -> [Genre] {
        try await songs.searchers.read { [allGenres] in try allGenres.value(on: $0) }
    }

    /// From the earliest, each with the number of its albums.
    public func years() async throws -> [(year: Int, albums: Int)] {
        try await songs.searchers.read { [allYears] in try allYears.value(on: $0) }
    }

    public func letters(of list: LetterIndex.List) async throws -> LetterIndex {
        try await songs.searchers.read { try letterIndexes.index(of: list, tables: songs.tables, on: $0) }
    }

    /// The songs of each album and artist that the filter names, for testing songs outside the index, as in a queue.
    public func members(namedIn filter: Filter) async throws -> CatalogMembers {
        if filter.catalogItems.isEmpty { return [:] }
        return try await songs.searchers.read { try MemberRows(namedIn: filter, on: $0).uris }
    }
}

extension Connection {
    fileprivate func genres() throws -> [Genre] {
        // With max(), SQLite takes `name` from the row that has the maximum: the spelling of most albums.
        let genres = try rows(
            """
            SELECT name, sum(albums), sum(songs), max(albums)
            FROM (SELECT key, name, count(*) AS albums, sum(songs) AS songs FROM catalog_genre GROUP BY key, name)
            GROUP BY key
            """
        ) { Genre(name: $0.text(0), albumCount: $0.integer(1), songCount: $0.integer(2)) }
        return genres.map { (key: Names.sortKey($0.name), genre: $0) }
            .sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.genre)
    }
}
