import Cataloging
import Model

/// An album's row or an artist's, with the id that it has now.
struct IdentifiedRow: Equatable, Sendable {
    let row: Int
    let id: Int

    var isPlaceholderArtist: Bool { ArtistID(rawValue: id).isPlaceholder }
}

/// Neighbouring songs of an album that have the same artists.
struct SongRun: Sendable {
    let album: IdentifiedRow
    /// The album's come first.
    let artists: [IdentifiedRow]
    var songs: [SongID] = []

    var grouping: SongGrouping { SongGrouping(album: album.id, artists: artists.map(\.id)) }
}

extension Catalog {
    /// Gives each album and artist that has changed the id that most of its songs had, and notes for each song where it
    /// now belongs. A scan calls this at its end, once the songs have their own ids. It may be interrupted and repeated.
    public func settleIDs() async throws {
        // After a first scan, no song has had an album.
        if try await !groupings.isEmpty { try await electIDs() }
        while case let runs = try await unsettledRuns(after: 0), let end = runs.last?.album.row {
            try await groupings.store(runs.map { ($0.songs, $0.grouping) })
            try await songs.markSettled(through: end)
        }
    }

    private func electIDs() async throws {
        var albumVotes = IDVotes()
        var artistVotes = IDVotes()
        var last = 0
        while case let runs = try await unsettledRuns(after: last), let end = runs.last?.album.row {
            for (run, former) in zip(runs, try await groupings.groupings(of: runs.map(\.songs))) {
                albumVotes.songs[run.album.row, default: 0] += run.songs.count
                for artist in run.artists { artistVotes.songs[artist.row, default: 0] += run.songs.count }
                for (grouping, count) in former {
                    albumVotes.election.vote(for: grouping.album, candidate: run.album.row, count: count)
                    for (row, id) in Self.succession(of: run.artists, to: grouping.artists) {
                        artistVotes.election.vote(for: id, candidate: row, count: count)
                    }
                }
            }
            last = end
        }
        if last > 0 { try await songs.assignIDs(albums: albumVotes, artists: artistVotes) }
    }

    /// Which of a song's former artists each present one stands for. Those who were not there before take the places
    /// of those who are gone, in order.
    private static func succession(of present: [IdentifiedRow], to former: [Int]) -> [(row: Int, id: Int)] {
        let stayed = present.filter { former.contains($0.id) }
        let came = present.filter { !former.contains($0.id) }
        let went = former.filter { id in !stayed.contains { $0.id == id } }
        return (zip(stayed, stayed.map(\.id)).map { ($0, $1) } + zip(came, went))
            .filter { artist, id in !artist.isPlaceholderArtist && !ArtistID(rawValue: id).isPlaceholder }
            .map { ($0.row, $1) }
    }

    /// The songs of the next few hundred changed albums.
    private func unsettledRuns(after last: Int) async throws -> [SongRun] {
        try await songs.readers.read { connection in
            var reader = CatalogReader(connection)
            let albums = try connection.rows(
                """
                SELECT album, public_id FROM catalog_unsettled CROSS JOIN catalog_album ON id = album
                WHERE album > ? ORDER BY album LIMIT 256
                """, last
            ) { IdentifiedRow(row: $0.integer(0), id: $0.integer(1)) }
            return try albums.flatMap { try reader.runs(of: $0) }
        }
    }
}

extension CatalogReader {
    fileprivate mutating func runs(of album: IdentifiedRow) throws -> [SongRun] {
        let list = try connection.trackList(ofAlbum: album.row)
        var runs: [SongRun] = []
        for (index, entry) in list.entries.enumerated() {
            let isAsBefore = index > 0 && entry.credits.elementsEqual(list.entries[index - 1].credits, by: ==)
            if !isAsBefore {
                let rows = (list.albumArtists + entry.credits.map(\.artist)).distinct
                let artists = try rows.map { IdentifiedRow(row: $0, id: try artistName($0).id.rawValue) }
                runs.append(SongRun(album: album, artists: artists))
            }
            if let id = entry.id { runs[runs.count - 1].songs.append(id) }
        }
        return runs
    }
}

extension SongRepository {
    fileprivate func assignIDs(albums: IDVotes, artists: IDVotes) async throws {
        try await database.write { connection in
            try PublicIDs.albums.assign(albums, on: connection)
            try PublicIDs.artists.assign(artists, on: connection)
        }
    }

    fileprivate func markSettled(through album: Int) async throws {
        try await database.write { try $0.run("DELETE FROM catalog_unsettled WHERE album <= ?", album) }
    }
}
