import Library
import Model
import Platform
import Store

/// Songs together with their albums and artists, as apps show them.
@EventLoop
public struct Tracks {
    let session: Session

    /// Nil for each that is not in the library now.
    public func find(_ ids: [SongID]) async throws -> [AlbumTrack?] {
        try session.require(.read)
        let songs = try await session.library.songs(withIDs: ids)
        var found = try await tracks(of: songs.compactMap(\.self)).makeIterator()
        return songs.map { $0 == nil ? nil : found.next().flatMap(\.self) }
    }

    /// Throws unless all of them are in the library.
    public func songs(_ ids: [SongID]) async throws -> [Song] {
        try session.require(.read)
        let songs = try await session.library.songs(withIDs: ids).compactMap(\.self)
        guard songs.count == ids.count else { throw session.missing("song") }
        return songs
    }

    /// Nil for a stream, and for a file that a cue sheet stands for.
    public func tracks(of songs: [Song]) async throws -> [AlbumTrack?] {
        try await session.catalog.tracks(at: songs.map(\.uri))
    }

    /// Of those songs that `tracks(of:)` would find.
    func totals(of songs: [Song]) async throws -> PlaylistTotals {
        let listed = zip(songs, try await session.library.songs.areListed(songs.map(\.uri))).filter(\.1).map(\.0)
        let first = try await tracks(of: Array(listed.prefix(1))).first
        return PlaylistTotals(of: listed, firstAlbum: first??.album.id)
    }

    /// What lies directly in a folder of the library.
    public func content(of folder: SongURI) async throws -> (folders: [SongURI], tracks: [AlbumTrack]) {
        try session.require(.read)
        let index = session.library.songs
        guard folder.isSafeRelativePath else { throw ServiceError.noSuchFolder }
        if !folder.isRoot, try await !index.holds(folder) { throw session.missing("directory") }
        var folders: [SongURI] = []
        var songs: [Song] = []
        for entry in try await index.entries(at: folder, isRecursive: false).allEntries() {
            switch entry {
            case .song(let song): songs.append(song)
            case .folder(let uri, _): folders.append(uri)
            case .playlist: break
            }
        }
        return (folders, try await tracks(of: songs).compactMap(\.self))
    }

    /// None comes twice. A song counts to the year of its album.
    public func random(_ count: Int, genre: Text?, years: ClosedRange<Int>?) async throws -> [AlbumTrack] {
        if let years { return try await random(count, genre: genre, amongAlbumsOf: years) }
        return try await session.catalog.randomTracks(count, inGenre: genre)
    }

    /// Draws from as many albums as songs are wanted. A song counts to the genres of its album here.
    private func random(_ count: Int, genre: Text?, amongAlbumsOf years: ClosedRange<Int>) async throws -> [AlbumTrack]
    {
        let catalog = try session.catalog
        let query =
            if let genre { AlbumQuery(.genre(genre)) } else {
                AlbumQuery(.years(years), order: .random(seed: .random(in: 0...(.max))), window: 0..<count)
            }
        let albums = try await catalog.albums(query).items.filter { $0.details.year.map(years.contains) == true }
        var tracks: [AlbumTrack] = []
        for album in albums.shuffled().prefix(count) { tracks += try await catalog.album(album.id)?.tracks ?? [] }
        return Array(tracks.shuffled().prefix(count))
    }
}

extension Session {
    public var tracks: Tracks { Tracks(session: self) }

    /// The error for an id that names nothing. Apps delete their downloads of what is not found, so that is not said
    /// while a scan may yet bring it back.
    public func missing(_ kind: String) -> ServiceError {
        guard songs.runningUpdate != nil else { return ServiceError(.notFound, "No such \(kind)") }
        return ServiceError(.busy, "No such \(kind) so far; the library is being scanned")
    }
}
