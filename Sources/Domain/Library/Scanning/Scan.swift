import Model
import Platform
import Store

/// One update of the index, source by source.
struct Scan {
    struct Outcome: Sendable {
        var change: LibraryChange
        var isVisible = false
        /// The files whose copies are missing or stale.
        var copies: [Copier.Item] = []
        var isComplete = false
    }

    /// Batches start small, so that the first songs show at once, and grow to where commits cost little.
    private static let batchSizes = 128...4096

    private let library: Library
    private let index: IndexUpdate
    private var map: SourceMap
    private var request: UpdateRequest
    private let progress: JobProgress
    private let watcher: Watcher?
    private var outcome: Outcome
    private var hasReadFolders = false
    /// The songs that have been taken out of the index.
    private var departed: [SongURI] = []
    /// The cue tracks among them, by the files that hold their sound.
    private var departedTracks: [SongURI: [SongURI]] = [:]
    /// What could not be looked at. Songs there are not missing, even if the index lacks them.
    private var unreadable = PathSet([])
    /// The old names of copies that have moved to another source.
    private var vacatedElsewhere = PathSet([])

    private init(_ request: UpdateRequest, in library: Library, progress: JobProgress, watcher: Watcher?) {
        self.library = library
        self.request = request
        self.progress = progress
        self.watcher = watcher
        index = IndexUpdate(library: library, start: .now)
        map = library.music
        outcome = Outcome(change: LibraryChange(scope: request.scope))
    }

    @concurrent
    static func run(_ request: UpdateRequest, in library: Library, progress: JobProgress, watcher: Watcher?) async
        -> Outcome
    {
        var scan = Scan(request, in: library, progress: progress, watcher: watcher)
        do {
            try await scan.run()
            scan.outcome.isComplete = true
        } catch {
            if !Task.isCancelled { Log.warning("The update stopped, and the library keeps its songs: \(error)") }
        }
        await library.tagReader.releaseHelpers()
        return scan.outcome
    }

    private mutating func run() async throws {
        if request.startsAfresh { try await library.songs.reset() }
        if try await index.identifyOldSongs() { outcome.isVisible = true }
        for folder in try await index.markInterruptedReplacements() { request.scope.insert(folder) }
        for uri in request.dropped where map.source(holding: uri) == nil || map.mode(of: uri) == .excluded {
            try await drop(uri)
        }
        if request.scope.members.contains(where: { map.source(holding: $0) == nil }) { try await scanMusicFolder() }
        let sources = map.sources.map { SongURI($0.name) }
        for top in sources where request.scope.overlaps(top) { try await scanSource(top) }
        for top in sources where vacatedElsewhere.overlaps(top) {
            let place = await onlinePlace(of: top, acceptsEmpty: true)
            try await update(top, at: place, as: UpdateRequest(scope: vacatedElsewhere, isSilent: true))
        }
        if hasReadFolders || !request.isSilent { try await readLinkedCueFolders() }
        try await findMoves()
        try await library.catalog.settleIDs()
    }

    private mutating func scanMusicFolder() async throws {
        let oldRoot = try await library.songs.indexedRoot()
        var request = request
        if let oldRoot, oldRoot != map.root, request.scope.covers(.root), await !isRelated(to: oldRoot) {
            let sources = PathSet(map.sources.map { SongURI($0.name) })
            try await library.register.changeMusicFolder(from: oldRoot, to: map.root, sources: sources)
            request.rereadsEverything = true
        }
        let acceptsEmpty = request.rereadsEverything || oldRoot != map.root
        let place = await onlinePlace(of: .root, acceptsEmpty: acceptsEmpty)
        let earlier = departed.count
        try await update(.root, at: place, as: request, forgetsMountPoints: acceptsEmpty)
        guard oldRoot != nil, oldRoot != map.root else { return }
        // The songs of the folder that was served before wait in the queue for its return.
        try await library.register.noteMissing(Array(departed[earlier...]), mayBeOffline: true)
    }

    /// Whether the songs of the folder that was served before can be the same files as those of the present one.
    private func isRelated(to old: FilePath) async -> Bool {
        // A folder that no longer exists may have been renamed.
        guard let real = try? await runBlocking(on: old, atMost: Library.patience, { try old.resolved() })
        else { return true }
        let root = (try? await runBlocking { [map] in try map.root.resolved() }) ?? map.root
        return real.isInside(root) || root.isInside(real)
    }

    private mutating func scanSource(_ top: SongURI) async throws {
        let place = await onlinePlace(of: top, acceptsEmpty: request.rereadsEverything)
        if let place { try await prepare(source: place) }
        try await update(top, at: place, as: request, forgetsMountPoints: request.rereadsEverything)
    }

    /// Nil if the folder is offline.
    private func onlinePlace(of top: SongURI, acceptsEmpty: Bool) async -> SourceTree.Place? {
        do {
            return try await library.onlinePlace(of: top, acceptsEmpty: acceptsEmpty)
        } catch {
            if !request.isSilent { Log.warning("\(error); its songs stay as they are") }
            watcher?.awaitReturn(of: top)
            return nil
        }
    }

    /// Brings a source's paths, its imports and the names of its copies in line with its folders.
    private mutating func prepare(source place: SourceTree.Place) async throws {
        if request.indexesPaths {
            let difference = try await PathWalker(from: place, in: map, scope: request.scope, watcher: watcher).run(
                library.songs.paths, progress)
            let change = difference.removed.isEmpty ? [] : RenamedImports(difference).change(to: library.music.rules)
            if !change.isEmpty {
                try await library.sources.save(nil, rules: change)
                library.changeMap { $0.rules.apply(change) }
                map.rules.apply(change)
            }
        }
        guard request.makesCopies else { return }
        let plan = try await CopyPlan.make(from: place, in: map, scope: request.scope, library: library)
        outcome.copies += plan.items
        for uri in plan.vacated {
            if place.uri.covers(uri) { request.scope.insert(uri) } else { vacatedElsewhere.insert(uri) }
        }
    }

    /// Brings the index in line with the music folder or one source. `place` is nil if that is offline.
    private mutating func update(
        _ top: SongURI, at place: SourceTree.Place?, as request: UpdateRequest, forgetsMountPoints: Bool = false
    ) async throws {
        var known: [SongURI: FolderState] = [:]
        for uri in request.scope.outermost(under: top) where map.top(of: uri) == top {
            known.merge(try await library.songs.folderStates(under: uri)) { first, _ in first }
        }
        guard top.isRoot || map.rules.paths.overlaps(top) || !known.isEmpty else { return }
        var request = request
        request.rereadsEverything = request.rereadsEverything && place != nil
        if forgetsMountPoints { for uri in known.keys { known[uri]?.isMountPoint = false } }
        let walker = FolderWalker(top: top, place: place, map: map, request: request, known: known, watcher: watcher)
        try await read(from: walker, of: top, as: request)
        try await remove(folders: await walker.vanished)
        for uri in await walker.unreadable.members { unreadable.insert(uri) }
    }

    /// Walking, reading tags and writing each work on a batch of their own at the same time.
    private mutating func read(from walker: FolderWalker, of top: SongURI, as request: UpdateRequest) async throws {
        let reader = FolderReader(library: library, rereadsEverything: request.rereadsEverything)
        var report = ScanReport(of: map.path(of: request.scope.enclosing(under: top)), isSilent: request.isSilent)
        defer { report.finish() }
        progress.begin(.importing, in: top)
        let index = index
        var size = Self.batchSizes.lowerBound
        var listed = try await walker.nextBatch(fileCount: size)
        var read: [FolderContent] = []
        while !listed.folders.isEmpty || !read.isEmpty {
            size = min(2 * size, Self.batchSizes.upperBound)
            let fileCount = size
            let finished = read
            async let walking = walker.nextBatch(fileCount: fileCount)
            async let writing = index.store(finished)
            let findings = try await reader.read(listed.folders)
            note(findings)
            hasReadFolders = true
            report.advance(songs: findings.songsRead, fraction: listed.fractionDone)
            progress.advance(by: findings.songsRead, fraction: listed.fractionDone)
            if try await writing { outcome.isVisible = true }
            listed = try await walking
            read = findings.contents
        }
    }

    private mutating func note(_ findings: FolderReader.Findings) {
        map.watchdog.noteProgress()
        note(departed: findings.departed)
        for uri in findings.unreadable { unreadable.insert(uri) }
    }

    private mutating func note(departed songs: [Song]) {
        departed += songs.map(\.uri)
        for song in songs where song.audioFile != song.uri {
            departedTracks[song.audioFile, default: []].append(song.uri)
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
        note(findings)
        if try await index.store(findings.contents) { outcome.isVisible = true }
    }

    /// Sheets come first, as an image must know who plays it, and reading them may reveal more links.
    private mutating func readLinkedCueFolders() async throws {
        var linked = try await LinkedCueFolders(in: request.scope, of: library.songs)
        if linked.links.isEmpty { return }
        try await read(linked.sheetBatches, of: linked)
        linked = try await LinkedCueFolders(in: request.scope, of: library.songs)
        try await read(linked.imageBatches, of: linked)
        try await library.songs.pruneCueLinks(linked.links)
    }

    private mutating func read(_ batches: [[SongURI]], of linked: LinkedCueFolders) async throws {
        let reader = FolderReader(library: library, rereadsEverything: false)
        for batch in batches {
            let findings = try await linked.read(batch, with: reader)
            note(findings)
            if try await index.store(findings.contents) { outcome.isVisible = true }
        }
    }

    private mutating func remove(folders: [SongURI]) async throws {
        for batch in folders.batches(of: 512) {
            map.watchdog.noteProgress()
            let files = try await library.songs.contents(of: batch).flatMap { $0?.files ?? [] }
            note(departed: files.map(\.song))
            if try await library.songs.store([], removing: batch) { outcome.isVisible = true }
        }
    }

    /// The outcome also gets the moves that an earlier update has decided and could not finish.
    private mutating func findMoves() async throws {
        let finder = MoveFinder(library: library, map: map)
        let searched = PathSet(request.scope.members.union(request.dropped))
        try await finder.noteMissingSongs(departed: departed, searched: searched, unreadable: unreadable)
        let removed = try await finder.applyMoves(departedTracks: departedTracks)
        let moves = try await library.register.pendingMoves()
        if try await index.correctIDs(at: moves.flatMap { [$0.oldURI, $0.newURI] }) { outcome.isVisible = true }
        outcome.change.removed = removed
        outcome.change.moved = Set(moves.flatMap { [$0.song, $0.alias] })
    }
}
