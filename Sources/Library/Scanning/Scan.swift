import CLinux
import Model
import Platform
import Store

/// What an update is to do.
struct UpdateRequest: Sendable {
    var scope: PathSet
    var rereadsEverything = false
    /// Whether the sources' paths are indexed again, rather than only what is imported.
    var indexesPaths = true
    var makesCopies = true
    /// Paths that are no longer imported, and go even if their source is offline.
    var dropped: [SongURI] = []
    /// Whether the index is emptied first, because it is damaged.
    var startsAfresh = false
    /// A routine look, of which clients and the log hear only if it finds something.
    var isSilent = false
}

/// One update of the index, source by source.
struct Scan {
    struct Outcome: Sendable {
        var change: LibraryChange
        var isVisible = false
        var moves: [HistoryRepository.Move] = []
        /// The files whose copies are missing or stale.
        var copies: [Copier.Item] = []
        var isComplete = false
    }

    /// Batches start small, so that the first songs show at once, and grow to where commits cost little.
    private static let batchSizes = 128...4096

    private let library: Library
    private let map: SourceMap
    private let request: UpdateRequest
    private let progress: JobProgress
    private let watcher: Watcher?
    private var outcome: Outcome
    private var isFirstScan: Bool

    @concurrent
    static func run(_ request: UpdateRequest, in library: Library, progress: JobProgress, watcher: Watcher?) async
        -> Outcome
    {
        var scan = Scan(
            library: library, map: library.music, request: request, progress: progress, watcher: watcher,
            outcome: Outcome(change: LibraryChange(scope: request.scope)), isFirstScan: false)
        do {
            try await scan.run()
            scan.outcome.isComplete = true
        } catch {
            if !Task.isCancelled { Log.warning("The update stopped, and the library keeps its songs: \(error)") }
        }
        await library.tagReader.releaseHelpers()
        rondo_trim_heap()
        return scan.outcome
    }

    private mutating func run() async throws {
        if request.startsAfresh { try await library.songs.reset() }
        isFirstScan = try await !library.songs.holds(.root)
        let isAnotherFolder = try await library.songs.indexedRoot() != map.root
        for uri in request.dropped where map.source(holding: uri) == nil || map.mode(of: uri) == .excluded {
            try await drop(uri)
        }
        for top in [.root] + map.sources.map({ SongURI($0.name) }) where isInScope(top) {
            let removedBefore = outcome.change.removed
            try await scan(top, acceptsEmpty: request.rereadsEverything || top.isRoot && isAnotherFolder)
            // The songs of the folder that was served before wait in the queue for its return.
            if top.isRoot, isAnotherFolder { outcome.change.removed = removedBefore }
        }
        try await findMoves()
    }

    private func isInScope(_ top: SongURI) -> Bool {
        top.isRoot ? request.scope.members.contains { map.source(holding: $0) == nil } : request.scope.overlaps(top)
    }

    private mutating func scan(_ top: SongURI, acceptsEmpty: Bool) async throws {
        var place: SourceTree.Place?
        do {
            place = try await library.onlinePlace(of: top, acceptsEmpty: acceptsEmpty)
        } catch {
            if !request.isSilent { Log.warning("\(error); its songs stay as they are") }
            watcher?.awaitReturn(of: top)
        }
        var known: [SongURI: FolderState] = [:]
        for uri in request.scope.outermost(under: top) where map.top(of: uri) == top {
            known.merge(try await library.songs.folderStates(under: uri)) { first, _ in first }
        }
        if let place, !top.isRoot, known[top]?.isMountPoint != true || place.isMountPoint || acceptsEmpty {
            if request.indexesPaths {
                try await PathWalker(from: place, in: map, scope: request.scope, watcher: watcher).run(
                    library.songs.paths, progress)
            }
            if request.makesCopies {
                outcome.copies += try await Copier.plan(from: place, in: map, scope: request.scope)
            }
        }
        guard top.isRoot || map.rules.paths.overlaps(top) || !known.isEmpty else { return }
        var request = request
        request.rereadsEverything = request.rereadsEverything && place != nil
        if acceptsEmpty { for uri in known.keys { known[uri]?.isMountPoint = false } }
        let walker = FolderWalker(top: top, place: place, map: map, request: request, known: known, watcher: watcher)
        try await index(walker, of: top, rereadsEverything: request.rereadsEverything)
        try await remove(folders: await walker.vanished)
    }

    /// Walking, reading tags and writing each work on a batch of their own at the same time.
    private mutating func index(_ walker: FolderWalker, of top: SongURI, rereadsEverything: Bool) async throws {
        let (reader, songs) = (
            FolderReader(library: library, rereadsEverything: rereadsEverything, isFirstScan: isFirstScan),
            library.songs
        )
        var report = ScanReport(
            of: map.path(of: request.scope.enclosing(under: top)),
            isSilent: request.isSilent)
        defer { report.finish() }
        progress.begin(.importing, in: top)
        var size = Self.batchSizes.lowerBound
        var listed = try await walker.nextBatch(fileCount: size)
        var read: [FolderContent] = []
        while !listed.folders.isEmpty || !read.isEmpty {
            size = min(2 * size, Self.batchSizes.upperBound)
            let (fileCount, finished) = (size, read)
            async let walking = walker.nextBatch(fileCount: fileCount)
            async let writing = finished.isEmpty ? false : songs.store(finished)
            let findings = try await reader.read(listed.folders)
            try await noteDepartures(findings.departed)
            report.advance(songs: findings.songsRead, fraction: listed.fractionDone)
            progress.advance(by: findings.songsRead, fraction: listed.fractionDone)
            if try await writing { outcome.isVisible = true }
            (listed, read) = (try await walking, findings.contents)
        }
    }

    private mutating func drop(_ uri: SongURI) async throws {
        try await remove(folders: Array(library.songs.folderStates(under: uri).keys))
        if map.source(holding: uri) == nil {
            try await library.songs.paths.store([.init(of: .root, considering: [uri.name])])
        }
        guard let parent = try await library.songs.contents(of: [uri.parent])[0] else { return }
        let listing = FolderListing(
            uri: parent.uri, modified: parent.modified, isMountPoint: parent.isMountPoint, considered: [uri.name])
        let findings = try await FolderReader(library: library, rereadsEverything: false).read([listing])
        try await noteDepartures(findings.departed)
        if try await library.songs.store(findings.contents) { outcome.isVisible = true }
    }

    private mutating func remove(folders: [SongURI]) async throws {
        for batch in folders.batches(of: 512) {
            try await noteDepartures(library.songs.contents(of: batch).flatMap { $0?.files ?? [] })
            if try await library.songs.store([], removing: batch) { outcome.isVisible = true }
        }
    }

    /// The history hears of it before the index forgets, so that a crash in between loses nothing.
    private mutating func noteDepartures(_ files: [FolderContent.File]) async throws {
        if files.isEmpty { return }
        try await library.history.noteDepartures(files.map { .init($0.song.fields, stamp: $0.stamp) })
        outcome.change.removed.formUnion(files.map(\.song.uri))
    }

    /// Gives the songs that have moved their old `Added` dates.
    private mutating func findMoves() async throws {
        let moves = try await library.history.moves()
        // After an update that was cut short, a song can be on record as gone and still be in the index.
        let stillThere = try await library.songs.contains(moves.map(\.from))
        outcome.moves = zip(moves, stillThere).filter { !$1 }.map(\.0)
        let dates = Dictionary(outcome.moves.map { ($0.to, $0.added) }) { first, _ in first }
        for folders in Array(Set(dates.keys.map(\.parent))).batches(of: 512) {
            var contents = try await library.songs.contents(of: folders).compactMap(\.self)
            for folder in contents.indices {
                for (index, file) in contents[folder].files.enumerated() {
                    if let date = dates[file.song.uri] {
                        contents[folder].files[index].song = file.song.changing { $0.added = date }
                    }
                }
            }
            if try await library.songs.store(contents) { outcome.isVisible = true }
        }
        for move in outcome.moves { outcome.change.moves[move.from] = move.to }
    }
}
