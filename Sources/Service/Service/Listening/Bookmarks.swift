import Model
import Platform
import Store

/// Where the session's user has left off: bookmarks in songs, and the queue that an app has saved.
@EventLoop
public struct Bookmarks {
    let session: Session

    private var repository: BookmarkRepository {
        get throws(ServiceError) {
            try session.requireOwnData()
            return session.service.userData.bookmarks(of: session.user.id)
        }
    }

    /// A song that is gone keeps its bookmark for its return, but is not listed.
    public func all() async throws -> [(bookmark: Bookmark, track: AlbumTrack)] {
        let bookmarks = try await repository.bookmarks()
        let tracks = try await session.tracks.find(bookmarks.map(\.song))
        return zip(bookmarks, tracks).compactMap { bookmark, track in track.map { (bookmark, $0) } }
    }

    public func set(in song: SongID, at position: Duration, comment: Text) async throws {
        _ = try await session.tracks.songs([song])
        try await store(position, in: song, comment: comment)
    }

    public func remove(from song: SongID) async throws { try await store(nil, in: song) }

    /// Where a player is to begin. Nil for a song that always begins at its beginning.
    public func placeToResume(in song: Song) async throws -> Duration? {
        guard song.resumes, let id = song.id else { return nil }
        return try await repository.position(in: id).flatMap(song.placeToResume) ?? .zero
    }

    /// For a player that says where it is. Only a song that resumes keeps that. A report that comes late
    /// gives way to a place that has been stored since.
    public func keepPlace(_ elapsed: Duration, in song: Song, secondsAgo: Int? = nil) async throws {
        guard song.resumes, let id = song.id else { return }
        if let secondsAgo, let stored = try await repository.bookmarks().first(where: { $0.song == id }),
            stored.changed > .now - Timestamp(secondsAgo)
        {
            return
        }
        try await store(song.placeToResume(after: elapsed), in: id)
    }

    private func store(_ position: Duration?, in song: SongID, comment: Text? = nil) async throws {
        try await repository.set(in: song, at: position, comment: comment)
        session.service.events.sendStickers(of: session.user.id)
    }

    /// Without the songs that are gone. If the current one is, the next takes its place.
    public func savedQueue() async throws -> (queue: SavedQueue, tracks: [AlbumTrack]) {
        var queue = try await repository.savedQueue() ?? SavedQueue(songs: [])
        let found = try await session.tracks.find(queue.songs)
        let tracks = found.compactMap(\.self)
        if !found.indices.contains(queue.current) || found[queue.current] == nil { queue.position = .zero }
        let earlier = found.prefix(max(0, queue.current)).count { $0 != nil }
        queue.current = earlier < tracks.count ? earlier : 0
        queue.songs = tracks.compactMap(\.song.id)
        return (queue, tracks)
    }

    /// An app's queue may hold a download of a song that has left the library, so its songs are not checked.
    public func save(_ queue: SavedQueue) async throws {
        guard queue.songs.isEmpty || queue.songs.indices.contains(queue.current) else {
            throw ServiceError(.invalid, "The current song is not in the queue")
        }
        var dated = queue
        dated.changed = .now
        try await repository.save(dated)
    }
}

extension Session {
    public var bookmarks: Bookmarks { Bookmarks(session: self) }
}
