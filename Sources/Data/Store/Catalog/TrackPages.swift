import Cataloging
import Model
import SongLists

/// Pages through the songs of many albums without reading those that lie before the page.
struct TrackPages: Sendable {
    private var albums: [Int32] = []
    private var songCounts = RunningTotals()
    private let genreKey: Text?

    /// All songs, or those of one genre.
    init(genre: Text?, on connection: Connection) throws {
        genreKey = genre.map(Names.key)
        func add(_ row: Row) {
            albums.append(Int32(clamping: row.integer(0)))
            songCounts.append(row.integer(1))
        }
        if let genreKey {
            try connection.forEachRow("SELECT album, songs FROM catalog_genre WHERE key = ?", genreKey, body: add)
        } else {
            try connection.forEachRow("SELECT id, songs FROM catalog_album", body: add)
        }
    }

    var total: Int { songCounts.total }

    func page(_ window: Range<Int>, on connection: Connection) throws -> Page<AlbumTrack> {
        var reader = CatalogReader(connection)
        var tracks: [AlbumTrack] = []
        var index = songCounts.index(holding: window.lowerBound)
        while index < albums.count, tracks.count < window.count {
            let start = songCounts.start(of: index)
            let own = max(0, window.lowerBound - start)..<max(0, window.upperBound - start)
            if let genreKey {
                let all = try reader.tracks(ofAlbum: Int(albums[index]))
                tracks += all.filter { $0.song.genreKeys.contains(genreKey) }[window: own]
            } else {
                tracks += try reader.tracks(ofAlbum: Int(albums[index]), window: own)
            }
            index += 1
        }
        return Page(total: total, items: tracks)
    }
}
