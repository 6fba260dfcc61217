import Library
import Model
import Platform

/// What a list of playlists says about the songs of one.
public struct PlaylistTotals: Sendable {
    public let songCount: Int
    public let playTime: Duration
    public let firstAlbum: AlbumID?

    public init(of tracks: [AlbumTrack]) { self.init(of: tracks.map(\.song), firstAlbum: tracks.first?.album.id) }

    init(of songs: [Song], firstAlbum: AlbumID?) {
        songCount = songs.count
        playTime = songs.reduce(.zero) { $0 + ($1.duration ?? .zero) }
        self.firstAlbum = firstAlbum
    }
}

/// A playlist file that a scan has found among the music.
public struct LibraryPlaylist: Sendable {
    public let uri: SongURI
    public let modified: Timestamp
    public let totals: PlaylistTotals
}

/// The playlist files among the music, as apps see them: with the library's songs alone, and never to be changed.
@EventLoop
public struct LibraryPlaylists {
    let session: Session

    /// As they were when first asked for after the latest scan.
    public func list() async throws -> [LibraryPlaylist] {
        try session.require(.read)
        let reading = session.service.libraryPlaylists ?? Task { try await readAll() }
        session.service.libraryPlaylists = reading
        do { return try await reading.value } catch {
            session.service.libraryPlaylists = nil
            throw error
        }
    }

    public func content(of uri: SongURI) async throws -> (playlist: LibraryPlaylist, tracks: [AlbumTrack]) {
        guard let file = try await session.playlists.files().first(where: { $0.uri == uri }) else {
            throw session.missing("playlist")
        }
        do {
            let tracks = try await tracks(in: uri)
            return (LibraryPlaylist(uri: uri, modified: file.modified, totals: PlaylistTotals(of: tracks)), tracks)
        } catch PlaylistError.missing {
            // No scan has seen it go, so its disk may only be away.
            throw ServiceError(.system, "The playlist's file cannot be read now")
        }
    }

    private func readAll() async throws -> [LibraryPlaylist] {
        var playlists: [LibraryPlaylist] = []
        for file in try await session.playlists.files() {
            var found: [Song] = []
            do { found = try await songs(in: file.uri) } catch PlaylistError.malformed { continue } catch {
                // One whose disk is away stays listed, or apps would take it for deleted.
                Log.debug("Failed to read \(file.uri): \(error)")
            }
            let totals = try await session.tracks.totals(of: found)
            playlists.append(LibraryPlaylist(uri: file.uri, modified: file.modified, totals: totals))
        }
        return playlists
    }

    private func tracks(in uri: SongURI) async throws -> [AlbumTrack] {
        try await session.tracks.tracks(of: songs(in: uri)).compactMap(\.self)
    }

    private func songs(in uri: SongURI) async throws -> [Song] {
        let library = session.library
        return try await library.resolve(library.playlist(at: uri, rule: nil), rule: nil).map(\.entry.song)
    }
}

extension Session {
    public var libraryPlaylists: LibraryPlaylists { LibraryPlaylists(session: self) }
}
