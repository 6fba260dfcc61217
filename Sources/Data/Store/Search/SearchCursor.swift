import Matching
import Model
import Platform

/// Lists the songs of a query. They are tested as they are fetched, so one that has changed meanwhile cannot slip in.
struct SearchCursor: Cursor {
    /// A song that is listed apart from its album.
    private struct Bookmark {
        let id: Int
        /// Of its URI, to find it again if its album is rewritten.
        let hash: UInt64

        init(_ song: Song, id: Int) {
            var hash = StableHash()
            hash.add(span: song.packed.span.extracting(song.uriRange))
            self.id = id
            self.hash = hash.value
        }

        func find(with reader: inout SongReader) throws -> Song? {
            var found: Song?
            try reader.forEachSong(in: Candidate(album: SongRowID.album(of: id)), matching: nil) {
                if Bookmark($1, id: $0).hash == hash { found = $1 }
            }
            return found
        }
    }

    private var albums: ArraySlice<Candidate> = []
    private var songs: ArraySlice<Bookmark> = []
    /// The hashes of the songs that have come first, and so must not come again with their albums.
    private var named: Set<UInt64> = []
    private var reservation: MemoryReservation?
    private var matcher: SongMatcher
    private let generation: Int
    private var lastFetch = ContinuousClock.now
    private var window = Range<Int>.everything
    private var position = 0

    init(_ query: SongQuery, order albumOrder: Derived<AlbumOrder>, on connection: Connection) throws {
        let planner = try SearchPlanner(query.filter, on: connection)
        matcher = planner.matcher
        generation = try connection.generation
        var reader = SongReader(connection)
        if let rows = planner.members.order(for: query) {
            let found = try rows.compactMap { row in
                try reader.song(withID: row).flatMap { try planner.matcher.matches($0) ? Bookmark($0, id: row) : nil }
            }
            songs = found[window: query.window]
            return
        }
        guard let order = query.order else {
            let ranking = try planner.ranking(in: albumOrder, count: query.window.upperBound)
            let first = try ranking.namedSongs.compactMap { row in
                try reader.song(withID: row).map { Bookmark($0, id: row) }
            }
            named = Set(first.map(\.hash))
            songs = first[window: query.window]
            albums = ranking.albums[...]
            window = max(0, query.window.lowerBound - first.count)..<max(0, query.window.upperBound - first.count)
            return
        }
        var keys = [SongOrder.Key]()
        var found = [Bookmark]()
        for candidate in try planner.candidates(in: albumOrder) {
            try reader.forEachSong(in: candidate, matching: matcher) {
                keys.append(order.key(of: $1))
                found.append(Bookmark($1, id: $0))
            }
        }
        songs = order.indicesInOrder(of: keys)[window: query.window].map { found[$0] }[...]
        reservation = try MemoryReservation(bytes: songs.count * MemoryLayout<Bookmark>.stride)
    }

    /// Lists these songs.
    init(rows: ArraySlice<Int>, on connection: Connection) throws {
        matcher = try SongMatcher(.everything)
        generation = try connection.generation
        var reader = SongReader(connection)
        songs = try rows.compactMap { row in try reader.song(withID: row).map { Bookmark($0, id: row) } }[...]
    }

    var isAtEnd: Bool { songs.isEmpty && (albums.isEmpty || position >= window.upperBound) }

    mutating func fill(_ batch: inout some Batch, toSize size: Int, on connection: Connection) throws {
        matcher.extendTime(by: lastFetch.duration(to: .now))
        defer { lastFetch = .now }
        // A song's place in its album holds only until that is written again.
        let matcher = matcher
        let arePlacesValid = try connection.generation == generation
        var reader = SongReader(connection)
        for _ in 0..<Self.maximumAlbums {
            if isAtEnd || batch.size >= size { return }
            if let mark = songs.popFirst() {
                var song = try reader.song(withID: mark.id)
                if !arePlacesValid, song.map({ Bookmark($0, id: mark.id).hash }) != mark.hash {
                    song = try mark.find(with: &reader)
                }
                if let song, try matcher.matches(song) { batch.add(.song(song)) }
            } else if let next = albums.popFirst(), try !skip(next.album, on: connection) {
                try reader.forEachSong(in: arePlacesValid ? next : Candidate(album: next.album), matching: matcher) {
                    if !named.isEmpty, named.contains(Bookmark($1, id: $0).hash) { return }
                    if window.contains(position) { batch.add(.song($1)) }
                    position += 1
                }
            }
        }
    }

    /// Passes an album that lies before the window, if its summary tells how many of its songs match.
    private mutating func skip(_ album: AlbumRowID, on connection: Connection) throws -> Bool {
        guard position < window.lowerBound, let tags = matcher.decidingTags, tags != .all else { return false }
        var count: Int?
        try connection.forEachRow("SELECT varying, songs, summary FROM album WHERE id = ?", album) { row in
            if tags.isDisjoint(with: row.tags(0)) { count = try matcher.matches(row.song(2)) ? row.integer(1) : 0 }
        }
        guard let count, (0...window.lowerBound - position).contains(count) else { return false }
        position += count
        return true
    }
}
