import Cataloging
import Matching
import Model

/// The initials of the long lists, which are kept until the songs change.
struct LetterIndexes: Sendable {
    private let albumsByTitle = Derived { connection in
        var reader = CatalogReader(connection)
        let rows = try connection.integers(AlbumLists.titleOrder)
        return LetterIndex(try rows.map { Names.indexLetter(try reader.album($0).details.sortTitle) })
    }
    private let albumsByArtist = kept(
        """
        SELECT letter FROM catalog_artist CROSS JOIN catalog_album ON artist = catalog_artist.id
        ORDER BY sort_key, catalog_artist.id
        """)
    private let albumArtists = kept("SELECT letter FROM catalog_artist WHERE albums > 0 ORDER BY sort_key")
    private let composers = kept("SELECT letter FROM catalog_artist WHERE composed > 0 ORDER BY sort_key")

    func index(of list: LetterIndex.List, tables: SearchTables, on connection: Connection) throws -> LetterIndex {
        switch list {
        case .albumsByTitle: try albumsByTitle.value(on: connection)
        case .albumsByArtist: try albumsByArtist.value(on: connection)
        case .albumArtists: try albumArtists.value(on: connection)
        case .composers: try composers.value(on: connection)
        case .songs(let tag):
            try tables.songs.value(on: connection).columns(on: connection)
                .sorted(by: SongOrder(.tag(tag), isFolded: true)).letters
        }
    }

    private static func kept(_ sql: StaticString) -> Derived<LetterIndex> {
        Derived { LetterIndex(try $0.rows(sql) { $0.text(0) }) }
    }
}
