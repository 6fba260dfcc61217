import Dispatch
import Glibc
import Model
import Platform
import Synchronization

/// Notices changes in the folders that a scan has walked, and reports them in one go once they have quietened down.
/// Where inotify cannot help, it asks for a look at intervals.
final class Watcher: Sendable {
    /// Longer than the gaps between the files of an album that is being copied.
    private static let quietTime = Duration.milliseconds(1500)
    private static let longestDelay = Duration.seconds(20)
    private static let pollInterval = Duration.seconds(30)
    private static let returnInterval = Duration.seconds(2)

    private struct State {
        var folders = WatchedFolders()
        /// Whether a file system raises no event for others' changes, by its device.
        var isSilentDevice: [UInt: Bool] = [:]
        var isPollingShares = false
        /// The real paths of the sources and of the folders that links lead to.
        var realPaths: [SongURI: FilePath] = [:]
        var changed: Set<SongURI> = []
        var lastChange = ContinuousClock.now
        var polled = PathSet([])
        var awaited: Set<SongURI> = []
        var hasWarned = false
    }

    private let library: Library
    private let report: @Sendable (PathSet, _ isSilent: Bool) -> Void
    private let events = try? FolderEvents()
    private let state = Mutex(State())
    private let shares = SharePoller()

    init(library: Library, report: @escaping @Sendable (PathSet, _ isSilent: Bool) -> Void) {
        self.library = library
        self.report = report
        DispatchQueue(label: "rondo.mounts").async { [self] in followMounts() }
        guard let events else { return }
        let source = DispatchSource.makeReadSource(
            fileDescriptor: events.descriptor, queue: DispatchQueue(label: "rondo.watcher"))
        // The handler keeps the source, and so the watcher, for as long as the server runs.
        source.setEventHandler { [self] in withExtendedLifetime(source) { events.read().forEach(handle) } }
        source.activate()
    }

    /// It blocks.
    func watch(_ uri: SongURI, at path: FilePath) {
        do throws(SystemError) {
            guard let events else { throw SystemError("Failed to watch \(path)", code: EMFILE) }
            let watch = try events.watch(path)
            state.withLock { $0.folders.add(uri, watch: watch) }
        } catch {
            if error.isMissingFile || error.code == EACCES { return }
            if !state.withLock({ exchange(&$0.hasWarned, with: true) }) {
                Log.warning(
                    "\(error); raise fs.inotify's limits. Until then, folders are checked every \(Self.pollInterval.components.seconds) s"
                )
            }
            poll(library.music.top(of: uri))
        }
    }

    /// For a folder that a scan has listed. It blocks.
    func note(_ place: SourceTree.Place, holding names: [(name: FilePath, isPlainFile: Bool)]) {
        let device = place.status.device
        // A device's number may be given to another file system after an unmount.
        let known = place.isMountPoint ? nil : state.withLock { $0.isSilentDevice[device] }
        let isSilent = known ?? library.music.path(of: place.uri).mayChangeUnnoticed
        if known == nil { state.withLock { $0.isSilentDevice[device] = isSilent } }
        guard isSilent else { return }
        shares.note(place.uri, status: place.status, names: names)
        guard !state.withLock({ exchange(&$0.isPollingShares, with: true) }) else { return }
        Task {
            for round in 0... {
                try await Task.sleep(for: SharePoller.interval)
                await pollShares(inRound: round)
            }
        }
    }

    private func pollShares(inRound round: Int) async {
        let map = library.music
        for top in shares.tops(in: map) {
            // The answer of a share that is slow or hangs is reported whenever it comes.
            try? await runBlocking(on: map.path(of: top), atMost: Library.patience) { [shares, report] in
                let changed = shares.changes(inRound: round, under: top, in: map)
                if !changed.isEmpty { report(PathSet(changed), true) }
            }
        }
    }

    /// Reports the disks that are mounted at, below or around this folder, whose real path is given.
    func watchMounts(for uri: SongURI, at realPath: FilePath) { state.withLock { $0.realPaths[uri] = realPath } }

    /// Has the folder looked at from time to time.
    func poll(_ uri: SongURI) {
        let isFirst = state.withLock { state in
            defer { if !state.polled.covers(uri) { state.polled.insert(uri) } }
            return state.polled.isEmpty
        }
        guard isFirst else { return }
        Task {
            while (try? await Task.sleep(for: Self.pollInterval)) != nil { report(state.withLock(\.polled), true) }
        }
    }

    /// Reports the source when it is online again, of which inotify would say nothing.
    func awaitReturn(of top: SongURI) {
        guard state.withLock({ $0.awaited.insert(top).inserted }) else { return }
        Task {
            // A hung share keeps the thread that looks at it, so this waits for each answer, however long.
            while library.music.top(of: top) == top,
                (try? await library.onlinePlace(of: top, atMost: .longestSong)) == nil
            {
                try? await Task.sleep(for: Self.returnInterval)
            }
            _ = state.withLock { $0.awaited.remove(top) }
            if library.music.top(of: top) == top { note(top) }
        }
    }

    /// It blocks for as long as the server runs.
    private func followMounts() {
        do {
            var table = try MountTable()
            while true { try table.waitForChange().forEach(noteMount) }
        } catch {
            Log.warning("\(error); run `mpc update` after mounting a disk")
        }
    }

    private func noteMount(at point: FilePath) {
        for (uri, path) in state.withLock(\.realPaths) {
            if path.isInside(point) {
                note(uri)
            } else if point.isInside(path) {
                let rest = point.bytes.dropFirst(path.bytes.count).drop { $0 == "/" }
                note(uri.appending(FilePath(bytes: Array(rest)).text))
            }
        }
    }

    private func handle(_ event: FolderEvents.Event) {
        if event.kind == .overflow { return note(.root) }
        let folders = state.withLock {
            event.kind == .ended ? $0.folders.end(event.watch) : $0.folders.names(of: event.watch)
        }
        for folder in folders where event.kind != .ended {
            let uri = event.name.bytes.isEmpty ? folder : folder.appending(event.name.text)
            if SystemFolders.contains(event.name.text, in: folder, isAtTop: false) { continue }
            if event.name == IgnoreRules.fileName {
                note(folder)
            } else if event.kind == .folderGone || event.isFolder || isLinkToFolder(uri, after: event) {
                if event.kind == .folderGone || event.kind == .disappeared { unwatch(under: uri) }
                if event.kind == .appeared { watchNewFolder(uri) }
                note(uri)
            } else if FileKind(name: event.name.bytes) != nil {
                note(uri)
            } else {
                // A file under a temporary name, as rsync and browsers write them, says that more is on its way.
                state.withLock { if $0.changed.contains(folder) { $0.lastChange = .now } }
            }
        }
    }

    private func isLinkToFolder(_ uri: SongURI, after event: FolderEvents.Event) -> Bool {
        if event.kind == .changed || FileKind(name: event.name.bytes) != nil { return false }
        if event.kind == .appeared { return (try? library.music.path(of: uri).status().kind) == .folder }
        return state.withLock { $0.folders.contains(uri) }
    }

    /// At once, rather than when it is scanned, so that an album that is still arriving holds the update back.
    private func watchNewFolder(_ uri: SongURI) {
        let path = library.music.path(of: uri)
        if path.isInside(library.music.dataFolder) { return }
        watch(uri, at: path)
        for item in (try? path.items { _, isPlainFile in !isPlainFile }) ?? []
        where item.kind == .folder && !item.isLink && !SystemFolders.contains(item.name.text, in: uri, isAtTop: false) {
            watchNewFolder(uri.appending(item.name.text))
        }
    }

    private func unwatch(under uri: SongURI) {
        let map = library.music
        let top = map.top(of: uri)
        let unused = state.withLock { $0.folders.remove(under: uri) { map.top(of: $0) == top } }
        for watch in unused { events?.unwatch(watch) }
    }

    private func note(_ uri: SongURI) {
        let isFirst = state.withLock { state in
            state.lastChange = .now
            defer { state.changed.insert(uri) }
            return state.changed.isEmpty
        }
        guard isFirst else { return }
        Task {
            let limit = ContinuousClock.now + Self.longestDelay
            while case let due = min(limit, state.withLock(\.lastChange) + Self.quietTime), due > .now {
                try? await Task.sleep(until: due)
            }
            report(PathSet(state.withLock { exchange(&$0.changed, with: []) }), false)
        }
    }
}
