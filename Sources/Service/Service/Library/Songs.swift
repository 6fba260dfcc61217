import Library
import Model
import Platform
import Store

/// The library's songs and folders, as the index knows them.
@EventLoop
public struct Songs {
    let session: Session

    private var index: SongRepository {
        get throws(ServiceError) {
            try session.require(.read)
            return session.library.songs
        }
    }

    /// The tags that are taken from files.
    public var tags: TagSet { session.library.tags }

    public func matching(_ query: SongQuery) throws -> SongListing { try index.songs(matching: query) }

    /// The same, for a batch that takes nothing of a song but its name.
    public func names(matching query: SongQuery) throws -> SongListing {
        try index.songs(matching: query, wantsOnlyNames: true)
    }

    /// Nil for each that is not in the library. `song://ID` names a song wherever it has moved.
    public func named(_ uris: [SongURI]) async throws -> [Song?] {
        var songs = try await index.songs(uris)
        let byID = uris.indices.compactMap { index in uris[index].songID.map { (index: index, id: $0) } }
        if byID.isEmpty { return songs }
        for (entry, song) in zip(byID, try await session.library.songs(withIDs: byID.map(\.id))) {
            songs[entry.index] = song
        }
        return songs
    }

    /// How many songs match and how long they play, in groups by the values of `tags`.
    public func tally(_ filter: Filter, by tags: [Tag], withPlayTime: Bool = true) async throws -> SongTally {
        try await index.tally(filter, by: tags, withPlayTime: withPlayTime)
    }

    public func totals() async throws -> LibraryTotals { try await index.statistics() }

    /// What a name stands for.
    public enum Place {
        /// A folder's entries, or one song of the library.
        case inLibrary(SongListing, isRoot: Bool)
        /// A stream, a local file, or a song of the library that has been prefetched.
        case song(Song)
    }

    public func place(named name: Text) async throws -> Place {
        let index = try index
        let uri = try await session.locator.locateFolder(name)
        guard uri.isInLibrary, session.prefetched.songs[uri] == nil else {
            return .song(try await session.song(at: uri))
        }
        return .inLibrary(index.entries(at: uri, isRecursive: false), isRoot: uri.isRoot)
    }

    /// Everything in and below a folder.
    public func tree(at uri: SongURI) throws -> SongListing { try index.entries(at: uri, isRecursive: true) }

    /// The same, for a batch that takes nothing of a song but its name.
    public func names(under uri: SongURI) throws -> SongListing { try index.names(under: uri) }

    /// Has a folder scanned, and returns the job's id.
    public func update(_ scope: SongURI, rereadsEverything: Bool) throws -> Int {
        try session.require(.control)
        guard scope.isSafeRelativePath else { throw ServiceError(.invalid, "Malformed path") }
        return try session.service.updater.update(scope, rereadsEverything: rereadsEverything)
    }

    /// The id of the update job that is running.
    public var runningUpdate: Int? { session.service.updater.runningJob }
}

extension SongURI {
    fileprivate var songID: SongID? {
        let scheme = "song://".utf8
        guard text.bytes.starts(with: scheme) else { return nil }
        return Int(Text(bytes: text.bytes.dropFirst(scheme.count)).string).map(SongID.init(rawValue:))
    }
}
