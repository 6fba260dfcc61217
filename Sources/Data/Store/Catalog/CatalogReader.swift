import Cataloging
import Model

/// Turns the catalog's rows into values within one transaction. It keeps what it has read, which the next row often needs.
struct CatalogReader {
    /// An album is told from this many others of its title and artist.
    private static let mostNamesakes = 16

    let connection: Connection
    private var songs: SongReader
    private var artistNames: [Int: ArtistName] = [:]
    private var contents: [Int: (album: Album, list: TrackList)] = [:]

    init(_ connection: Connection) {
        self.connection = connection
        songs = SongReader(connection)
    }

    mutating func album(_ row: Int) throws -> Album {
        let found = try connection.rows(
            """
            SELECT public_id, artists, details, EXISTS (
                SELECT * FROM catalog_album WHERE title_key = own.title_key AND artist = own.artist AND id <> own.id)
            FROM catalog_album AS own WHERE id = ?
            """, row
        ) { (id: $0.integer(0), artists: $0.bytes(1), details: $0.bytes(2), hasNamesakes: $0.flag(3)) }
        guard let stored = found.first else { throw MalformedRecord() }
        let details = try Album.Details(packed: stored.details)
        return Album(
            id: AlbumID(rawValue: stored.id), artists: try [Int](packed: stored.artists).map { try artistName($0) },
            details: details, edition: stored.hasNamesakes ? details.edition(among: try namesakes(of: row)) : nil)
    }

    mutating func artistName(_ row: Int) throws -> ArtistName {
        if let known = artistNames[row] { return known }
        let found = try connection.rows("SELECT public_id, name FROM catalog_artist WHERE id = ?", row) {
            ArtistName(id: ArtistID(rawValue: $0.integer(0)), name: $0.text(1))
        }
        guard let name = found.first else { throw MalformedRecord() }
        artistNames[row] = name
        return name
    }

    func artist(_ row: Int) throws -> Artist {
        let found = try connection.rows(
            """
            SELECT public_id, name, sort_name, letter, musicbrainz_id, albums, appearances, composed, songs
            FROM catalog_artist WHERE id = ?
            """, row
        ) { row in
            var artist = Artist(id: ArtistID(rawValue: row.integer(0)), name: row.text(1))
            artist.sortName = row.text(2)
            artist.indexLetter = row.text(3)
            artist.musicBrainzID = row.text(4)
            artist.albumCount = row.integer(5)
            artist.appearanceCount = row.integer(6)
            artist.composedAlbumCount = row.integer(7)
            artist.songCount = row.integer(8)
            return artist
        }
        guard let artist = found.first else { throw MalformedRecord() }
        return artist
    }

    mutating func tracks(ofAlbum row: Int, window: Range<Int> = .everything) throws -> [AlbumTrack] {
        let (album, list) = try content(row)
        return try list.entries[window: window].map { try track($0, on: album) }
    }

    /// Nil for what is on no album: a name that is not in the library, or a file that a cue sheet stands for.
    mutating func track(_ uri: SongURI) throws -> AlbumTrack? {
        guard let song = try songs.listedID(of: uri) else { return nil }
        for row in try connection.albums(holding: SongRowID.album(of: song)) {
            let (album, list) = try content(row)
            if let entry = list.entries.first(where: { $0.row == song }) { return try track(entry, on: album) }
        }
        return nil
    }

    private mutating func content(_ row: Int) throws -> (album: Album, list: TrackList) {
        if let known = contents[row] { return known }
        let content = (try album(row), try connection.trackList(ofAlbum: row))
        contents[row] = content
        return content
    }

    private mutating func track(_ entry: TrackList.Entry, on album: Album) throws -> AlbumTrack {
        guard let song = try songs.song(withID: entry.row) else { throw MalformedRecord() }
        var track = AlbumTrack(song: song, album: album)
        track.disc = entry.disc
        track.number = entry.number
        for credit in entry.credits {
            let name = try artistName(credit.artist)
            switch credit.role {
            case .guest: track.guests.append(name)
            case .composer: track.composers.append(name)
            default: track.artists.append(name)
            }
        }
        if track.artists.isEmpty { track.artists = album.artists }
        return track
    }

    private func namesakes(of row: Int) throws -> [Album.Details] {
        try connection.rows(
            """
            SELECT other.details FROM catalog_album AS own CROSS JOIN catalog_album AS other USING (title_key, artist)
            WHERE own.id = ? AND other.id <> own.id LIMIT ?
            """, row, Self.mostNamesakes
        ) { try Album.Details(packed: $0.bytes(0)) }
    }
}

extension Connection {
    /// The rows of the albums in which an artist has a part, from the oldest.
    func credits(of artist: Int) throws -> [(album: Int, roles: ArtistRoles)] {
        try rows(
            """
            SELECT album, roles FROM catalog_credit AS credit CROSS JOIN catalog_album ON id = album
            WHERE credit.artist = ? ORDER BY date, title_key, id
            """, artist
        ) { ($0.integer(0), ArtistRoles(rawValue: $0.integer(1))) }
    }
}
