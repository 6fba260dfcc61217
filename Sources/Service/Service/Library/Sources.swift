import Library
import Model
import Platform
import Store

/// The folders that music can be imported from.
///
/// A source opens any folder of the machine, and the owner chooses what of it the others get. So they only see that it
/// is there; all else is the owner's.
@EventLoop
public struct Sources {
    public struct Status: Sendable {
        public let name: Text
        /// Nil unless the owner asks.
        public let folder: FilePath?
        public let isOnline: Bool
        /// Folders and audio files, imported or not.
        public let paths: Int
        public let songs: Int
        public let job: SourceJob?
        /// Why a copy has failed. Nil unless the owner asks, since it names files that are not in the library.
        public let failure: CopyFailure?
    }

    /// A folder or an audio file of a source, and whether it is in the library.
    public typealias Item = (entry: SourceEntry, isImported: Bool)

    let session: Session

    private var library: Library { session.library }

    private var manager: SourceManager {
        get throws(ServiceError) {
            try session.requireOwner()
            return session.service.sources
        }
    }

    public func statuses() async throws -> [Status] {
        try session.require(.read)
        var statuses: [Status] = []
        for source in library.music.sources { statuses.append(try await status(of: source)) }
        return statuses
    }

    /// Its path is nil unless the owner asks.
    public func musicFolder() async throws -> (folder: FilePath?, isOnline: Bool, songs: Int) {
        try session.require(.read)
        let root = library.music.root
        let isOnline = (try? await runBlocking(on: root, atMost: .seconds(1)) { _ = try Folder(root) }) != nil
        var songs = try await session.songs.tally(.everything, by: []).total.songs
        for source in library.music.sources { songs -= try await library.songs.count(under: SongURI(source.name)) }
        return (session.isOwner ? root : nil, isOnline, max(0, songs))
    }

    /// The music folder, which has no name, and each source. Folders are given to callers on the Unix socket.
    public func mounts() throws -> [(name: Text, folder: FilePath?)] {
        try session.require(.read)
        let isLocal = session.peer.isLocal
        let sources = library.music.sources.map { ($0.name, isLocal && session.isOwner ? $0.folder : nil) }
        return [("", isLocal ? library.music.root : nil)] + sources
    }

    public func contains(_ name: Text) -> Bool { library.music.sources.contains { $0.name == name } }

    /// A folder's entries, one file, or at the root the sources.
    public func list(_ path: SongURI) async throws -> [Item] {
        try session.requireOwner()
        guard path.isSafeRelativePath else {
            throw ServiceError(.invalid, "A path must start with a source's name, and not contain \"..\"")
        }
        if path.isRoot {
            return items(library.music.sources.map { SourceEntry(path: SongURI($0.name), isFolder: true) })
        }
        guard let source = library.music.source(holding: path) else { throw ServiceError(.notFound, "No such source") }
        if path.text != source.name {
            guard let entry = try await library.songs.paths.entry(at: path) else {
                throw ServiceError(.notFound, "No such path in the source")
            }
            if !entry.isFolder { return items([entry]) }
        }
        return items(try await library.songs.paths.entries(in: path))
    }

    public func search(_ words: Text, window: Range<Int>) async throws -> [Item] {
        try session.requireOwner()
        return items(try await library.songs.paths.search(words, window: window))
    }

    /// The folders in any folder of the machine, for choosing one to add. It starts beside the music folder.
    public func browse(_ name: Text?) async throws -> (folder: FilePath, subfolders: [Text]) {
        try session.requireOwner()
        let asked = name.map { FilePath(text: SongURI($0).withoutFileScheme.text) }
        guard asked?.isAbsolute != false else { throw ServiceError(.invalid, "The folder must be an absolute path") }
        return try await ThreadPool.files.run { [root = library.music.root] in
            let folder = try asked?.resolved() ?? (root.parent.exists ? root.parent : "/")
            let items = try folder.items { _, isPlainFile in !isPlainFile }
            return (folder, items.filter { $0.kind == .folder }.map(\.name.text).sorted())
        }
    }

    /// `folder` is an absolute path, or `file://` followed by one.
    public func add(_ name: Text, folder: Text, importsAll: Bool) async throws {
        try await manager.add(name, folder: SongURI(folder).withoutFileScheme, importsAll: importsAll)
        session.service.events.send(.sources)
    }

    public func remove(_ name: Text, force: Bool) async throws {
        try await manager.remove(name, force: force)
        session.service.events.send(.sources)
    }

    public func importPath(_ path: SongURI, copies: Bool) async throws {
        try await manager.importPath(path, copies: copies)
    }

    public func unimport(_ path: SongURI, force: Bool) async throws { try await manager.unimport(path, force: force) }

    private func status(of source: Source) async throws -> Status {
        let top = SongURI(source.name)
        // The job is looked at first, so that the counts of a source without one are final.
        let job = session.service.updater.activity(of: source)
        let failure = session.service.updater.failure(of: source)
        return Status(
            name: source.name, folder: session.isOwner ? source.folder : nil, isOnline: await library.isOnline(source),
            paths: try await library.songs.paths.count(under: top), songs: try await library.songs.count(under: top),
            job: job, failure: session.isOwner ? failure : nil)
    }

    private func items(_ entries: [SourceEntry]) -> [Item] {
        let music = library.music
        // The paths of a source that has just been removed linger until its job has run.
        return entries.filter { music.source(holding: $0.path) != nil }.map {
            ($0, music.rules.mode(of: $0.path) != .excluded)
        }
    }
}
