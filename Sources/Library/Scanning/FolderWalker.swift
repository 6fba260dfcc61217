import Audio
import Model
import Platform
import PlaylistFormats

/// The songs and playlists that lie in one folder, by name. None of them has been opened.
struct FolderListing: Sendable {
    let uri: SongURI
    let modified: Timestamp
    /// Set for the folders that only lead to the path being updated: all other names stay as they are.
    let onlyName: Text?
    var audioFiles: [Text: FileStatus] = [:]
    var playlists: [Text: FileStatus] = [:]
    /// Names that could not be looked at, and so stay as they are.
    var unreadable: Set<Text> = []
    /// The sum of the files' hashes, which does not depend on their order.
    fileprivate var sum = 0

    var stamp: Int? { onlyName == nil && unreadable.isEmpty ? sum &+ Int(modified) : nil }

    func keeps(_ name: Text) -> Bool { unreadable.contains(name) || onlyName.map { $0 != name } ?? false }
}

/// Walks a tree, and hands out the folders that differ from what the index has.
actor FolderWalker {
    private struct Pending {
        let uri: SongURI
        let status: FileStatus
        let rules: IgnoreRules
        /// The folders above, which a link must not lead back into.
        let ancestors: [FileStatus]
        /// This folder's part of the whole walk.
        let share: Double
    }

    private let executor = QueueExecutor(label: "rondo.walker")
    private let music: MusicFolder
    private let scope: SongURI
    private let rereadsEverything: Bool
    private var pending: [Pending]
    /// The stamps of the indexed folders that have not been seen yet.
    private var unseen: [SongURI: Int?]
    /// Folders that failed to read; whatever the index has in them stays.
    private(set) var unreadable: [SongURI] = []
    private var fractionDone = 0.0

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    init(music: MusicFolder, rootStatus: FileStatus, scope: SongURI, known: [SongURI: Int?], rereadsEverything: Bool) {
        self.music = music
        self.scope = scope
        self.rereadsEverything = rereadsEverything
        unseen = known
        pending = [Pending(uri: .root, status: rootStatus, rules: IgnoreRules(), ancestors: [], share: 1)]
    }

    /// The indexed folders that are gone, once the walk is over.
    var vanished: [SongURI] { unseen.keys.filter { uri in !unreadable.contains { $0.covers(uri) } } }

    /// Changed folders with about `fileCount` files in all; none at the end.
    func nextBatch(fileCount: Int) throws -> (folders: [FolderListing], fractionDone: Double) {
        var batch: [FolderListing] = []
        var files = 0
        while files < fileCount, let folder = pending.popLast() {
            try Task.checkCancellation()
            do {
                let listing = try list(folder)
                let knownStamp = unseen.removeValue(forKey: folder.uri) ?? nil
                if !rereadsEverything, knownStamp != nil, listing.stamp == knownStamp { continue }
                batch.append(listing)
                files += 1 + listing.audioFiles.count
            } catch {
                Log.warning("\(error)")
                unreadable.append(folder.uri)
            }
        }
        return (batch, fractionDone)
    }

    private func list(_ folder: Pending) throws(SystemError) -> FolderListing {
        let path = music.path(of: folder.uri)
        let onlyName = scope.covers(folder.uri) ? nil : scope.components[folder.uri.components.count]
        let items = try path.items { $0 == IgnoreRules.fileName || Self.kind(of: $0.bytes) != nil }
        var rules = folder.rules
        if items.contains(where: { $0.name == IgnoreRules.fileName && (try? $0.status.get().kind) == .file }) {
            try rules.add(fileAt: path.appending(IgnoreRules.fileName))
        }
        var listing = FolderListing(uri: folder.uri, modified: folder.status.modified, onlyName: onlyName)
        var subfolders: [(name: Text, status: FileStatus)] = []
        for item in items where !rules.ignores(item.name) {
            let name = item.name.text
            if let onlyName, name != onlyName { continue }
            switch item.status {
            case .failure(let error):
                // A link that leads nowhere may be waiting for its disk.
                let uri = folder.uri.appending(name)
                guard !error.isMissingFile && !item.isLink || item.isLink && unseen[uri] != nil else { continue }
                Log.warning("\(error)")
                listing.unreadable.insert(name)
                unreadable.append(uri)
            case .success where item.isLink && !music.allowsLinks(to: folder.uri.appending(name)):
                continue
            case .success(let status) where status.kind == .folder:
                subfolders.append((name, status))
            case .success(let status) where status.kind == .file:
                add(name, status, to: &listing)
            case .success:
                continue
            }
        }
        descend(into: subfolders, of: folder, rules: rules)
        return listing
    }

    private func add(_ name: Text, _ status: FileStatus, to listing: inout FolderListing) {
        switch Self.kind(of: name.bytes) {
        case .audio: listing.audioFiles[name] = status
        case .playlist(let format):
            listing.playlists[name] = status
            if format == .cue { unseen[listing.uri.appending(name)] = nil }
        case nil: return
        }
        var hash = StableHash(name.bytes)
        hash.add(status.stamp)
        listing.sum &+= Int(truncatingIfNeeded: hash.value)
    }

    private func descend(into subfolders: [(name: Text, status: FileStatus)], of folder: Pending, rules: IgnoreRules) {
        let ancestors = folder.ancestors + [folder.status]
        let fresh = subfolders.filter { _, status in
            !ancestors.contains { ($0.device, $0.inode) == (status.device, status.inode) }
        }
        if fresh.isEmpty { fractionDone += folder.share }
        // In order of name, so that rows that are read together are stored together.
        for (name, status) in fresh.sorted(by: { $1.name < $0.name }) {
            pending.append(
                Pending(
                    uri: folder.uri.appending(name), status: status, rules: rules, ancestors: ancestors,
                    share: folder.share / Double(fresh.count)))
        }
    }

    private enum Kind {
        case audio
        case playlist(PlaylistFormat)
    }

    private static func kind(of name: [UInt8]) -> Kind? {
        // macOS leaves such a companion beside each file that it copies to a foreign disk.
        if name.starts(with: "._".utf8) { return nil }
        let suffix = SongURI(Text(bytes: name)).suffix
        return DecoderRegistry.suffixes.contains(suffix) ? .audio : PlaylistFormat(suffix: suffix).map { .playlist($0) }
    }
}
