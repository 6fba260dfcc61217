import Library
import Model
import Platform

/// Stored playlists by their ids: those of the session's user, and the public ones of others.
///
/// Apps can show only songs of the library. So streams and songs that are gone are left out, and positions count
/// without them; an edit leaves them where they are.
@EventLoop
public struct UserPlaylists {
    /// A playlist with the songs that an app can show.
    public struct Content: Sendable {
        public let playlist: Playlist
        public let ownerName: Text
        public let tracks: [AlbumTrack]
        /// Where each track is among all the entries.
        fileprivate let positions: [Int]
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

    public func content(of id: PlaylistID) async throws -> Content {
        _ = try await playlist(id)
        let (playlist, entries) = try await stored.content(of: id)
        let songs = try await session.library.resolve(entries, rule: nil).map(\.entry.song)
        let found = try await session.tracks.tracks(of: songs)
        let owner = try await session.service.accounts.directory.content().users.first { $0.id == playlist.owner }
        return Content(
            playlist: playlist, ownerName: owner?.name ?? "", tracks: found.compactMap(\.self),
            positions: found.indices.filter { found[$0] != nil })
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
            let content = try await content(of: id)
            let removed = update.removesAll ? Set(content.tracks.indices) : update.removed
            let edits = try removals(of: removed, from: content) + [appended]
            try await stored.edit(id, ifVersion: content.playlist.version, edits)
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

    /// From the end, so that none shifts the next, and with neighbours in one step.
    private func removals(of indices: Set<Int>, from content: Content) throws(PlaylistError) -> [PlaylistEdit] {
        var ranges: [Range<Int>] = []
        for index in indices.sorted(by: >) {
            guard content.positions.indices.contains(index) else { throw .badIndex }
            let position = content.positions[index]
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
