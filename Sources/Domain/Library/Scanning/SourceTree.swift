import Model
import Platform

/// A walk through the original folders of one source, for the scanner, the path index and the copier alike.
/// It leaves out what `.mpdignore` names, bins, links that are not allowed or that loop, and the data folder. It blocks.
struct SourceTree {
    struct Place: Sendable {
        let uri: SongURI
        let status: FileStatus
        /// Whether another file system begins here.
        let isMountPoint: Bool
        /// Whether each request for it crosses a network.
        let isOnShare: Bool
        /// Whether all that is in it is wanted, so that it can be looked at before its turn.
        fileprivate var isWhollyWanted = false
        fileprivate var snapshot: Result<FolderSnapshot, SystemError>?
        /// Only where a source begins.
        fileprivate var realPath: FilePath?
        fileprivate var rules = IgnoreRules()
        /// The folders above, which a link must not lead back into.
        fileprivate var ancestors: [FileStatus] = []
        fileprivate var trail = FolderLinks.Trail()
        /// This folder's part of the whole walk.
        fileprivate var share = 1.0
    }

    struct File {
        let name: Text
        let kind: FileKind
        /// Nil for a walk that asks only for names.
        let status: FileStatus?
    }

    struct Content {
        var files: [File] = []
        var subfolders: [Text] = []
        var ignored: Set<Text> = []
        /// Names that could not be looked at.
        var failures: [(name: Text, error: SystemError, isLink: Bool)] = []
    }

    private struct Subfolder {
        let name: Text
        let status: FileStatus
        let isLink: Bool
    }

    private let map: SourceMap
    private let needsStatus: Bool
    private let watcher: Watcher?
    private let dataFolder: FileStatus?
    private var links: FolderLinks
    private var pending: [Place]
    /// Those that have been looked at ahead, and come before the others. The next one is last, as in `pending`.
    private var ready: [Place] = []
    /// Where subfolders enter `pending`, so that they come after those of the ready folders before theirs.
    private var childrenIndex = 0
    private(set) var fractionDone = 0.0

    /// Each folder is given to `watcher` before it is read, so that no change can fall in between.
    init(from top: Place, in map: SourceMap, needsStatus: Bool, watcher: Watcher?) {
        self.map = map
        self.needsStatus = needsStatus
        self.watcher = watcher
        dataFolder = try? map.dataFolder.status()
        let realPath = top.realPath ?? map.path(of: top.uri)
        links = FolderLinks(top: realPath, watchdog: map.watchdog)
        pending = [top]
        watcher?.watchMounts(for: top.uri, at: realPath)
    }

    /// A folder that is not then passed to `read` is skipped with all below it.
    mutating func next() -> Place? {
        if ready.isEmpty { lookAhead() }
        if let place = ready.popLast() { return place }
        defer { childrenIndex = pending.count }
        return pending.popLast()
    }

    /// Asks a share about the next folders all at once. A disk is walked strictly depth first.
    private mutating func lookAhead() {
        let count = pending.suffix(FolderSnapshot.mostAtOnce).reversed().prefix { $0.isOnShare && $0.isWhollyWanted }
            .count
        guard count > 1 else { return }
        ready = pending.suffix(count)
        pending.removeLast(count)
        childrenIndex = pending.count
        let snapshots = ready.map(onThreads: count) { [map, needsStatus, watcher] place in
            Self.snapshot(of: place, in: map, only: nil, needsStatus: needsStatus, watcher: watcher) { _ in true }
        }
        for index in ready.indices { ready[index].snapshot = snapshots[index] }
    }

    private static func snapshot(
        of place: Place, in map: SourceMap, only: Set<Text>?, needsStatus: Bool, watcher: Watcher?,
        where isWanted: (Text) -> Bool
    ) -> Result<FolderSnapshot, SystemError> {
        let path = map.path(of: place.uri)
        watcher?.watch(place.uri, at: path)
        return Result { () throws(SystemError) in
            try FolderSnapshot(of: path, only: only, ignoring: place.ignores) { entry in
                map.watchdog.noteProgress()
                return (needsStatus || !entry.isPlainFile) && isWanted(entry.name)
            }
        }
    }

    /// Looks at the folder's items, or only those that `only` names, and queues the subfolders among them.
    mutating func read(_ place: Place, only: Set<Text>?, where isWanted: (Text) -> Bool = { _ in true })
        throws(SystemError) -> Content
    {
        let path = map.path(of: place.uri)
        let taken =
            place.snapshot
            ?? Self.snapshot(
                of: place, in: map, only: only, needsStatus: needsStatus, watcher: watcher, where: isWanted)
        let snapshot = try taken.get()
        if only == nil { watcher?.note(place, holding: snapshot.names) }
        var rules = place.rules
        if snapshot.hasIgnoreFile { try rules.add(fileAt: path.appending(IgnoreRules.fileName)) }
        var content = Content()
        var subfolders: [Subfolder] = []
        for entry in snapshot.entries {
            let name = entry.name
            if entry.isIgnored || snapshot.hasIgnoreFile && rules.ignores(entry.rawName) {
                content.ignored.insert(name)
                continue
            }
            guard only?.contains(name) ?? true, isWanted(name) else { continue }
            guard place.uri.text.bytes.count + name.bytes.count < Text.longestValue else {
                Log.warning("Skipped \(path.appending(entry.rawName)): its path is too long for clients")
                continue
            }
            if entry.isPlainFile, !needsStatus, let kind = entry.kind {
                content.files.append(File(name: name, kind: kind, status: nil))
                continue
            }
            guard let item = entry.item else { continue }
            switch item.status {
            case .failure(let error) where item.isLink || !error.isMissingFile:
                content.failures.append((name, error, item.isLink))
            case .success where item.isLink && !map.allowsLinks(to: place.uri.appending(name)): continue
            case .success(let status) where status.kind == .folder:
                subfolders.append(Subfolder(name: name, status: status, isLink: item.isLink))
            case .success(let status) where status.kind == .file:
                if let kind = entry.kind { content.files.append(File(name: name, kind: kind, status: status)) }
            default: continue
            }
        }
        content.subfolders = descend(into: subfolders, of: place, rules: rules, areWhollyWanted: only == nil)
        return content
    }

    private mutating func descend(
        into subfolders: [Subfolder], of place: Place, rules: IgnoreRules, areWhollyWanted: Bool
    ) -> [Text] {
        let ancestors = place.ancestors + [place.status]
        let barred = subfolders.isEmpty ? [] : ancestors + [dataFolder].compactMap(\.self)
        var children: [Place] = []
        // In order of name, so that rows that are read together are stored together.
        for folder in subfolders.sorted(by: { $0.name < $1.name }) {
            let status = folder.status
            if barred.contains(where: { $0.device == status.device && $0.inode == status.inode }) { continue }
            guard let trail = folder.isLink ? trail(through: folder.name, in: place) : place.trail else { continue }
            let uri = place.uri.appending(folder.name)
            let isMountPoint = status.device != place.status.device
            children.append(
                Place(
                    uri: uri, status: status, isMountPoint: isMountPoint,
                    isOnShare: isMountPoint ? !map.path(of: uri).isOnLocalDisk : place.isOnShare,
                    isWhollyWanted: areWhollyWanted, rules: rules, ancestors: ancestors, trail: trail))
        }
        if children.isEmpty { fractionDone += place.share }
        for index in children.indices { children[index].share = place.share / Double(children.count) }
        pending.insert(contentsOf: children.reversed(), at: childrenIndex)
        return children.map(\.uri.name)
    }

    /// Nil if the link is not to be followed.
    private mutating func trail(through name: Text, in place: Place) -> FolderLinks.Trail? {
        let uri = place.uri.appending(name)
        // What has gone since it was listed fails to read, and so keeps its songs.
        guard let folder = try? map.path(of: place.uri).resolved(), let target = try? map.path(of: uri).resolved()
        else {
            return place.trail
        }
        let trail = links.follow(folder.appending(FilePath(text: name)), to: target, after: place.trail)
        if trail != nil { watcher?.watchMounts(for: uri, at: target) }
        return trail
    }
}

extension SourceTree.Place {
    /// Where a source begins. It blocks.
    init(top uri: SongURI, in map: SourceMap) throws(SystemError) {
        let path = map.path(of: uri)
        let status = try path.status()
        self.init(
            uri: uri, status: status,
            isMountPoint: (try? path.appending("..").status().device) ?? status.device != status.device,
            isOnShare: !path.isOnLocalDisk, realPath: try path.resolved())
    }

    fileprivate func ignores(_ entry: FolderSnapshot.Entry) -> Bool {
        let isAtTop = isMountPoint || ancestors.isEmpty
        return rules.ignores(entry.rawName) || SystemFolders.contains(entry.name, in: uri, isAtTop: isAtTop)
    }
}
