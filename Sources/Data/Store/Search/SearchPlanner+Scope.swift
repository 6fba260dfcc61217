import Matching
import Model

/// The songs that a query has to look at.
enum SearchScope {
    /// The indexes have narrowed them down so far that their records are tested one by one.
    case few(Candidates)
    /// The columns have found exactly those that match.
    case many(SongSet, in: SongTable)
}

extension SearchPlanner {
    /// What is done with the matches, which decides how many albums are still few.
    enum Purpose {
        /// Their records have to be read anyway.
        case listing
        case counting
    }

    /// In any library, so many albums are read sooner than a column is made.
    private static let alwaysFewAlbums = 32

    func scope(for purpose: Purpose, in tables: SearchTables) throws -> SearchScope {
        // Columns cannot tell where words are, so for those the indexes are asked however much they find.
        let hasWords = !filter.wordQueries.isEmpty
        let share = purpose == .listing ? 8 : hasWords ? 16 : 64
        // Ids are not reused, but most albums keep theirs for good.
        let albumCount = try connection.integer("SELECT max(id) FROM album") ?? 0
        let few = max(Self.alwaysFewAlbums, albumCount / share)
        let candidates = try candidates(givingUpBeyond: hasWords ? .max : few)
        if let candidates, candidates.count <= few { return .few(candidates) }

        let table = try tables.songs.value(on: connection)
        let columns = table.columns(on: connection)
        let matches = try matcher.matches(among: candidates.map(table.songs) ?? columns.all, in: columns)
        var songs = matches.certain
        var reader = SongReader(connection)
        let doubtful = matches.doubtful
        for candidate in doubtful.isEmpty ? [] : table.candidates(holding: doubtful).albums {
            let positions = table.positions(of: candidate.album)
            let firstRow = SongRowID.all(in: candidate.album).lowerBound
            try reader.forEachSong(in: candidate, matching: matcher) { row, _ in
                guard row - firstRow < positions.count else { throw MalformedRecord() }
                songs.insert(positions.lowerBound + row - firstRow)
            }
        }
        return .many(songs, in: table)
    }

    /// In library order.
    func candidates(in scope: SearchScope, _ tables: SearchTables) throws -> [Candidate] {
        switch scope {
        case .few(let candidates): try tables.albumOrder.sorted(candidates, on: connection)
        case .many(let songs, let table): table.candidates(holding: songs).albums
        }
    }

    /// The rows of the matches that come at these places in that order.
    func rows(in window: Range<Int>, by order: SongOrder, _ tables: SearchTables) throws -> [Int] {
        let scope = try scope(for: .listing, in: tables)
        if case .many(let matches, let table) = scope, matches.isMuch(of: table) {
            return try table.columns(on: connection).sorted(by: order).positions(of: matches, in: window).map(table.row)
        }
        var reader = SongReader(connection)
        var keys: [SongOrder.Key] = []
        var rows: [Int] = []
        for candidate in try candidates(in: scope, tables) {
            try reader.forEachSong(in: candidate, matching: matcher) { row, song in
                keys.append(order.key(of: song))
                rows.append(row)
            }
        }
        return order.indicesInOrder(of: keys)[window: window].map { rows[$0] }
    }

    /// `tags` runs from the outermost group to the innermost.
    func tally(by tags: [Tag], withPlayTime: Bool, in tables: SearchTables) throws -> Tally {
        func tally(_ songs: SongSet, in columns: SongColumns) throws -> Tally {
            try columns.tally(songs, by: tags, withPlayTime: withPlayTime) { try matcher.checkTime() }
        }
        switch try scope(for: .counting, in: tables) {
        case .many(let songs, let table):
            return try tally(songs, in: table.columns(on: connection))
        case .few(let candidates):
            var reader = SongReader(connection)
            var found: [Song] = []
            for (album, places) in candidates {
                try reader.forEachSong(in: Candidate(album: album, places: places), matching: matcher) {
                    found.append($1)
                }
            }
            let columns = SongColumns(found)
            return try tally(columns.all, in: columns)
        }
    }
}

extension SongSet {
    /// Whether working through the whole table, whose result is kept, costs little more than reading these songs.
    func isMuch(of table: SongTable) -> Bool { 8 * count >= table.songCount }
}
