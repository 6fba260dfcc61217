import Library
import Model
import Platform

/// Stored playlists by their ids: those of the session's user, and the public ones of others.
///
/// Apps can show only songs of the library. So streams and songs that are gone are left out, and positions count
/// without them; an edit leaves them where they are.
@EventLoop
public struct UserPlaylists {
    /// A playlist with the totals of the songs that an app can show.
    public struct Summary: Sendable {
        public let playlist: Playlist
        public let ownerName: Text
        public let totals: PlaylistTotals
    }

    /// Changes that are made together. What is nil stays as it is.
    public struct Update: Sendable {
        public var name: Text?
        public var comment: Text?
        public var isPublic: Bool?
        /// Positions among the tracks, as they are before the update.
        public var removed: Set<Int> = []
        public var removesAll = false
        public var appended: [SongID] = []

        public init() {}
    }

    let session: Session

    private var stored: StoredPlaylists { session.service.playlists }

    public func list() async throws -> [Playlist] {
        try session.require(.read)
        return try await stored.all().filter(isVisible)
    }

    public func playlist(_ id: PlaylistID) async throws -> Playlist {
        try session.require(.read)
        let playlist = try await stored.playlist(id)
        guard isVisible(playlist) else { throw PlaylistError.missing }
        return playlist
    }

    public func summary(of id: PlaylistID) async throws -> Summary {
        let (playlist, songs) = try await songs(of: id)
        return try await summary(of: playlist, totals: session.tracks.totals(of: songs))
    }

    public func content(of id: PlaylistID) async throws -> (summary: Summary, tracks: [AlbumTrack]) {
        let (playlist, songs) = try await songs(of: id)
        let tracks = try await session.tracks.tracks(of: songs).compactMap(\.self)
        return (try await summary(of: playlist, totals: PlaylistTotals(of: tracks)), tracks)
    }

    public func create(_ name: Text, songs: [SongID]) async throws -> PlaylistID {
        try session.requireOwnData()
        let playlist = try await stored.create(name, owner: session.user.id, songs: uris(of: songs))
        announce()
        return playlist.id
    }

    public func update(_ id: PlaylistID, _ update: Update) async throws {
        let playlist = try await ownPlaylist(id)
        // A name that will be refused must not leave the other changes made.
        if let name = update.name, name != playlist.name {
            guard StoredPlaylists.isValid(name: name) else { throw PlaylistError.badName }
            guard try await stored.playlist(named: name, owner: playlist.owner) == nil else {
                throw PlaylistError.exists
            }
        }
        let appended = PlaylistEdit.insert(try await uris(of: update.appended), at: nil)
        if update.removesAll || !update.removed.isEmpty {
            let (current, songs) = try await songs(of: id)
            let isShown = try await session.library.songs.areListed(songs.map(\.uri))
            let positions = isShown.indices.filter { isShown[$0] }
            let removed = update.removesAll ? Set(positions.indices) : update.removed
            try await stored.edit(id, ifVersion: current.version, removals(of: removed, among: positions) + [appended])
        } else {
            try await stored.edit(id, ifVersion: nil, [appended])
        }
        defer { announce() }
        try await stored.describe(id, name: update.name, comment: update.comment, isPublic: update.isPublic)
    }

    public func delete(_ id: PlaylistID) async throws {
        try await stored.delete(ownPlaylist(id).id)
        announce()
    }

    /// One for each entry, whether or not an app can show it.
    private func songs(of id: PlaylistID) async throws -> (playlist: Playlist, songs: [Song]) {
        _ = try await playlist(id)
        let (playlist, entries) = try await stored.content(of: id)
        return (playlist, try await session.library.resolve(entries, rule: nil).map(\.entry.song))
    }

    private func summary(of playlist: Playlist, totals: PlaylistTotals) async throws -> Summary {
        let owner = try await session.service.accounts.directory.content().users.first { $0.id == playlist.owner }
        return Summary(playlist: playlist, ownerName: owner?.name ?? "", totals: totals)
    }

    /// From the end, so that none shifts the next, and with neighbours in one step. `positions` are those of the
    /// tracks among all the entries.
    private func removals(of indices: Set<Int>, among positions: [Int]) throws(PlaylistError) -> [PlaylistEdit] {
        var ranges: [Range<Int>] = []
        for index in indices.sorted(by: >) {
            guard positions.indices.contains(index) else { throw .badIndex }
            let position = positions[index]
            if let last = ranges.last, last.lowerBound == position + 1 {
                ranges[ranges.count - 1] = position..<last.upperBound
            } else {
                ranges.append(position..<position + 1)
            }
        }
        return ranges.map(PlaylistEdit.remove)
    }

    private func uris(of songs: [SongID]) async throws -> [SongURI] { try await session.tracks.songs(songs).map(\.uri) }

    private func isVisible(_ playlist: Playlist) -> Bool { playlist.owner == session.user.id || playlist.isPublic }

    private func ownPlaylist(_ id: PlaylistID) async throws -> Playlist {
        try session.requireOwnData()
        let playlist = try await playlist(id)
        guard playlist.owner == session.user.id else {
            throw ServiceError(.forbidden, "This playlist is another user's")
        }
        return playlist
    }

    private func announce() { session.service.events.sendPlaylists(of: session.user.id) }
}

extension Session {
    public var userPlaylists: UserPlaylists { UserPlaylists(session: self) }
}
