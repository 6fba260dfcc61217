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
    private var names: SongNames?

    /// With `wantsOnlyNames`, the batches may get only the names of songs.
    init(_ query: SongQuery, wantsOnlyNames: Bool = false, in tables: SearchTables, on connection: Connection) throws {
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
        if let order = query.order {
            songs = try Self.bookmarks(of: planner.rows(in: query.window, by: order, tables), on: connection)[...]
            reservation = try MemoryReservation(bytes: songs.count * MemoryLayout<Bookmark>.stride)
        } else if planner.words != nil {
            let ranking = try planner.ranking(in: tables, count: query.window.upperBound)
            let first = try Self.bookmarks(of: ranking.namedSongs, on: connection)
            named = Set(first.map(\.hash))
            songs = first[window: query.window]
            albums = ranking.albums[...]
            window = max(0, query.window.lowerBound - first.count)..<max(0, query.window.upperBound - first.count)
        } else {
            window = query.window
            let scope = try planner.scope(for: .listing, in: tables)
            guard case .many(let matches, let table) = scope else {
                albums = try planner.candidates(in: scope, tables)[...]
                return
            }
            let wanted = table.candidates(holding: matches, in: window)
            albums = wanted.albums[...]
            position = wanted.skipped
            if wantsOnlyNames, window.count >= matches.count, matches.isMuch(of: table) {
                names = try SongNames(in: tables, on: connection)
            }
        }
    }

    /// The songs are read in the order of their rows, so that each pack is unpacked once.
    private static func bookmarks(of rows: [Int], on connection: Connection) throws -> [Bookmark] {
        var reader = SongReader(connection)
        var marks = [Bookmark?](repeating: nil, count: rows.count)
        for index in rows.indices.sorted(by: { rows[$0] < rows[$1] }) {
            marks[index] = try reader.song(withID: rows[index]).map { Bookmark($0, id: rows[index]) }
        }
        return marks.compactMap(\.self)
    }

    var isAtEnd: Bool { songs.isEmpty && (albums.isEmpty || position >= window.upperBound) }

    mutating func fill(_ batch: inout some Batch, toSize size: Int, on connection: Connection) throws {
        matcher.extendTime(by: lastFetch.duration(to: .now))
        defer { lastFetch = .now }
        // A song's place in its album holds only until that is written again.
        let matcher = matcher
        let arePlacesValid = try connection.generation == generation
        let nameReader = try names?.reader(on: connection)
        var reader = SongReader(connection)
        for _ in 0..<Self.maximumAlbums {
            if isAtEnd || batch.size >= size { return }
            if let mark = songs.popFirst() {
                var song = try reader.song(withID: mark.id)
                if !arePlacesValid, song.map({ Bookmark($0, id: mark.id).hash }) != mark.hash {
                    song = try mark.find(with: &reader)
                }
                if let song, try matcher.matches(song) { batch.add(.song(song)) }
            } else if let next = albums.popFirst() {
                let candidate = arePlacesValid ? next : Candidate(album: next.album)
                if let nameReader, candidate.isExact {
                    nameReader.forEachName(in: candidate) { name in
                        if window.contains(position) { batch.add(name: name) }
                        position += 1
                    }
                    continue
                }
                let test = candidate.isExact ? nil : matcher
                try reader.addSongs(in: next.album...next.album, at: candidate.places, matching: test, to: &batch) {
                    if !named.isEmpty, named.contains(Bookmark($1, id: $0).hash) { return false }
                    position += 1
                    return window.contains(position - 1)
                }
            }
        }
    }
}
