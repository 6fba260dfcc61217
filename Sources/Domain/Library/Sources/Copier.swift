import Codecs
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

    static let blockSize = 1 << 20

    private let executor = QueueExecutor(label: "rondo.copier")
    private let library: Library
    private let top: SongURI
    private let total: Int
    private var remaining: ArraySlice<Item>
    /// The first thing that went wrong.
    private(set) var failure: CopyFailure?

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// The items belong to one source.
    init(_ items: [Item], of top: SongURI, library: Library) {
        self.library = library
        self.top = top
        total = items.count
        remaining = items[...]
    }

    /// Copies for a while, and returns whether all is done.
    func work(for time: Duration, progress: JobProgress) async -> Bool {
        let deadline = ContinuousClock.now + time
        while !Task.isCancelled, .now < deadline {
            progress.begin(.copying, in: top, done: total - remaining.count, total: total)
            guard let item = remaining.popFirst() else { break }
            do {
                try await copy(item)
            } catch let error as SystemError {
                // A file that has gone since is no failure; the next update sees to it.
                if !error.isMissingFile { note(failure: error.reason, of: item) }
                if error.code == ENOSPC || error.code == EDQUOT { remaining = [] }
            } catch {
                if !Task.isCancelled { note(failure: "\(error); the earlier copy stays", of: item) }
            }
        }
        return remaining.isEmpty
    }

    /// There is one copier at work at a time, so one name does, and a crash leaves nothing else behind.
    static func temporaryPath(in map: SourceMap) -> FilePath { map.dataFolder.appending("copy.partial") }

    private func note(failure cause: String, of item: Item) {
        let message = "Failed to copy \(item.uri): \(cause)"
        Log.warning(message)
        failure = failure ?? CopyFailure(path: item.uri, message: message)
    }

    private func copy(_ item: Item) async throws {
        let map = library.music
        let target = map.copyPath(of: item.uri)
        let temporary = Self.temporaryPath(in: map)
        guard map.isCopied(item.uri) else { return }
        let original = try map.open(.original(item.uri))
        original.expectReads(inOrder: true)
        let status = try original.status()
        let earlier = try? target.status()
        if status.size == 0 || earlier?.isCopy(of: status) == true { return }
        if earlier != nil, library.worseOriginals.withLock({ $0[item.uri] }) == status {
            let message = "The original of \(item.uri) is worse than its copy, which stays"
            failure = failure ?? CopyFailure(path: item.uri, message: message)
            return
        }
        guard try map.dataFolder.hasRoom(for: status.size) else { throw SystemError("", code: ENOSPC) }
        // A copier that was given up for hung may wake later, and must then reach neither the new file nor its name.
        try? temporary.remove()
        defer { if !Task.isCancelled { try? temporary.remove() } }
        let copy = try File(temporary, flags: O_WRONLY | O_CREAT | O_EXCL, mode: 0o600)
        for offset in stride(from: 0, to: status.size, by: Self.blockSize) {
            try Task.checkCancellation()
            map.watchdog.noteProgress()
            try copy.write(original.read(min(Self.blockSize, status.size - offset), at: offset))
        }
        // A file that is still being written, or has been cut short, must not replace a whole copy.
        guard try original.status().stamp == status.stamp else { return }
        if earlier != nil { try await requireGoodReplacement(at: temporary, of: item.uri, from: status) }
        try copy.setModificationTime(asIn: status)
        try copy.synchronize()
        try Task.checkCancellation()
        guard library.music.isCopied(item.uri) else { return }
        try target.parent.createFolder(mode: 0o700)
        try temporary.rename(to: target)
        try target.parent.synchronize()
    }

    private func requireGoodReplacement(at path: FilePath, of uri: SongURI, from original: FileStatus) async throws {
        let map = library.music
        let replacement = CopyCheck.Version(disk: map.dataFolder) {
            MediaFile(try File(reading: path), suffix: uri.suffix)
        }
        do {
            try await CopyCheck(tagReader: library.tagReader, watchdog: map.watchdog)
                .require(replacement, isAsGoodAs: .init(.copy(uri), in: map), name: uri.name)
        } catch let error as WorseFile {
            library.worseOriginals.withLock { $0[uri] = original }
            throw error
        }
    }
}
