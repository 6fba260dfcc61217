import Library
import Model
import Platform
import Tags

/// Covers and sound of the library's songs, for whoever plays them elsewhere.
@EventLoop
public struct Media {
    /// More than most stations have.
    private static let stationKilobits = 192

    let session: Session

    public func song(_ uri: SongURI) async throws -> Song {
        guard let song = try await session.songs.named([uri])[0] else { throw ServiceError.noSuchSong }
        return song
    }

    /// A JPEG of a cover or an artist's picture. An `edge` that is not on offer gives the medium one.
    public func cover(of subject: PictureSubject, edge: Int?) async throws -> [UInt8]? {
        try session.require(.read)
        return await session.service.covers.thumbnail(of: subject, edge: edge.flatMap(Thumbnail.Edge.init) ?? .medium)
    }

    /// Most libraries have no portraits, and an artist is known as well by the cover of their newest album.
    public func portraitOrCover(of artist: ArtistID, edge: Int?) async throws -> [UInt8]? {
        if let portrait = try await cover(of: .artist(artist), edge: edge) { return portrait }
        let newest = AlbumQuery(.artist(artist, .albumArtist), order: .date, isDescending: true, window: 0..<1)
        guard !artist.isPlaceholder, let album = try await session.catalog.albums(newest).items.first else {
            return nil
        }
        return try await cover(of: .album(album.id), edge: edge)
    }

    /// The same picture as its file holds it, with the type that its content shows.
    public func originalCover(of subject: PictureSubject) async throws -> Picture? {
        try session.require(.read)
        return await session.service.covers.original(of: subject)
    }

    /// For an app: the smallest thumbnail that fills a square of this size, or else the original. An app stops asking
    /// for a picture that is not found, so that is not said while its disk is away.
    public func picture(of subject: PictureSubject, covering size: Int?) async throws -> Picture {
        let edges: [Thumbnail.Edge] = [.small, .medium, .large]
        let found =
            if let size, let edge = edges.first(where: { $0.rawValue >= size }) {
                try await cover(of: subject, edge: edge.rawValue).map { Picture(mimeType: "image/jpeg", data: $0) }
            } else {
                try await originalCover(of: subject)
            }
        if let found { return found }
        guard try await session.service.covers.isAway(subject) else { throw session.missing("picture") }
        throw ServiceError(.system, "The picture's disk cannot be read now")
    }

    /// Those with times come first.
    public func lyrics(of song: Song) async throws -> [Lyrics] {
        try session.require(.read)
        return try await session.library.lyrics(of: song)
    }

    /// For apps that name a song only by its tags. Nil if no such song has any.
    public func lyrics(ofTitle title: Text, by artist: Text?) async throws -> (song: Song, lyrics: Lyrics)? {
        let conditions = [(Tag.title, title), (.artist, artist)].compactMap { tag, value in
            value.map { Filter.text(TextCondition(.tag(tag), .equals, $0, folding: .accents)) }
        }
        for song in try await session.songs.matching(SongQuery(.all(conditions), window: 0..<8)).allSongs() {
            if let lyrics = try await lyrics(of: song).first { return (song, lyrics) }
        }
        return nil
    }

    public func chapters(of song: Song) async throws -> [Chapter] {
        try session.require(.read)
        return try await session.library.chapters(of: song)
    }

    /// Where the song's file is, for the owner's desktop. Nil for others, and for a stream.
    public func path(of song: Song) -> FilePath? {
        session.isOwner && !song.uri.isStream ? session.library.music.path(of: song) : nil
    }

    /// The song's file as it is. A track of a cue sheet has no file of its own, and comes as WAV.
    public func original(of song: Song) async throws -> ByteSource {
        if song.hasRange { return try await wave(of: song) }
        return try await sound { try await $0.original(of: song) }
    }

    /// The song's sound as a 16-bit WAV file.
    public func wave(of song: Song) async throws -> ByteSource {
        try await sound { try await $0.wave(of: song) }
    }

    /// The song from `start` on, in the encoding that `Encoding.choose` has given. Nil stands for the original.
    public func audio(of song: Song, as encoding: Encoding?, from start: Duration = .zero) async throws -> ByteSource {
        guard let encoding else { return try await original(of: song) }
        return try await sound { try await $0.transcode(song, as: encoding, from: start) }
    }

    /// A station as MP3, which every browser plays without a length. It takes the right that playing it in a room does,
    /// unless it is one of the server's stations.
    public func relay(_ address: SongURI, kilobits limit: Int?) async throws -> ByteSource {
        let isListed = try await session.stations.all().contains { $0.station.address == address.text }
        if !isListed { try session.require(.add) }
        guard address.isStream else { throw ServiceError(.notFound, "This is no station's address") }
        let stream = try await session.locator.locate(address.text)
        return try await session.library.transcode(
            stream: stream, as: Encoding(.mp3, atMost: limit ?? Self.stationKilobits))
    }

    private func sound(_ open: (Library) async throws -> ByteSource) async throws -> ByteSource {
        try session.require(.read)
        do { return try await open(session.library) } catch {
            guard (error as? SystemError)?.isMissingFile == true else { throw error }
            throw ServiceError(.notFound, "The song's file is not there")
        }
    }
}
