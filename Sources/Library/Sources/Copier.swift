import Glibc
import Model
import Platform

/// Keeps copies of imported files in the data folder. A copy has its original's size and time, which is how a later
/// run knows what is left to do.
actor Copier {
    struct Item: Sendable {
        let uri: SongURI
        let status: FileStatus
    }

    private static let blockSize = 1 << 20

    private let executor = QueueExecutor(label: "rondo.copier")
    private let library: Library
    private let top: SongURI
    private let total: Int
    private var remaining: ArraySlice<Item>
    /// The first thing that went wrong.
    private(set) var failure: String?

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// The items belong to one source.
    init(_ items: [Item], of top: SongURI, library: Library) {
        self.library = library
        self.top = top
        total = items.count
        remaining = items[...]
    }

    /// Copies for a while, and returns whether all is done.
    func work(for time: Duration, progress: JobProgress) -> Bool {
        let deadline = ContinuousClock.now + time
        while !Task.isCancelled, .now < deadline {
            progress.begin(.copying, in: top, done: total - remaining.count, total: total)
            guard let item = remaining.popFirst() else { break }
            do {
                try copy(item)
            } catch {
                // A file that has gone since is no failure; the next update sees to it.
                if error.isMissingFile || error.code == ECANCELED { continue }
                let message = "Failed to copy \(item.uri): \(error.reason)"
                Log.warning(message)
                failure = failure ?? message
                if error.code == ENOSPC || error.code == EDQUOT { remaining = [] }
            }
        }
        return remaining.isEmpty
    }

    /// There is one copier at work at a time, so one name does, and a crash leaves nothing else behind.
    static func temporaryPath(in map: SourceMap) -> FilePath { map.dataFolder.appending("copy.partial") }

    private func copy(_ item: Item) throws(SystemError) {
        let map = library.music
        let (target, temporary) = (map.copyPath(of: item.uri), Self.temporaryPath(in: map))
        guard map.mode(of: item.uri) == .copied else { return }
        let original = try File(reading: map.path(of: item.uri))
        let status = try original.status()
        if (try? target.status())?.isCopy(of: status) == true { return }
        guard try map.dataFolder.hasRoom(for: status.size) else { throw SystemError("", code: ENOSPC) }
        defer { try? temporary.remove() }
        let copy = try File(temporary, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: 0o600)
        for offset in stride(from: 0, to: status.size, by: Self.blockSize) {
            if Task.isCancelled { throw SystemError("", code: ECANCELED) }
            try copy.write(original.read(min(Self.blockSize, status.size - offset), at: offset))
        }
        // A file that is still being written, or has been cut short, must not replace a whole copy.
        guard try original.status().stamp == status.stamp else { return }
        try copy.setModificationTime(asIn: status)
        try copy.synchronize()
        guard library.music.mode(of: item.uri) == .copied else { return }
        try target.parent.createFolder(mode: 0o700)
        try temporary.rename(to: target)
    }
}

extension Copier {
    /// The files in `scope` whose copies are missing or stale. The copy of a file that has only moved moves with it.
    static func plan(from place: SourceTree.Place, in map: SourceMap, scope: PathSet) async throws -> [Item] {
        let copied = PathSet(map.rules.modes.filter { $0.value == .copied }.keys)
        guard copied.overlaps(place.uri) else { return [] }
        return try await runBlocking {
            var tree = SourceTree(from: place, in: map, needsStatus: true, watcher: nil)
            var items: [Item] = []
            while let place = tree.next() {
                guard copied.overlaps(place.uri) else { continue }
                for file in (try? tree.read(place, only: scope.names(in: place.uri)))?.files ?? [] {
                    let uri = place.uri.appending(file.name)
                    // An original that is suddenly empty is a cloud drive's placeholder, or damage.
                    guard let status = file.status, status.size > 0, map.rules.mode(of: uri) == .copied,
                        (try? map.copyPath(of: uri).status())?.isCopy(of: status) != true
                    else { continue }
                    items.append(Item(uri: uri, status: status))
                }
            }
            if items.isEmpty { return [] }
            let tops = scope.covers(place.uri) ? [place.uri] : scope.members.filter(place.uri.covers)
            var orphans = Dictionary(
                grouping: tops.flatMap { map.copiesWithoutOriginals(under: $0) }, by: \.status.size)
            return items.sorted { $0.uri.text < $1.uri.text }.filter {
                !adopt(from: &orphans[$0.status.size, default: []], for: $0, in: map)
            }
        }
    }

    private static func adopt(from orphans: inout [Item], for item: Item, in map: SourceMap) -> Bool {
        let target = map.copyPath(of: item.uri)
        guard !orphans.isEmpty, (try? target.status()) == nil,
            let index = orphans.firstIndex(where: {
                $0.status.isCopy(of: item.status) && haveSameContent(map.copyPath(of: $0.uri), map.path(of: item.uri))
            })
        else { return false }
        let old = orphans.remove(at: index).uri
        try? target.parent.createFolder(mode: 0o700)
        guard (try? map.copyPath(of: old).rename(to: target)) != nil else { return false }
        map.removeEmptyCopyFolders(above: old)
        return true
    }

    private static func haveSameContent(_ first: FilePath, _ second: FilePath) -> Bool {
        guard let one = try? File(reading: first), let other = try? File(reading: second),
            let size = try? one.status().size
        else { return false }
        return stride(from: 0, to: size, by: blockSize).allSatisfy { offset in
            (try? one.read(blockSize, at: offset) == other.read(blockSize, at: offset)) == true
        }
    }
}

// All of these block.
extension SourceMap {
    func copies(under uri: SongURI) -> [Copier.Item] {
        guard let status = try? copyPath(of: uri).status() else { return [] }
        guard status.kind == .folder else { return [Copier.Item(uri: uri, status: status)] }
        return ((try? Folder(copyPath(of: uri)).names()) ?? []).flatMap { copies(under: uri.appending($0.name.text)) }
    }

    func copiesWithoutOriginals(under uri: SongURI) -> [Copier.Item] {
        copies(under: uri).filter { copy in
            (try? path(of: copy.uri).status()).map { $0.kind != .file || $0.size == 0 } ?? true
        }
    }

    func removeEmptyCopyFolders(above uri: SongURI) {
        for folder in uri.parent.selfAndAncestors where copyPath(of: folder).withCString({ rmdir($0) }) != 0 { return }
    }
}

extension FileStatus {
    /// The data folder's file system may keep times less finely than the source's.
    fileprivate func isCopy(of original: FileStatus) -> Bool {
        size == original.size && modified == original.modified
            && (modifiedNanoseconds == 0 || modifiedNanoseconds / 1000 == original.modifiedNanoseconds / 1000)
    }
}
