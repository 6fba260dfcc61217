import Model
import Platform
import Store

/// The stars, ratings and plays of the session's user.
@EventLoop
public struct Annotations {
    /// A way to choose and order albums by what the user has done with them.
    public enum Ranking: Sendable { case latestStarred, bestRated, mostPlayed, latestPlayed }

    let session: Session

    private var repository: AnnotationRepository {
        get throws(ServiceError) {
            try session.requireOwnData()
            return session.service.userData.annotations(of: session.user.id)
        }
    }

    /// Items that have none are left out.
    public func of(_ items: [LibraryItem]) async throws -> [LibraryItem: Annotation] {
        try await repository.annotations(of: items)
    }

    public func starredTracks() async throws -> [AlbumTrack] {
        try await session.tracks.find(repository.starredSongs()).compactMap(\.self)
    }

    public func starredArtists() async throws -> [Artist] {
        try await session.catalog.artists(ArtistQuery(.ids(repository.starredArtists()), order: .name)).items
    }

    /// The highest comes first. Albums to which the ranking does not apply are left out.
    public func albums(by ranking: Ranking, window: Range<Int>) async throws -> [Album] {
        try await session.catalog.albums(
            AlbumQuery(.ids(albumIDs(by: ranking, atLeast: window.upperBound)), window: window)
        ).items
    }

    /// As far as there are so many.
    public func albumIDs(by ranking: Ranking, atLeast count: Int) async throws -> [AlbumID] {
        switch ranking {
        case .latestStarred: try await repository.starredAlbums()
        case .bestRated: try await repository.ratedAlbums()
        case .mostPlayed: try await repository.mostPlayedAlbums(atMost: count)
        case .latestPlayed: try await repository.albums(lastPlayedIn: 1...Int.max, atMost: count)
        }
    }

    /// Some albums of which nothing has been heard for a year, though they were here. They change daily.
    public func neglectedAlbums(atMost count: Int) async throws -> [AlbumID] {
        let catalog = try session.catalog
        let yearAgo = Timestamp.now - 365 * Timestamp(Timestamp.secondsPerDay)
        let seed = UInt64(Timestamp.now) / UInt64(Timestamp.secondsPerDay)
        var random = SeededGenerator(seed: seed)
        let oncePlayed = try await repository.albums(lastPlayedIn: 1...Int(yearAgo), atMost: 4 * count)
        var candidates = oncePlayed.shuffled(using: &random)
        let drawn = try await catalog.albums(AlbumQuery(order: .random(seed: seed), window: 0..<2 * count)).items
        candidates += drawn.filter { $0.details.added <= yearAgo }.map(\.id)

        let heard = Set(try await repository.albums(lastPlayedIn: Int(yearAgo) + 1...Int.max, atMost: .max))
        return Array(candidates.distinct.filter { !heard.contains($0) }.prefix(count))
    }

    public func setStarred(_ isStarred: Bool, _ items: [LibraryItem]) async throws {
        try await apply(isStarred ? .star(at: .now) : .unstar, to: items)
    }

    /// Two for each star; zero takes the rating away.
    public func rate(_ item: LibraryItem, _ rating: Int) async throws {
        guard Annotation.ratings.contains(rating) else { throw ServiceError(.invalid, "A rating is 0 to 5 stars") }
        try await apply(.rate(rating), to: [item])
    }

    private func apply(_ change: AnnotationRepository.Change, to items: [LibraryItem]) async throws {
        let ids = LibraryItemIDs(Set(items))
        _ = try await session.tracks.songs(ids.songs)
        let knownArtists = try await session.catalog.artists(ArtistQuery(.ids(ids.artists), window: 0..<0))
        guard knownArtists.total == ids.artists.count else { throw session.missing("artist") }
        var filters: [Text] = []
        for id in ids.albums {
            guard let album = try await session.catalog.album(id) else { throw session.missing("album") }
            // MPD's clients see nobody else's stickers.
            if session.user == .owner { filters += album.stickerFilters }
        }
        try await repository.apply(change, to: items, filters: filters)
        if !ids.artists.isEmpty { session.service.artistsVersion += 1 }
        if ids.songs.isEmpty, filters.isEmpty {
            session.service.events.send(.ownData(of: session.user.id, .sticker))
        } else {
            session.service.events.sendStickers(of: session.user.id)
        }
    }
}

extension Session {
    public var annotations: Annotations { Annotations(session: self) }

    /// Changes with the artists, and with their stars and ratings. Nil while `runningUpdate` is at work on them.
    public var artistsVersion: Int? { songs.runningUpdate == nil ? service.artistsVersion : nil }
}
