import Matching
import Model
import SongLists

/// Gives all songs of the index positions in library order, and keeps the columns that go by those.
struct SongTable: Sendable {
    private let order: AlbumOrder
    private var sizes = RunningTotals()
    private let store = ColumnStore()

    init(order: AlbumOrder, on connection: Connection) throws {
        self.order = order
        var counts = [Int](repeating: 0, count: order.albums.count)
        try connection.forEachRow("SELECT id, songs FROM album") { row in
            guard let index = order.position(of: row.integer(0)) else { throw MalformedRecord() }
            counts[index] = row.integer(1)
        }
        for count in counts {
            guard (1...1 << SongRowID.placeBits).contains(count), sizes.total + count < Int32.max else {
                throw MalformedRecord()
            }
            sizes.append(count)
        }
    }

    var songCount: Int { sizes.total }

    /// They can be used as long as the connection's transaction lasts.
    func columns(on connection: Connection) -> SongColumns {
        SongColumns(Source(table: self, connection: connection), keptIn: store)
    }

    func row(at position: Int) -> Int {
        let index = sizes.index(holding: position)
        return SongRowID.all(in: order.albums[index]).lowerBound + position - sizes.start(of: index)
    }

    /// Empty for an unknown album.
    func positions(of album: AlbumRowID) -> Range<Int> { order.position(of: album).map(positions(ofIndex:)) ?? 0..<0 }

    func songs(among candidates: Candidates) -> SongSet {
        var songs = SongSet(capacity: songCount)
        for (album, places) in candidates {
            for (place, position) in positions(of: album).enumerated() where places.has(place) {
                songs.insert(position)
            }
        }
        return songs
    }

    /// The albums that hold those of `songs` which come at these places among them, in library order. So many of the
    /// songs lie in the albums before those.
    func candidates(holding songs: SongSet, in window: Range<Int> = .everything) -> (albums: [Candidate], skipped: Int)
    {
        var albums: [Candidate] = []
        var skipped = 0
        var passed = 0
        for index in order.albums.indices {
            if passed >= window.upperBound { break }
            let range = positions(ofIndex: index)
            let count = songs.count(in: range)
            if count == 0 { continue }
            passed += count
            guard passed > window.lowerBound else {
                skipped = passed
                continue
            }
            var candidate = Candidate(album: order.albums[index])
            if count < range.count {
                candidate.places = []
                songs.forEach(in: range) { candidate.places.insert(Places($0 - range.lowerBound)) }
            }
            candidate.isExact = count == range.count || range.count <= Places.distinctCount
            albums.append(candidate)
        }
        return (albums, skipped)
    }

    private func positions(ofIndex index: Int) -> Range<Int> { sizes.start(of: index)..<sizes.start(of: index + 1) }

    private struct Source: SongSource {
        let table: SongTable
        let connection: Connection

        var songCount: Int { table.songCount }

        /// Where an album's songs agree in the tags, its summary speaks for them.
        func forEachRun(agreeingIn tags: TagSet?, _ body: (Song, Int) throws -> Void) throws {
            var reader = SongReader(connection)
            var summary = Song.blank
            var index = 0
            try connection.forEachRow("SELECT id, varying, summary FROM album ORDER BY sort_key") { row in
                guard index < table.order.albums.count else { throw MalformedRecord() }
                let count = table.positions(ofIndex: index).count
                index += 1
                if tags?.isDisjoint(with: row.tags(1)) == true {
                    try row.withBytes(2) { try summary.load(packed: $0) }
                    return try body(summary, count)
                }
                var seen = 0
                try reader.forEachSong(in: Candidate(album: row.integer(0)), matching: nil) { _, song in
                    seen += 1
                    try body(song, 1)
                }
                guard seen == count else { throw MalformedRecord() }
            }
            guard index == table.order.albums.count else { throw MalformedRecord() }
        }
    }
}

/// What searches work out from the whole index, and share.
struct SearchTables: Sendable {
    let albumOrder = Derived { try AlbumOrder(on: $0) }
    let songs: Expiring<SongTable>

    init() { songs = Expiring { [albumOrder] in try SongTable(order: albumOrder.value(on: $0), on: $0) } }
}
