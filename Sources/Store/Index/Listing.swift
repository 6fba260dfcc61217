import Matching
import Model

/// A result that is fetched batch by batch, so that no statement stays open while a client reads slowly.
public struct Listing: Sendable {
    enum Step: Sendable {
        case entry(LibraryEntry)
        case album(AlbumID)
        case song(id: Int)
    }

    /// Where a listing stands. Songs are tested as they are fetched, so one that has changed meanwhile cannot slip in.
    struct Cursor: Sendable {
        private static let batchSize = 512
        /// A batch also ends after this many tests, which frees the reader for others.
        private static let maximumTests = 20_000

        private var steps: ArraySlice<Step>
        private var matcher: SongMatcher?
        private var lastFetch = ContinuousClock.now
        private var window: Range<Int>
        private var position = 0
        fileprivate var batch: [LibraryEntry] = []

        fileprivate var isAtEnd: Bool { steps.isEmpty || position >= window.upperBound }

        init(_ steps: [Step], matcher: SongMatcher? = nil, window: Range<Int> = .everything, on connection: Connection)
            throws
        {
            self.steps = steps[...]
            self.matcher = matcher
            self.window = window
            try fetch(on: connection)
        }

        fileprivate mutating func fetch(on connection: Connection) throws {
            matcher?.extendTime(by: lastFetch.duration(to: .now))
            defer { lastFetch = .now }
            var tests = 0
            while !isAtEnd, batch.count < Self.batchSize || steps.first?.isFetched == true, tests < Self.maximumTests {
                switch steps.removeFirst() {
                case .entry(let entry): batch.append(entry)
                case .song(let id): if let song = try connection.song(withID: id) { try offer(song) }
                case .album(let id):
                    try connection.forEachSong(in: id) { _, song in
                        tests += 1
                        try offer(song)
                    }
                }
            }
        }

        private mutating func offer(_ song: Song) throws {
            guard try matcher?.matches(song) ?? true else { return }
            if window.contains(position) { batch.append(.song(song)) }
            position += 1
        }
    }

    var cursor: Cursor
    let readers: ReaderPool

    /// Nil at the end.
    public mutating func nextBatch() async throws -> [LibraryEntry]? {
        while cursor.batch.isEmpty {
            if cursor.isAtEnd { return nil }
            cursor = try await readers.read { [cursor] connection in
                var cursor = cursor
                try cursor.fetch(on: connection)
                return cursor
            }
        }
        defer { cursor.batch = [] }
        return cursor.batch
    }

    public consuming func allSongs() async throws -> [Song] {
        var songs: [Song] = []
        while let batch = try await nextBatch() {
            for case .song(let song) in batch { songs.append(song) }
        }
        return songs
    }
}

extension Listing.Step {
    fileprivate var isFetched: Bool { if case .entry = self { true } else { false } }
}

extension Connection {
    func listing(of query: SongQuery) throws -> Listing.Cursor {
        let planner = try SearchPlanner(query.filter, on: self)
        let matcher = planner.matcher
        guard let order = query.order else {
            let albums = try planner.albumsByRank()
            return try Listing.Cursor(albums.map { .album($0) }, matcher: matcher, window: query.window, on: self)
        }
        var found: [(key: SongOrder.Key, item: Int)] = []
        for album in try planner.albumsInLibraryOrder() {
            try forEachSong(in: album) { id, song in
                if try matcher.matches(song) { found.append((order.key(of: song), id)) }
            }
        }
        return try Listing.Cursor(
            order.sorted(found)[window: query.window].map { .song(id: $0) }, matcher: matcher, on: self)
    }

    /// A recursive listing begins with the folder itself, unless that is the root.
    func listing(of uri: SongURI, isRecursive: Bool) throws -> Listing.Cursor {
        guard let folder = try folder(uri), folder.isListed else {
            if uri.isRoot { return try Listing.Cursor([], on: self) }
            guard let song = try song(uri)?.song else { throw NoSuchFolder() }
            return try Listing.Cursor([.entry(.song(song))], on: self)
        }
        let isOnlyFiles = !isRecursive
        var steps = try rows(
            """
            SELECT id, NULL, NULL, sort_key FROM album WHERE sort_key > ?1 AND sort_key < ?2
            UNION ALL SELECT 0, path, modified, sort_key FROM playlist_file WHERE sort_key > ?1 AND sort_key < ?2
            UNION ALL SELECT -1, path, modified, sort_key FROM folder
                WHERE NOT ?3 AND sort_key >= ?1 AND sort_key < ?2 AND +is_listed AND path <> ''
            ORDER BY sort_key
            """, folder.key.bytes, folder.key.start(of: isOnlyFiles ? .folders : .end), isOnlyFiles
        ) { row -> Listing.Step in
            switch row.integer(0) {
            case 0: .entry(.playlist(row.uri(1), modified: row.timestamp(2)))
            case -1: .entry(.folder(row.uri(1), modified: row.timestamp(2)))
            case let album: .album(album)
            }
        }
        if isOnlyFiles {
            try forEachRow(
                "SELECT path, modified FROM folder WHERE parent = ? AND is_listed ORDER BY sort_key", folder.id
            ) {
                steps.append(.entry(.folder($0.uri(0), modified: $0.timestamp(1))))
            }
        }
        return try Listing.Cursor(steps, on: self)
    }
}
