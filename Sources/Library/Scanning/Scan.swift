import CLinux
import Glibc
import Model
import Platform
import Store

/// One update of the index. Walking, reading tags and writing each work on a batch of their own at the same time.
struct Scan: Sendable {
    /// Batches start small, so that the first songs show at once, and grow to where commits cost little.
    private static let batchSizes = 128...4096

    let library: Library
    let scope: SongURI
    let rereadsEverything: Bool

    /// Nil if nothing has changed.
    @concurrent
    func run() async -> LibraryChange? {
        var change = LibraryChange(scope: scope)
        var progress = ScanProgress(of: scope.isRoot ? library.music.root.description : scope.description)
        do {
            try await scan(&change, &progress)
        } catch is CancellationError {
            return nil
        } catch {
            Log.warning("The update stopped, and the library keeps its songs: \(error)")
            // Songs that the scan did not reach may be missing from the index, but are not gone.
            change.unreadable = [scope]
        }
        progress.finish()
        await library.tagReader.releaseHelpers()
        rondo_trim_heap()
        return change.isVisible ? change : nil
    }

    private func scan(_ change: inout LibraryChange, _ progress: inout ScanProgress) async throws {
        let walker = FolderWalker(
            music: library.music, rootStatus: try await onlineRoot(), scope: scope,
            known: try await library.songs.folderStamps(under: scope), rereadsEverything: rereadsEverything)
        let (reader, songs) = (FolderReader(library: library, rereadsEverything: rereadsEverything), library.songs)
        var size = Self.batchSizes.lowerBound
        var listed = try await walker.nextBatch(fileCount: size)
        var read: [FolderContent] = []
        while !listed.folders.isEmpty || !read.isEmpty {
            size = min(2 * size, Self.batchSizes.upperBound)
            let (fileCount, finished) = (size, read)
            async let walking = walker.nextBatch(fileCount: fileCount)
            async let writing = finished.isEmpty ? false : songs.store(finished)
            let fresh = try await reader.read(listed.folders)
            progress.advance(songs: fresh.songs, fraction: listed.fractionDone)
            if try await writing { change.isVisible = true }
            (listed, read) = (try await walking, fresh.contents)
        }
        for batch in await walker.vanished.batches(of: 512) where try await songs.store([], removing: batch) {
            change.isVisible = true
        }
        change.unreadable = await walker.unreadable
        try await songs.finishScan(wasComplete: scope.isRoot, hasChanged: change.isVisible)
    }

    /// A folder that is missing or suddenly empty is taken for a disk that is away. Only `rescan` accepts an empty one.
    private func onlineRoot() async throws -> FileStatus {
        let root = library.music.root
        let (status, isEmpty) = try await runBlocking { (try root.status(), try root.items().isEmpty) }
        if isEmpty, !rereadsEverything, try await library.songs.hasMusic(at: .root) {
            throw SystemError("\(root) is empty; if it is meant to be, run `mpc rescan`", code: ENOMEDIUM)
        }
        return status
    }
}

/// Where an update may have changed songs.
public struct LibraryChange: Sendable {
    let scope: SongURI
    var unreadable: [SongURI] = []
    var isVisible = false

    /// Whether the index now tells the truth about this song.
    public func covers(_ uri: SongURI) -> Bool { scope.covers(uri) && !unreadable.contains { $0.covers(uri) } }
}
