import Library
import Model
import Platform

/// Finds the playlist that a name stands for, and the songs that its entries do.
@EventLoop
struct PlaylistReader {
    private static let batchSize = 4096

    let session: Session

    /// A stored playlist comes before a smart one, and that before a file of that name.
    func read(_ name: Text, in range: Range<Int>, _ body: ([PlaylistItem]) async throws -> Void) async throws {
        if let stored = try await session.service.playlists.content(of: name, owner: session.user.id, in: range) {
            return try await resolve(stored, body)
        }
        if let smart = try await session.smartPlaylists.named(name) {
            let songs = Array(try await session.smartPlaylists.songs(of: smart)[window: range])
            let reservation = try MemoryReservation(bytes: songs.reduce(0) { $0 + $1.packed.count })
            defer { withExtendedLifetime(reservation) {} }
            for batch in songs.batches(of: Self.batchSize) {
                try await body(batch.map { PlaylistItem(entry: QueueEntry($0), isFound: true) })
            }
            return
        }
        let uri = try await session.locator.locate(name)
        if uri.isStream { return try await body(Array(items(at: uri)[window: range])) }
        guard session.locator.mayRead(uri) else { throw PlaylistError.missing }
        var playlist = try await session.library.playlist(at: uri, rule: session.peer.fileRule)
        playlist.entries = Array(playlist.entries[window: range])
        try await resolve(playlist, body)
    }

    func items(at address: SongURI) async throws -> [PlaylistItem] {
        if let fetched = session.prefetched.remotePlaylists[address] { return try fetched.get() }
        return try await session.library.remotePlaylist(at: address)
    }

    private func resolve(_ playlist: consuming PlaylistContent, _ body: ([PlaylistItem]) async throws -> Void)
        async throws
    {
        let reservation = try MemoryReservation(bytes: playlist.size)
        defer { withExtendedLifetime(reservation) {} }
        for batch in playlist.entries.batches(of: Self.batchSize) {
            playlist.entries = batch
            try await body(session.library.resolve(playlist, rule: session.peer.fileRule))
        }
    }
}
