import Matching
import Model

extension Catalog {
    /// The artists and albums that the text names, and the songs that `search any` finds, all after one correction.
    public func search(_ query: SearchQuery) async throws -> SearchResults {
        try await songs.searchers.read { [songs] connection in
            let correction = try songs.corrector.correction(of: [.words(query.text)], on: connection)
            let text = correction ?? query.text
            var results = SearchResults(correction: correction)
            var reader = CatalogReader(connection)
            if !query.artists.isEmpty {
                results.artists = try artistLists.rows(for: ArtistQuery(.named(text)), on: connection).page(
                    query.artists, item: reader.artist
                )
                .items
            }
            if !query.albums.isEmpty {
                results.albums = try albums(for: text, on: connection).page(query.albums) { try reader.album($0) }.items
            }
            if !query.songs.isEmpty {
                let cursor = try SearchCursor(
                    SongQuery(.words(text), window: query.songs), in: songs.tables, on: connection)
                results.tracks = try cursor.allSongs(on: connection).compactMap { try reader.track($0.uri) }
            }
            return results
        }
    }

    /// If no album has the words in its title and artists, those whose songs all have them, as with a composer or a year.
    private func albums(for text: Text, on connection: Connection) throws -> RowList {
        let named = try albumNames.value(on: connection).rows(named: text)
        guard named.count == 0, WordQuery(text)?.isShort == false else { return named }
        let ranking = try SearchPlanner(.words(text), on: connection).ranking(in: songs.tables)
        let parts = ranking.albums.map(\.album).filter(ranking.wholeAlbums.contains)
        return RowList(try parts.flatMap(connection.albums(holding:)).distinct)
    }
}
