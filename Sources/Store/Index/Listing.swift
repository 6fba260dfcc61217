import Matching
import Model
import Synchronization

/// A result that is fetched batch by batch, so that no statement stays open while a client reads slowly.
public struct Listing: Sendable {
    enum Step: Sendable {
        case entry(LibraryEntry)
        case album(AlbumID)
        case song(id: Int)
    }

    /// Where a listing stands. Songs are tested as they are fetched, so one that has changed meanwhile cannot slip in.
    struct Cursor: Sendable {
        /// Each slow reader holds two batches, so a crowd of them gets small ones.
        fileprivate static var batchSize: Int { underWay.load(ordering: .relaxed) < 16 ? 1024 : 64 }
        /// A batch also ends after this many albums, which frees the reader for others.
        private static let maximumAlbums = 2000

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

        private mutating func fetch(on connection: Connection, count: Int = batchSize) throws {
            matcher?.extendTime(by: lastFetch.duration(to: .now))
            defer { lastFetch = .now }
            var albums = 0
            while !isAtEnd, batch.count < count || steps.first?.isFetched == true, albums < Self.maximumAlbums {
                switch steps.removeFirst() {
                case .entry(let entry): batch.append(entry)
                case .song(let id):
                    if let song = try connection.song(withID: id), try matcher?.matches(song) ?? true { offer(song) }
                case .album(let id):
                    albums += 1
                    try connection.forEachSong(in: id, matching: matcher) { offer($1) }
                }
            }
        }

        fileprivate consuming func fetching(_ count: Int, on connection: Connection) throws -> Cursor {
            try fetch(on: connection, count: count)
            return self
        }

        private mutating func offer(_ song: Song) {
            if window.contains(position) { batch.append(.song(song)) }
            position += 1
        }
    }

    private static let underWay = Atomic(0)

    var cursor: Cursor
    let readers: ReaderPool

    /// The next batch is fetched while `body` works on this one.
    public consuming func forEachBatch(_ body: ([LibraryEntry]) async throws -> Void) async throws {
        Self.underWay.add(1, ordering: .relaxed)
        defer { Self.underWay.subtract(1, ordering: .relaxed) }
        while !cursor.isAtEnd {
            let (batch, rest, readers) = (exchange(&cursor.batch, with: []), cursor, readers)
            async let next = readers.read { try rest.fetching(Cursor.batchSize, on: $0) }
            try await body(batch)
            cursor = try await next
        }
        try await body(cursor.batch)
    }

    public consuming func allSongs() async throws -> [Song] {
        var songs: [Song] = []
        while true {
            for case .song(let song) in exchange(&cursor.batch, with: []) { songs.append(song) }
            if cursor.isAtEnd { return songs }
            cursor = try await readers.read { [cursor] in try cursor.fetching(.max, on: $0) }
        }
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
            try forEachSong(in: album, matching: matcher) { found.append((order.key(of: $1), $0)) }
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
