import Cataloging
import Model
import Platform

/// Brings the catalog in line with the songs that a transaction has written, by grouping anew all that is linked to them.
struct CatalogWriter {
    /// The songs of one folder that share an Album tag, in the index's order.
    typealias Part = (row: AlbumRowID, songs: [Song])

    private struct OldAlbum {
        let row: Int
        let publicID: Int
        let songs: [SongID]
    }

    private let connection: Connection
    private var artists: ArtistWriter

    init(_ connection: Connection) {
        self.connection = connection
        artists = ArtistWriter(connection)
    }

    /// A part that has changed is in both lists.
    static func update(removing removed: [Part], adding added: [Part], on connection: Connection) throws {
        var writer = CatalogWriter(connection)
        let (songs, linkedParts) = try writer.relink(removing: removed, adding: added)
        let oldRows = try Set((removed.map(\.row) + linkedParts).flatMap(connection.albums(holding:)))
        let old = try oldRows.sorted().map { try writer.removeAlbum($0) }
        try writer.add(AlbumGrouping.albums(of: songs), replacing: old)
        try writer.artists.finish()
    }

    /// Stores the links of the changed parts. Returns the added songs with all that are linked to a change, and the
    /// parts of the latter.
    private func relink(removing removed: [Part], adding added: [Part]) throws -> ([CatalogSong], [AlbumRowID]) {
        var pending: [Int] = []
        for part in removed {
            for link in Self.read(part).links {
                try connection.run("DELETE FROM catalog_link WHERE link = ? AND part = ?", link, part.row)
                pending.append(link)
            }
        }
        var songs: [CatalogSong] = []
        var newLinks: [(link: Int, part: AlbumRowID)] = []
        let readings = added.mapOnAllProcessors { part in
            let songs = Self.read(part)
            return (songs: songs, links: songs.links)
        }
        for (part, (own, links)) in zip(added, readings) {
            newLinks += links.map { ($0, part.row) }
            songs += own
        }
        pending += newLinks.map(\.link)

        var followed: Set<Int> = []
        var linked: Set<AlbumRowID> = []
        var reader = SongReader(connection)
        while let link = pending.popLast() {
            guard followed.insert(link).inserted else { continue }
            for row in try connection.integers("SELECT part FROM catalog_link WHERE link = ?", link)
            where linked.insert(row).inserted {
                var part: Part = (row, [])
                try reader.forEachSong(in: Candidate(album: row), matching: nil) { part.songs.append($1) }
                let own = Self.read(part)
                pending += own.links
                songs += own
            }
        }
        for (link, part) in newLinks { try connection.run("INSERT INTO catalog_link VALUES (?, ?)", link, part) }
        return (songs, Array(linked))
    }

    private static func read(_ part: Part) -> [CatalogSong] {
        CatalogSong.reading(part.songs, firstRow: SongRowID.all(in: part.row).lowerBound)
    }

    private mutating func removeAlbum(_ row: Int) throws -> OldAlbum {
        let list = try connection.trackList(ofAlbum: row)
        let found = try connection.rows("SELECT public_id, details FROM catalog_album WHERE id = ?", row) {
            (publicID: $0.integer(0), details: try Album.Details(packed: $0.bytes(1)))
        }
        guard let (publicID, details) = found.first else { throw MalformedRecord() }
        try connection.run("DELETE FROM catalog_album WHERE id = ?", row)
        try connection.run("DELETE FROM catalog_tracks WHERE album = ?", row)
        try connection.run("DELETE FROM catalog_unsettled WHERE album = ?", row)
        for part in list.parts {
            try connection.run("DELETE FROM catalog_part WHERE part = ? AND album = ?", part, row)
        }
        for genre in details.genres {
            try connection.run("DELETE FROM catalog_genre WHERE key = ? AND album = ?", Names.key(genre), row)
        }
        for artist in list.artists { try artists.removeCredit(of: artist, album: row) }
        return OldAlbum(row: row, publicID: publicID, songs: list.entries.compactMap(\.id))
    }

    /// Each takes over from the old album that had most of its songs, so that ids hold while a scan is under way.
    private mutating func add(_ drafts: [AlbumDraft], replacing old: [OldAlbum]) throws {
        var formerAlbums: [SongID: Int] = [:]
        for (index, album) in old.enumerated() {
            for song in album.songs { formerAlbums[song] = index }
        }
        var election = IDElection()
        for (index, draft) in drafts.enumerated() where !old.isEmpty {
            for member in draft.members {
                if let id = member.song.song.id, let former = formerAlbums[id] {
                    election.vote(for: former, candidate: index)
                }
            }
        }
        let heirs = election.winners()
        // Heirs come first, or a new album could take their rows and ids.
        for (index, former) in heirs { try add(drafts[index], replacing: old[former]) }
        for index in drafts.indices where heirs[index] == nil { try add(drafts[index], replacing: nil) }
    }

    private mutating func add(_ draft: AlbumDraft, replacing old: OldAlbum?) throws {
        let details = draft.details
        let artistRows = try draft.contributors.map { try artists.row(for: $0.name) }
        let ownRows = draft.albumArtists(among: artistRows)
        let keys = [Names.key(details.title)] + draft.albumArtists(among: draft.contributors.map(\.name.key))
        let words = keys.joined(by: "\n")
        let publicID =
            try old?.publicID ?? PublicIDs.albums.unused(for: words, or: details.firstSong.text, on: connection)
        try connection.run(
            "INSERT INTO catalog_album VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", old?.row, publicID,
            details.isTitled,
            details.songCount, ownRows[0], Self.sortingDate(of: details), details.added, details.modified, words,
            Names.sortKey(details.sortTitle), ownRows.packed, details.packed)
        let row = connection.lastInsertedID
        try connection.run(
            "INSERT INTO catalog_tracks VALUES (?, ?)", row, TrackList.packing(draft, artists: artistRows))
        try connection.run("INSERT INTO catalog_unsettled VALUES (?)", row)
        var previousPart: AlbumRowID?
        for member in draft.members {
            let part = SongRowID.album(of: member.song.row)
            if part != previousPart {
                try connection.run("INSERT OR IGNORE INTO catalog_part VALUES (?, ?)", part, row)
            }
            previousPart = part
        }
        for genre in draft.genres {
            try connection.run(
                "INSERT INTO catalog_genre VALUES (?, ?, ?, ?)", genre.key, row, genre.name, genre.songCount)
        }
        for (contributor, artist) in zip(draft.contributors, artistRows) {
            try artists.addCredit(contributor, of: artist, album: row)
        }
    }

    private static func sortingDate(of details: Album.Details) -> Int {
        guard let year = details.year else { return 0 }
        let digits = details.date.bytes.filter(\.isDigit).prefix(8)
        let date = (digits + repeatElement(0x30, count: 8 - digits.count)).reduce(0) { $0 * 10 + Int($1 - 0x30) }
        return date / 10000 == year ? date : year * 10000
    }
}
