import Library
import Listening
import Model
import Platform
import Store

/// Moves the owner in from another music program. A client hands over that program's library piece by piece, and then
/// has it taken.
@EventLoop
public struct Migration {
    private static let mostTracks = 2_000_000
    private static let mostPlaylistEntries = 20_000_000

    let session: Session

    private var stored: StoredPlaylists { session.service.playlists }
    private var repository: MigrationRepository { session.service.userData.migration }

    public func add(_ track: ForeignLibrary.Track) throws(ServiceError) {
        try session.requireOwner()
        guard session.foreignLibrary.tracks.count < Self.mostTracks else {
            throw ServiceError(.tooLarge, "Over the limit of \(Self.mostTracks) tracks")
        }
        guard Annotation.ratings.contains(track.rating), track.like <= Annotation.starLike else {
            throw ServiceError(.invalid, "A rating is 0 to 10, and a like 0 to 2")
        }
        session.foreignLibrary.tracks.append(track)
    }

    /// A long one may come in parts, one after another and with the same key.
    public func add(_ playlist: ForeignLibrary.Playlist) throws(ServiceError) {
        try session.requireOwner()
        guard playlist.tracks.allSatisfy(session.foreignLibrary.tracks.indices.contains) else {
            throw ServiceError(.invalid, "The playlist names a track that has not been sent")
        }
        guard session.foreignLibrary.playlists.reduce(0, { $0 + 1 + $1.tracks.count }) < Self.mostPlaylistEntries else {
            throw ServiceError(.tooLarge, "Over the limit of \(Self.mostPlaylistEntries) entries in playlists")
        }
        if let last = session.foreignLibrary.playlists.indices.last,
            session.foreignLibrary.playlists[last].key == playlist.key
        {
            session.foreignLibrary.playlists[last].tracks += playlist.tracks
        } else {
            session.foreignLibrary.playlists.append(playlist)
        }
    }

    /// Takes what has been handed over, except what an earlier run has taken. New dates show when the update that this
    /// starts has ended.
    public func finish(isDryRun: Bool) async throws -> MigrationReport {
        try session.requireOwner()
        let foreign = exchange(&session.foreignLibrary, with: ForeignLibrary())
        let all = try await session.library.songs.songs(matching: SongQuery(.everything)).allSongs()
        let songs = try await ThreadPool.computation.run {
            var matcher = TrackMatcher(songs: all)
            return foreign.tracks.map { matcher.song(for: $0) }
        }
        var report = MigrationReport()
        report.missing = songs.indices.filter { songs[$0] == nil }
        let matches = zip(foreign.tracks, songs).compactMap { track, song in song?.id.map { (track: track, song: $0) } }
        if isDryRun {
            try await repository.take(matches, isDryRun: true, into: &report)
        } else {
            try await session.service.updater.redateSongs {
                try await repository.take(matches, isDryRun: false, into: &report)
            }
            session.service.events.send(.stickers)
        }
        for playlist in foreign.playlists {
            let found = playlist.tracks.compactMap { songs[$0] }
            // A later run takes it, if its songs have come by then.
            if found.isEmpty, !playlist.tracks.isEmpty { continue }
            if try await take(playlist, with: found, isDryRun: isDryRun) { report.playlists += 1 }
        }
        if report.playlists > 0, !isDryRun { session.service.events.send(.playlists) }
        return report
    }

    /// Returns whether it is new or has changed. One that the owner has changed or deleted in rondo stays as it is.
    private func take(_ playlist: ForeignLibrary.Playlist, with songs: [Song], isDryRun: Bool) async throws -> Bool {
        let hash = Self.hash(of: songs)
        if let (id, given) = try await repository.playlist(withKey: playlist.key) {
            guard given != hash, try await self.hash(ofPlaylist: id) == given else { return false }
            if isDryRun { return true }
            try await stored.edit(id, ifVersion: nil, [.remove(.everything), .insert(songs.map(\.uri), at: nil)])
            try await repository.note(playlist: id, songs: hash, withKey: playlist.key)
            return true
        }
        let smartNames = try await session.smartPlaylists.custom().map(\.name)
        for name in (1...).lazy.map({ StoredPlaylists.name(like: playlist.name, attempt: $0) })
        where !smartNames.contains(name) {
            let existing = try await stored.playlist(named: name)
            // The same songs under the same name are the same playlist, perhaps of a run that was interrupted.
            if let existing, try await self.hash(ofPlaylist: existing.id) != hash { continue }
            if let existing, try await repository.hasMade(existing.id) { continue }
            if isDryRun { return existing == nil }
            let id =
                if let existing { existing.id } else {
                    try await stored.create(name, owner: .owner, songs: songs.map(\.uri)).id
                }
            try await repository.note(playlist: id, songs: hash, withKey: playlist.key)
            return existing == nil
        }
        return false
    }

    /// Nil if there is no such playlist.
    private func hash(ofPlaylist id: PlaylistID) async throws -> Int? {
        do {
            return Self.hash(
                of: try await session.library.resolve(stored.content(of: id).content, rule: nil).map(\.entry.song))
        } catch PlaylistError.missing {
            return nil
        }
    }

    private static func hash(of songs: [Song]) -> Int { songs.reduce(0) { StableHash.of($0, $1.id?.rawValue ?? 0) } }
}

extension Session {
    public var migration: Migration { Migration(session: self) }
}
