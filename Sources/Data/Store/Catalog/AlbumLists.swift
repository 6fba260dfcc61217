import Cataloging
import Model

/// Chooses and orders the rows of albums. Each order of all albums is kept until the songs change.
struct AlbumLists: Sendable {
    static let titleOrder: StaticString = "SELECT id FROM catalog_album ORDER BY title_key, artist, date"

    private let byFolder = Derived { connection in
        let rows = try connection.integers(
            "SELECT catalog_part.album FROM album CROSS JOIN catalog_part ON part = id ORDER BY sort_key")
        return RowList(rows.distinct)
    }
    private let byTitle = RowList.kept(titleOrder)
    private let byArtist = RowList.kept(
        """
        SELECT album.id FROM catalog_artist CROSS JOIN catalog_album AS album ON artist = catalog_artist.id
        ORDER BY sort_key, catalog_artist.id, date, album.id
        """)
    private let byDate = RowList.kept("SELECT id FROM catalog_album ORDER BY date")
    private let byAdded = RowList.kept("SELECT id FROM catalog_album ORDER BY added, modified")
    private let untitled = RowList.kept("SELECT id FROM catalog_album WHERE NOT is_titled")
    private let tables: SearchTables

    init(tables: SearchTables) { self.tables = tables }

    func rows(for query: AlbumQuery, on connection: Connection) throws -> RowList {
        let selected = try selected(query.selection, on: connection)
        var rows: RowList
        if let selected, query.order == nil, query.selection.hasOwnOrder {
            rows = selected
        } else {
            let all = try list(in: query.order).value(on: connection)
            rows = selected.map(all.keeping) ?? all
        }
        if !query.includesUntitled { rows = rows.removing(try untitled.value(on: connection)) }
        if case .random(let seed) = query.order {
            rows.shuffle(upTo: query.isDescending ? .max : query.window.upperBound, seed: seed)
        }
        return rows
    }

    private func list(in order: AlbumQuery.Order?) -> Derived<RowList> {
        switch order {
        case nil: byFolder
        case .title, .random: byTitle
        case .artist: byArtist
        case .date: byDate
        case .added: byAdded
        }
    }

    /// Nil for all.
    private func selected(_ selection: AlbumQuery.Selection, on connection: Connection) throws -> RowList? {
        func credited(_ id: ArtistID, where isWanted: (ArtistRoles) -> Bool) throws -> RowList {
            let credits = try PublicIDs.artists.row(of: id.rawValue, on: connection).map(connection.credits) ?? []
            return RowList(credits.filter { isWanted($0.roles) }.map(\.album))
        }
        switch selection {
        case .all:
            return nil
        case .ids(let ids):
            return RowList(try ids.compactMap { try PublicIDs.albums.row(of: $0.rawValue, on: connection) })
        case .genre(let name):
            return RowList(try connection.integers("SELECT album FROM catalog_genre WHERE key = ?", Names.key(name)))
        case .years(let years):
            let known = years.clamped(to: 0...10000)
            return RowList(
                try connection.integers(
                    "SELECT id FROM catalog_album WHERE date BETWEEN ? AND ?", max(1, known.lowerBound * 10000),
                    known.upperBound * 10000 + 9999))
        case .artist(let id, let roles):
            return try credited(id) { !$0.isDisjoint(with: roles) }
        case .appearances(let id):
            return try credited(id, where: \.isAppearance)
        case .compositions(let id):
            return try credited(id) { $0 == .composer }
        case .songs(let filter):
            return filter.isEverything ? nil : try holdingSongs(filter, on: connection)
        }
    }

    private func holdingSongs(_ filter: Filter, on connection: Connection) throws -> RowList {
        let planner = try SearchPlanner(filter, on: connection)
        var reader = SongReader(connection)
        var seen: Set<Int> = []
        var found: [Int] = []
        let ranking = try planner.ranking(in: tables)
        for (rank, candidate) in ranking.albums.enumerated() {
            let albums = try connection.albums(holding: candidate.album)
            var matches: Set<Int> = []
            if rank >= ranking.sureCount || albums.count > 1 {
                try reader.forEachSong(in: candidate, matching: planner.matcher) { row, _ in matches.insert(row) }
                if matches.isEmpty { continue }
            }
            for album in albums where !seen.contains(album) {
                let hasMatch =
                    try albums.count == 1
                    || connection.trackList(ofAlbum: album).entries.contains { matches.contains($0.row) }
                guard hasMatch else { continue }
                seen.insert(album)
                found.append(album)
            }
        }
        return RowList(found)
    }
}

extension AlbumQuery.Selection {
    fileprivate var hasOwnOrder: Bool {
        switch self {
        case .ids, .songs: true
        case .all, .genre, .years, .artist, .appearances, .compositions: false
        }
    }
}
