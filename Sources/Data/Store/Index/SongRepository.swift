import Matching
import Model
import Platform
import SongLists

public struct LibraryStatistics: Equatable, Sendable {
    public var artists = 0
    public var albums = 0
    public var songs = 0
    public var playTime = Duration.zero
    public var lastChange: Timestamp?
}

/// The library's index. Writes are isolated to this actor; queries run beside them, on pools of readers.
public actor SongRepository {
    let database: Database
    /// Look-ups, long look-ups, searches and costly searches each have readers, so that none waits for a slower kind.
    let searchers: ReaderPool
    private let costlySearchers: ReaderPool
    let readers: ReaderPool
    let listReaders: ReaderPool
    private let origin: Text
    let tables = SearchTables()
    nonisolated let corrector = Corrector()
    private let grandTally = Derived { try $0.grandTally() }
    private let totals = Derived { try $0.totals() }
    /// Since the text indexes were last merged.
    var albumsWritten = 0

    public nonisolated let paths: PathRepository
    /// Yields when SQLite has met damage, which only `reset` and a scan can mend.
    public nonisolated let damageReports: AsyncStream<Void>

    public nonisolated var unownedExecutor: UnownedSerialExecutor { database.unownedExecutor }

    /// `origin` names the settings with which files are read. When it changes, the next scan reads them all again.
    ///
    /// Each write waits until `userData` is synced, so that no power cut leaves the index ahead of it.
    public init(at path: FilePath, origin: Text, following userData: UserData? = nil) throws {
        self.origin = origin
        let connection = try Connection(path, isDisposable: true)
        do {
            try Self.prepare(connection, origin: origin)
        } catch  where error.showsDamage {
            Log.warning("The index is damaged and will be rebuilt: \(error)")
            try Self.reset(connection, origin: origin)
        }
        let (reports, reporter) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let onError: @Sendable (any Error) -> Void = { error in
            if error is MalformedRecord || (error as? StoreError)?.isCorruption == true { reporter.yield() }
        }
        damageReports = reports
        database = try Database(
            connection, label: "rondo.index", isDisposable: true,
            beforeWrite: { try userData?.database.synchronizeBlocking() }, onError: onError)
        searchers = ReaderPool(path: path, size: 6, onError: onError)
        costlySearchers = ReaderPool(path: path, size: 2, onError: onError)
        readers = ReaderPool(path: path, size: 2, onError: onError)
        listReaders = ReaderPool(path: path, size: 2, onError: onError)
        paths = PathRepository(database: database, readers: searchers)
    }

    /// For a stop: brings everything onto the disk, and leaves an empty log.
    public func flush() async { await database.flush() }

    /// Empties the index, however damaged it is.
    public func reset() async throws { try await database.read { [origin] in try Self.reset($0, origin: origin) } }

    private static func prepare(_ connection: Connection, origin: Text) throws {
        // The cache holds what one batch of a scan writes. `finishScan` releases it.
        try connection.runScript("PRAGMA page_size = 8192; PRAGMA cache_size = -12000")
        try connection.upgradeIndex(origin: origin)
        // Opens the FTS5 tables, which a scan that finds no change would not.
        try connection.run("SELECT count(*) FROM sqlite_schema AS item, pragma_table_info(item.name)")
    }

    private static func reset(_ connection: Connection, origin: Text) throws {
        try connection.erase()
        try prepare(connection, origin: origin)
    }

    nonisolated func searchers(for filter: Filter) -> ReaderPool {
        filter.cost > 32 ? costlySearchers : searchers
    }

    /// `wantsOnlyNames` is for a batch that takes nothing of a song but its name.
    public nonisolated func songs(matching query: SongQuery, wantsOnlyNames: Bool = false) -> Listing {
        Listing(readers: searchers(for: query.filter)) { [corrector, tables] connection in
            var query = query
            query.filter = try corrector.corrected(query.filter, on: connection)
            return try SearchCursor(query, wantsOnlyNames: wantsOnlyNames, in: tables, on: connection)
        }
    }

    /// The matches as entries for a queue.
    public nonisolated func queueEntries(matching query: SongQuery) async throws -> QueueEntries {
        guard let order = query.order, query.filter.catalogItems.isEmpty else {
            return try await songs(matching: query).allQueueEntries()
        }
        // The songs are taken as they are stored, pack by pack, and only their entries are put in order.
        return try await searchers(for: query.filter).read { [corrector, tables] connection in
            let planner = try SearchPlanner(corrector.corrected(query.filter, on: connection), on: connection)
            let rows = try planner.rows(in: query.window, by: order, tables)
            let positions = rows.indices.sorted { rows[$0] < rows[$1] }
            var reader = SongReader(connection)
            var builder = QueueEntries.Builder()
            for position in positions { try reader.addSong(withID: rows[position], to: &builder) }
            return builder.finish(placingAt: positions)
        }
    }

    /// `uri` may name a folder or a song.
    public nonisolated func entries(at uri: SongURI, isRecursive: Bool) -> Listing {
        Listing(readers: readers) { try FolderCursor(uri, isRecursive: isRecursive, on: $0) }
    }

    /// The songs of a recursive `entries`, for a queue.
    public nonisolated func queueEntries(at uri: SongURI) async throws -> QueueEntries {
        try await Listing(readers: readers) { connection in
            var cursor = try FolderCursor(uri, isRecursive: true, on: connection)
            cursor.listsOnlySongs = true
            return cursor
        }.allQueueEntries()
    }

    /// As a recursive `entries`, for a batch that takes nothing of a song but its name.
    public nonisolated func names(under uri: SongURI) -> Listing {
        Listing(readers: uri.isRoot ? searchers : readers) { [tables] in
            try FolderCursor(uri, isRecursive: true, namesIn: uri.isRoot ? tables : nil, on: $0)
        }
    }

    public nonisolated func song(_ uri: SongURI) async throws -> Song? { try await readers.read { try $0.song(uri) } }

    public nonisolated func songs(_ uris: [SongURI]) async throws -> [Song?] {
        try await lookUp(uris) { try $0.song($1) }
    }

    /// Nil also for a song whose path is that of a folder too, as with a cue sheet inside it.
    public nonisolated func songsThatAreNoFolders(_ uris: [SongURI]) async throws -> [Song?] {
        try await lookUp(uris) { reader, uri in try reader.isFolder(uri) ? nil : reader.song(uri) }
    }

    public nonisolated func contains(_ uris: [SongURI]) async throws -> [Bool] {
        try await lookUp(uris) { try $0.id(of: $1) != nil }
    }

    /// Nil for each that is not in the library now. `SongRegister.songs(withIDs:in:)` also follows aliases.
    public nonisolated func songs(withIDs ids: [SongID]) async throws -> [Song?] {
        try await lookUp(ids) { try $0.song($1) }
    }

    /// Whether each is on an album, which is so unless it is unknown or a cue sheet stands for it.
    public nonisolated func areListed(_ uris: [SongURI]) async throws -> [Bool] {
        try await lookUp(uris) { try $0.listedID(of: $1) != nil }
    }

    nonisolated func readers(forLookUps count: Int) -> ReaderPool { count > ReaderPool.fewKeys ? listReaders : readers }

    private nonisolated func lookUp<Key: Comparable & Sendable, Answer: Sendable>(
        _ keys: [Key], answer: @escaping @Sendable (inout SongReader, Key) throws -> Answer
    ) async throws -> [Answer] {
        try await readers(forLookUps: keys.count).lookUp(keys) { batch, connection in
            var reader = SongReader(connection)
            return try batch.map { try answer(&reader, $0) }
        }
    }

    /// For each path, the one song that differs from it only in letter case or in the spelling of accents.
    public nonisolated func songs(resembling uris: [SongURI]) async throws -> [Song?] {
        try await searchers.read { connection in
            var resolver = NameResolver(connection)
            return try uris.map { try resolver.song(resembling: $0) }
        }
    }

    /// Whether this names a song, or a folder with music in it.
    public nonisolated func holds(_ uri: SongURI) async throws -> Bool {
        try await readers.read { try $0.folder(uri)?.isListed == true || $0.songID(uri) != nil }
    }

    public nonisolated func count(under folder: SongURI) async throws -> Int {
        try await readers.read { connection in
            guard let key = try connection.folder(folder)?.key else { return 0 }
            return try connection.rows(
                "SELECT sum(songs) FROM album WHERE sort_key > ? AND sort_key < ?", key.bytes, key.start(of: .end)
            ) { $0.integer(0) }.first ?? 0
        }
    }

    /// `tags` runs from the outermost group to the innermost.
    public nonisolated func tally(_ filter: Filter, by tags: [Tag] = [], withPlayTime: Bool = true) async throws
        -> Tally
    {
        try await searchers(for: filter).read { [corrector, grandTally, tables] connection in
            if filter.isEverything, tags.isEmpty { return try grandTally.value(on: connection) }
            let planner = try SearchPlanner(corrector.corrected(filter, on: connection), on: connection)
            return try planner.tally(by: tags, withPlayTime: withPlayTime, in: tables)
        }
    }

    public nonisolated func statistics() async throws -> LibraryStatistics {
        try await readers.read { [totals] connection in
            var statistics = try totals.value(on: connection)
            statistics.lastChange = try connection.property("changed") { $0.timestamp(0) }
            return statistics
        }
    }
}

extension Connection {
    fileprivate func grandTally() throws -> Tally {
        var songs = 0
        var microseconds = 0
        var summary = Song.blank
        try forEachRow("SELECT songs, summary FROM album") { row in
            try row.withBytes(1) { try summary.load(packed: $0) }
            songs &+= row.integer(0)
            microseconds &+= Int(summary.microseconds ?? 0)
        }
        return Tally(songs: songs, microseconds: microseconds)
    }

    /// Every client asks for these, so their columns are not kept: that would cost memory at rest.
    fileprivate func totals() throws -> LibraryStatistics {
        let columns = try SongTable(order: AlbumOrder(on: self), on: self).columns(on: self)
        func named(_ tag: Tag) throws -> Int { try columns.text(.tag(tag)).values.count - 1 }
        let total = try grandTally().total
        return LibraryStatistics(
            artists: try named(.artist), albums: try named(.album), songs: total.songs, playTime: total.playTime)
    }
}

extension Filter {
    /// Roughly, in plain conditions. There is no telling how long a regular expression takes.
    fileprivate var cost: Int {
        switch self {
        case .text(let condition) where condition.comparison == .regex: 1000
        case .not(let inner): inner.cost
        case .all(let parts), .any(let parts): parts.reduce(0) { $0 + $1.cost }
        default: 1
        }
    }
}
