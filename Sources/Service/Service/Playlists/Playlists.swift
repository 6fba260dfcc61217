import Library
import Matching
import Model
import Platform
import Playback

/// A change to a stored playlist.
public enum PlaylistChange: Sendable {
    /// At the end if there is no position. The playlist is created if need be.
    case insert(Selection, at: Int?)
    case remove(Range<Int>)
    case move(Range<Int>, to: Int)
    case rename(to: Text)
    case create, delete
}

/// The user's stored playlists, and those that are read from a file or a URL.
@EventLoop
public struct Playlists {
    private static let mostPrefetched = 64

    let session: Session

    private var stored: StoredPlaylists { session.service.playlists }
    private var user: UserID { session.user.id }

    /// The smart ones come last.
    public func list() async throws -> [(name: Text, modified: Timestamp)] {
        try session.require(.read)
        return try await stored.list(owner: user) + session.smartPlaylists.custom().map { ($0.name, $0.modified) }
    }

    /// The playlists that lie among the music. They can be read under their paths, and never changed.
    public func files() async throws -> [(uri: SongURI, modified: Timestamp)] {
        try session.require(.read)
        return try await session.library.playlistFiles()
    }

    /// Hands over the entries in batches, since songs are far larger than their names.
    public func read(_ name: Text, in range: Range<Int>, _ body: ([ResolvedPlaylistEntry]) async throws -> Void)
        async throws
    {
        try session.require(.read)
        try await PlaylistReader(session: session).read(name, in: range, body)
    }

    /// Hands over, in batches, those of the matching songs that lie in `window`.
    public func search(
        _ name: Text, for filter: Filter, window: Range<Int>,
        _ body: (ArraySlice<(position: Int, song: Song)>) async throws -> Void
    ) async throws {
        // A bad pattern is reported even if the playlist is empty.
        var timeKeeper = try SongMatcher(filter)
        let members = try await session.library.catalog.members(namedIn: filter)
        var entriesRead = 0
        var matchesSeen = 0
        try await read(name, in: .everything) { items in
            guard matchesSeen < window.upperBound else { return }
            let indices = try await ThreadPool.computation.run {
                try SongQuery(filter).positions(in: items.map(\.entry), members: members)
            }
            try timeKeeper.checkTime()
            let matches = indices.map { (position: entriesRead + $0, song: items[$0].entry.song) }
            let wanted = matches[window: max(0, window.lowerBound - matchesSeen)..<window.upperBound - matchesSeen]
            // A slow reader does not use up the search's time.
            let start = ContinuousClock.now
            try await body(wanted)
            timeKeeper.extendTime(by: start.duration(to: .now))
            entriesRead += items.count
            matchesSeen += matches.count
        }
    }

    /// Changes whenever a position may have come to mean another song.
    public func version(of name: Text) async throws -> Int {
        try session.require(.read)
        if let playlist = try await stored.playlist(named: name, owner: user) { return playlist.version }
        try await refuseSmart(name)
        throw PlaylistError.missing
    }

    /// With `ifVersion`, a change to the entries is refused unless the playlist still has that version.
    public func change(_ name: Text, _ change: PlaylistChange, ifVersion: Int? = nil) async throws {
        try session.requireOwnPlaylists()
        // Smart playlists are looked for only if there is no stored one, which keeps that out of most edits.
        do { try await apply(change, to: name, ifVersion: ifVersion) } catch PlaylistError.missing {
            try await refuseSmart(name)
            throw PlaylistError.missing
        }
        session.service.events.sendPlaylists(of: user)
    }

    /// Whether the change is about entries, and adds at most a prefetched song.
    public func canBatch(_ change: PlaylistChange) -> Bool { edit(for: change) != nil }

    /// Makes all of the changes or none, and stores the playlist once. Each must pass `canBatch`.
    public func change(_ name: Text, by changes: [PlaylistChange]) async throws {
        try session.requireOwnPlaylists()
        var edits: [PlaylistEdit] = []
        var appended: [SongURI] = []
        func endAppending() {
            if !appended.isEmpty { edits.append(.insert(exchange(&appended, with: []), at: nil)) }
        }
        for change in changes {
            guard let edit = edit(for: change) else { throw ServiceError(.invalid, "This change has to stand alone") }
            if case .insert(let songs, nil) = edit {
                appended += songs
            } else {
                endAppending()
                edits.append(edit)
            }
        }
        endAppending()
        try await apply(edits, to: name, ifVersion: nil)
        session.service.events.sendPlaylists(of: user)
    }

    private func edit(for change: PlaylistChange) -> PlaylistEdit? {
        switch change {
        case .insert(.songOrFolder(let name), let position):
            let uri = SongURI(name)
            let isKnown = uri.isInLibrary && session.prefetched.songs[uri] != nil
            return isKnown ? .insert([uri], at: position) : nil
        case .remove(let range): return .remove(range)
        case .move(let range, let destination): return .move(range, to: destination)
        default: return nil
        }
    }

    /// Creates the playlist if need be.
    private func apply(_ edits: [PlaylistEdit], to name: Text, ifVersion: Int?) async throws {
        do {
            try await stored.apply(edits, to: name, owner: user, ifVersion: ifVersion, mayCreate: false)
        } catch PlaylistError.missing {
            try await refuseSmart(name)
            try await stored.apply(edits, to: name, owner: user, ifVersion: ifVersion)
        }
    }

    private func apply(_ change: PlaylistChange, to name: Text, ifVersion: Int?) async throws {
        switch change {
        case .insert(let selection, let position):
            let songs = try await session.entries(in: selection).map(\.song.uri)
            try await apply([.insert(songs, at: position)], to: name, ifVersion: ifVersion)
        case .remove(let range): try await stored.remove(range, from: name, owner: user, ifVersion: ifVersion)
        case .move(let range, let destination):
            try await stored.move(range, to: destination, in: name, owner: user, ifVersion: ifVersion)
        case .rename(let newName):
            try await refuseSmart(newName)
            try await stored.rename(name, to: newName, owner: user)
        case .create:
            try await refuseSmart(name)
            try await stored.save([], as: name, mode: .create, owner: user)
        case .delete: try await stored.delete(name, owner: user)
        }
    }

    func refuseSmart(_ name: Text) async throws {
        guard try await session.smartPlaylists.named(name) != nil else { return }
        throw ServiceError(.forbidden, "\(name.quoted) is a smart playlist, which only its rules can change")
    }

    public func save(queueOf room: Room, as name: Text, mode: PlaylistSaveMode) async throws {
        try session.requireOwnPlaylists()
        let entries = room.currentState.queue.entries
        try await refuseSmart(name)
        let songs = try await session.library.songsToSave(entries).map(\.uri)
        try await stored.save(songs, as: name, mode: mode, owner: user)
        session.service.events.sendPlaylists(of: user)
    }

    /// Fetches the playlists at those of the names that are URLs, up to the first that fails. A caller does this before
    /// it begins a transaction, so that a slow server delays nobody else.
    public func prefetch(_ names: [Text]) async {
        guard !session.permissions.isDisjoint(with: [.read, .add]) else { return }
        for name in names where SongURI(name).isStream {
            // The call that reads the playlist reports a bad name.
            guard let address = try? await session.locator.locate(name) else { continue }
            if session.prefetched.remotePlaylists[address] != nil { continue }
            do {
                guard session.prefetched.remotePlaylists.count < Self.mostPrefetched else {
                    throw ServiceError(
                        .invalid, "Over the limit of \(Self.mostPrefetched) remote playlists in a command list")
                }
                let items = try await PlaylistReader(session: session).items(at: address)
                session.prefetched.remotePlaylists[address] = .success(items)
            } catch {
                session.prefetched.remotePlaylists[address] = .failure(error)
                return
            }
        }
    }
}

extension Session {
    func requireOwnPlaylists() throws(ServiceError) { try require(forOwnData(asOwner: .control)) }
}
