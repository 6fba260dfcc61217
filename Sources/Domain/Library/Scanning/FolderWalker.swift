import Model
import Platform
import Store

/// The songs and playlists that lie in one folder, by name. None of them has been opened.
struct FolderListing: Sendable {
    struct File: Sendable {
        let status: FileStatus
        let isCopy: Bool
        /// Only in a watched folder does a change count that keeps size and modification time. MPD's `update` misses it.
        let isWatched: Bool

        /// Differs after any change to the file.
        var changeStamp: Int { StableHash.of(status.stamp, status.changed &+ (isCopy ? 1 : 0)) }
        /// Watching notices more, so the folders are looked at again when it is turned on.
        var stamp: Int { changeStamp &+ (isWatched ? 1 : 0) }

        /// Like MPD's, an update without watching overlooks a retag that keeps the file's size and time. Only the sound
        /// tells that from another song of that size and time.
        func countsAsUnchanged(since indexed: FolderContent.File, sound: Int?) -> Bool {
            if isWatched || indexed.changeStamp == 0 { return false }
            return indexed.stamp == status.stamp && indexed.song.isCopy == isCopy && indexed.song.soundKey == sound
        }
    }

    let uri: SongURI
    let modified: Timestamp
    let isMountPoint: Bool
    /// The names that were looked for; nil for all. Others stay as they are.
    let considered: Set<Text>?
    var isOnShare = false
    var audioFiles: [Text: File] = [:]
    var playlists: [Text: File] = [:]
    /// Names that could not be looked at, and so stay as they are.
    var unreadable: Set<Text> = []

    /// A sum of hashes, which does not depend on their order.
    var stamp: Int? {
        guard considered == nil, unreadable.isEmpty else { return nil }
        return [audioFiles, playlists].joined().reduce(Int(modified) &+ (isMountPoint ? 1 : 0)) { sum, file in
            var hash = StableHash(file.key.bytes)
            hash.add(file.value.stamp)
            return sum &+ hash.number
        }
    }

    func keeps(_ name: Text) -> Bool { unreadable.contains(name) || considered?.contains(name) == false }

    fileprivate mutating func add(_ name: Text, _ kind: FileKind?, _ file: File) {
        switch kind {
        case .audio: audioFiles[name] = file
        case .playlist, .smartPlaylist: playlists[name] = file
        case .picture, .correction, nil: break
        }
    }
}

/// Walks what is imported of one source, and then its copies, and hands out the folders that differ from the index.
actor FolderWalker {
    private let executor = QueueExecutor(label: "rondo.walker")
    private let map: SourceMap
    private let request: UpdateRequest
    private let watcher: Watcher?
    private let top: SongURI
    private var tree: SourceTree?
    /// Folders of copies whose originals were not read.
    private var copyFolders: [SongURI] = []
    /// The indexed folders that have not been seen yet.
    private var unseen: [SongURI: FolderState]
    /// Folders that failed to read; whatever the index has in them stays.
    private(set) var unreadable = PathSet([])

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// `place` is nil for a source that is offline.
    init(
        top: SongURI, place: SourceTree.Place?, map: SourceMap, request: UpdateRequest, known: [SongURI: FolderState],
        watcher: Watcher?
    ) {
        self.map = map
        self.request = request
        self.watcher = watcher
        self.top = top
        unseen = known.filter { map.top(of: $0.key) == top }
        if let place {
            tree = SourceTree(from: place, in: map, needsStatus: true, watcher: watcher)
        } else {
            unreadable.insert(top)
            copyFolders = top.isRoot ? [] : [top]
        }
    }

    /// The indexed folders that are gone, once the walk is over.
    var vanished: [SongURI] { unseen.keys.filter { !unreadable.covers($0) } }

    /// Changed folders with about `fileCount` files in all; none at the end.
    func nextBatch(fileCount: Int) throws -> (folders: [FolderListing], fractionDone: Double) {
        var batch: [FolderListing] = []
        var files = 0
        while files < fileCount {
            try Task.checkCancellation()
            map.watchdog.noteProgress()
            let found: FolderListing?
            if let place = tree?.next() {
                found = listOriginals(in: place)
            } else if let uri = copyFolders.popLast() {
                found = listCopies(in: uri)
            } else {
                break
            }
            guard let listing = found else { continue }
            for name in listing.playlists.keys where SongURI(name).suffix == "cue" {
                unseen[listing.uri.appending(name)] = nil
            }
            let known = unseen.removeValue(forKey: listing.uri)?.stamp
            if !request.rereadsEverything, known != nil, listing.stamp == known { continue }
            batch.append(listing)
            files += 1 + listing.audioFiles.count
        }
        return (batch, tree?.fractionDone ?? 0)
    }

    private func listOriginals(in place: SourceTree.Place) -> FolderListing? {
        let uri = place.uri
        let considered = request.scope.names(in: place.uri)
        let content: SourceTree.Content?
        do {
            if unseen[uri]?.isMountPoint == true, !place.isMountPoint, !request.rereadsEverything {
                throw Offline.unmounted(map.path(of: uri))
            }
            content = try tree?.read(place, only: considered, where: selection(in: uri))
        } catch {
            skip(uri, because: error)
            return nil
        }
        var listing = FolderListing(
            uri: uri, modified: place.status.modified, isMountPoint: place.isMountPoint, considered: considered)
        listing.isOnShare = place.isOnShare
        for file in content?.files ?? [] {
            if let status = file.status {
                listing.add(file.name, file.kind, .init(status: status, isCopy: false, isWatched: watcher != nil))
            }
        }
        // A link that leads nowhere counts only if it led to a folder, whose disk may be away.
        // A rescan accepts the loss.
        for (name, error, isLink) in content?.failures ?? [] where !isLink || unseen[uri.appending(name)] != nil {
            if isLink, error.isMissingFile, request.rereadsEverything { continue }
            listing.unreadable.insert(name)
            skip(uri.appending(name), because: error)
        }
        addCopies(
            to: &listing, besides: Set(content?.subfolders ?? []).union(listing.unreadable),
            ignoring: content?.ignored ?? [])
        return listing
    }

    private func skip(_ uri: SongURI, because error: any Error) {
        if !request.isSilent { Log.warning("\(error); its songs stay as they are") }
        unreadable.insert(uri)
        watcher?.poll(uri)
        if !top.isRoot { copyFolders.append(uri) }
    }

    /// Where the originals have vanished the copies are all there is; where they are only away, the rest stays.
    private func listCopies(in uri: SongURI) -> FolderListing? {
        guard let status = try? map.copyPath(of: uri).status(), status.kind == .folder else { return nil }
        let isAway = unreadable.covers(uri)
        var considered = request.scope.names(in: uri)
        if isAway {
            let copied = Set(((try? Folder(map.copyPath(of: uri)).names()) ?? []).map(\.name.text))
            considered = considered?.intersection(copied) ?? copied
        }
        var listing = FolderListing(
            uri: uri, modified: status.modified, isMountPoint: isAway && unseen[uri]?.isMountPoint == true,
            considered: considered)
        addCopies(to: &listing, besides: [])
        return listing
    }

    /// A copy takes the place of its original.
    private func addCopies(to listing: inout FolderListing, besides walked: Set<Text>, ignoring ignored: Set<Text> = [])
    {
        let uri = listing.uri
        guard !top.isRoot, map.rules.mode(of: uri) == .copied || !map.rules.paths.steps(from: uri).isEmpty else {
            return
        }
        let isSelected = selection(in: uri)
        for item in (try? map.copyPath(of: uri).items()) ?? [] {
            let name = item.name.text
            guard listing.considered?.contains(name) ?? true, isSelected(name), !ignored.contains(name),
                let status = try? item.status.get()
            else { continue }
            if status.kind == .file, map.rules.mode(of: uri.appending(name)) == .copied {
                listing.add(
                    name, FileKind(name: item.name.bytes), .init(status: status, isCopy: true, isWatched: false))
            } else if status.kind == .folder, !walked.contains(name) {
                copyFolders.append(uri.appending(name))
            }
        }
    }

    /// Which names in a folder are imported, or lead to something that is.
    private func selection(in uri: SongURI) -> (Text) -> Bool {
        // A source hides a folder of its name that turns up in the music folder later.
        if top.isRoot { return { [map] name in !uri.isRoot || map.source(holding: SongURI(name)) == nil } }
        let rules = map.rules
        let exceptions = map.rules.paths.steps(from: uri)
        let isImported = rules.mode(of: uri) != .excluded
        return { name in
            guard exceptions.contains(name) else { return isImported }
            return rules.mode(of: uri.appending(name)) != .excluded
                || !rules.paths.steps(from: uri.appending(name)).isEmpty
        }
    }
}
