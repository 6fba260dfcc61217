import Cataloging
import Model
import Platform
import Store
import Tags

/// The pictures of songs, albums and artists, for every front end. Thumbnails are kept until their files change, the
/// latest also in memory, and each is made once however many ask for it.
public actor Covers {
    /// An image file or a song's file, as it is now.
    private struct Candidate: Hashable {
        let file: FileReference
        let stamp: Int
        let isSong: Bool
    }

    private struct Key: Hashable {
        let candidate: Candidate
        let edge: Thumbnail.Edge

        /// The same in every run.
        var number: UInt64 {
            StableHash(("\(edge.rawValue) \(candidate.stamp) " + candidate.file.uri.text).bytes).value
        }
    }

    /// What an entry costs besides its picture.
    private static let entryBytes = 512
    /// How many songs of an album are asked for its cover.
    private static let mostSongs = 4

    private let library: Library
    private let finder: CoverFinder
    private let store: ThumbnailStore
    private let cacheBytes: Int
    /// When the newer is half full it takes the place of the older, so what is in use stays. Empty for no picture.
    private var newer: [Key: [UInt8]] = [:]
    private var older: [Key: [UInt8]] = [:]
    private var newerBytes = 0
    private var underWay: [Key: Task<[UInt8], Never>] = [:]

    public init(library: Library, cacheBytes: Int, store: ThumbnailStore) {
        self.store = store
        self.library = library
        self.cacheBytes = cacheBytes
        finder = CoverFinder(library: library)
    }

    /// A JPEG that fits the edge. Nil if there is no picture that can be read now.
    public func thumbnail(of subject: PictureSubject, edge: Thumbnail.Edge) async -> [UInt8]? {
        await firstPicture(of: subject) { candidate in
            let jpeg = await self.jpeg(for: Key(candidate: candidate, edge: edge))
            return jpeg.isEmpty ? nil : jpeg
        }
    }

    /// The same picture as its file holds it.
    public func original(of subject: PictureSubject) async -> Picture? {
        await firstPicture(of: subject) { [library] candidate in
            let file = candidate.file
            // A file that cannot be read leaves the choice to the next.
            let picture =
                try? await candidate.isSong ? library.picture(in: file) : library.image(file.uri) { _ in file }
            guard let picture, picture.mayBeFrontCover else { return nil }
            // Only its content may say what it is, since it is served with that type.
            let checked = Picture(declaredType: "", data: picture.data)
            return checked?.mimeType == nil ? nil : checked
        }
    }

    /// Whether its first song's file is out of reach, so that it may have a picture that cannot be read now.
    public func isAway(_ subject: PictureSubject) async throws -> Bool {
        switch subject {
        case .song(let song):
            return try await candidate(FileReference(audioOf: song), isSong: true) == nil
        case .album(let id):
            guard let track = try await library.catalog.album(id)?.tracks.first else { return false }
            return try await isAway(.song(track.song))
        case .artist(let id):
            guard let album = try await library.catalog.artist(id)?.albums.first else { return false }
            return try await isAway(.album(album.id))
        }
    }

    private func firstPicture<Value: Sendable>(
        of subject: PictureSubject, read: @Sendable (Candidate) async -> Value?
    ) async -> Value? {
        do {
            switch subject {
            case .song(let song):
                let album = try await library.catalog.tracks(at: [song.uri])[0]?.album
                if let own = try await picture(of: song, on: album, read: read) { return own }
                // The songs of a folder without Album tags need have nothing to do with each other.
                guard let album, album.details.isTitled else { return nil }
                return try await picture(of: album.id, besides: song, read: read)
            case .album(let id):
                return try await picture(of: id, besides: nil, read: read)
            case .artist(let id):
                guard let artist = try await library.catalog.artists(ArtistQuery(.ids([id]))).items.first else {
                    return nil
                }
                return try await first(among: finder.portraits(of: artist), read: read)
            }
        } catch {
            Log.debug("No cover: \(error)")
            return nil
        }
    }

    /// That of the album's first song that has one. The first song of each folder is asked before the others.
    private func picture<Value: Sendable>(
        of id: AlbumID, besides asked: Song?, read: @Sendable (Candidate) async -> Value?
    ) async throws -> Value? {
        guard let content = try await library.catalog.album(id) else { return nil }
        var folders = Set(asked.map { [$0.audioFile.parent] } ?? [])
        let songs = content.tracks.map(\.song).filter { $0.audioFile != asked?.audioFile }
        for song in songs.filter({ folders.insert($0.audioFile.parent).inserted }).prefix(Self.mostSongs) {
            if let found = try await picture(of: song, on: content.album, read: read) { return found }
        }
        for song in songs.prefix(Self.mostSongs) {
            if let found = try await embeddedPicture(of: song, read: read) { return found }
        }
        return nil
    }

    /// The song's own picture, or else one that lies near it.
    private func picture<Value: Sendable>(
        of song: Song, on album: Album?, read: @Sendable (Candidate) async -> Value?
    ) async throws -> Value? {
        if let own = try await embeddedPicture(of: song, read: read) { return own }
        var folders = [song.audioFile.parent]
        // A cue sheet may lie in another folder than its image.
        if song.uri.isInLibrary, song.audioFile != song.uri { folders.append(song.uri.parent.parent) }
        for folder in folders.distinct {
            if let found = try await first(among: finder.covers(for: folder, album: album), read: read) { return found }
        }
        return nil
    }

    private func embeddedPicture<Value: Sendable>(
        of song: Song, read: @Sendable (Candidate) async -> Value?
    ) async throws -> Value? {
        guard let candidate = try await candidate(FileReference(audioOf: song), isSong: true) else { return nil }
        return await read(candidate)
    }

    private func first<Value: Sendable>(
        among images: [SongURI], read: @Sendable (Candidate) async -> Value?
    ) async throws -> Value? {
        for uri in images {
            let candidate = try await candidate(uri.isAbsolute ? .admitted(uri) : .original(uri), isSong: false)
            if let candidate, let found = await read(candidate) { return found }
        }
        return nil
    }

    /// Nil for a file that is gone or may not be read. Throws if its disk hangs.
    private func candidate(_ named: FileReference, isSong: Bool) async throws -> Candidate? {
        let music = library.music
        return try await runBlocking(on: music.disk(of: named), atMost: CoverFinder.patience) {
            // An image's copy stands in while its source is away.
            let file = isSong || named.uri.isAbsolute ? named : try music.reference(to: named.uri, rule: nil)
            guard let located = try? music.locate(file) else { return nil }
            return Candidate(file: file, stamp: located.status.stamp, isSong: isSong)
        }
    }

    private func jpeg(for key: Key) async -> [UInt8] {
        if let known = newer[key] { return known }
        if let known = older[key] { return remember(known, for: key) }
        if let task = underWay[key] { return await task.value }
        let task = Task {
            defer { underWay[key] = nil }
            if let stored = await store.jpeg(for: key.number) { return remember(stored, for: key) }
            do throws(TagError) {
                let jpeg = try await library.thumbnail(of: key.candidate.file, edge: key.edge).jpeg
                if !jpeg.isEmpty { await store.keep(jpeg, for: key.number) }
                return remember(jpeg, for: key)
            } catch {
                Log.debug("No cover from \(key.candidate.file.uri): \(error)")
                return error.isTransient ? [] : remember([], for: key)
            }
        }
        underWay[key] = task
        return await task.value
    }

    private func remember(_ jpeg: [UInt8], for key: Key) -> [UInt8] {
        if newerBytes > cacheBytes / 2 {
            older = newer
            newer = [:]
            newerBytes = 0
        }
        newer[key] = jpeg
        newerBytes += Self.entryBytes + jpeg.count
        return jpeg
    }
}
