import Library
import Listening
import Model
import Platform
import Store

/// The analysis of songs, and the ways to find more of what one likes.
@EventLoop
public struct Discovery {
    /// A song, and how much it sounds like another: from zero to one.
    public typealias Match = (track: AlbumTrack, similarity: Double)

    private static let mostSongs = 500
    /// So many songs stand for an album or an artist.
    private static let seedCount = 4

    let session: Session

    private var analyzer: Analyzer { session.service.analyzer }

    /// It may download all that a cloud holds, so only the owner can ask for it.
    public func analyzeEverything() throws(ServiceError) {
        try session.requireOwner()
        analyzer.analyzeEverything()
    }

    public func analysisStatus() throws(ServiceError) -> AnalysisStatus {
        try session.require(.read)
        return analyzer.progress
    }

    /// What has been measured, for those of the songs whose tags lack a gain.
    public func measuredGains(of songs: [Song]) async throws -> [SongID: GainLevels] {
        try session.require(.read)
        return try await analyzer.gains(of: songs)
    }

    /// By sound alone, with the nearest first. A song that has not been analysed has none.
    public func soundingLike(_ id: SongID, count: Int) async throws -> [Match] {
        try await tracks(of: analyzer.sounds.nearest(to: current(id), count: min(count, Self.mostSongs)))
    }

    /// From one song to the other in small steps of sound, with both of them.
    public func path(from start: SongID, to end: SongID, count: Int) async throws -> [Match] {
        try await tracks(
            of: analyzer.sounds.path(from: current(start), to: current(end), count: min(count, Self.mostSongs)))
    }

    /// Songs that go well after a song, or with an album or an artist: by sound, tags and the user's history.
    public func radio(for item: LibraryItem, count: Int) async throws -> [AlbumTrack] {
        let radio = session.service.radio(of: session.user.id)
        let count = min(count, Self.mostSongs)
        let whole: CatalogItem
        switch item {
        case .song(let id):
            let songs = try await session.tracks.songs([id])
            return try await radio.songs(like: songs, after: songs, count: count)
        case .album(let id): whole = .album(id)
        case .artist(let id): whole = .artist(id)
        }
        let songs = try await session.catalog.songs(of: [whole])[0]
        guard !songs.isEmpty else { throw session.missing("album or artist") }
        return try await radio.songs(like: Array(songs.shuffled().prefix(Self.seedCount)), after: [], count: count)
    }

    /// The songs of an artist that the user has played or loves, with the most played first.
    public func topSongs(ofArtistNamed name: Text, count: Int) async throws -> [AlbumTrack] {
        try session.requireOwnData()
        let plays = SmartRules.Opinion(.playCount)
        let isTheirs = SmartRules.Rule.song(.text(TextCondition(.tag(.artist), .equals, name, folding: .accents)))
        let isKnown = SmartRules.Rule.any([.opinion(plays, in: 1...Int.max), .opinion(.init(.isLoved), in: 1...1)])
        let rules = SmartRules(
            .all([isTheirs, isKnown]), order: [.opinion(plays, isDescending: true)],
            limit: .count(min(count, Self.mostSongs)))
        let songs = try await session.smartSelection.songs(of: rules, playlists: [:], seed: 0)
        return try await session.tracks.tracks(of: songs).compactMap(\.self)
    }

    /// The artist's songs, with those first that the user has played most, loves or has rated best.
    public func topSongs(of artist: ArtistID, count: Int) async throws -> [Song] {
        let known = try await session.catalog.artists(ArtistQuery(.ids([artist]), window: 0..<0))
        guard known.total > 0 else { throw session.missing("artist") }
        let kinds: [SmartRules.Opinion.Kind] = session.hasOwnData ? [.playCount, .isLoved, .stars] : []
        // Without a word from the user, the songs that open albums say more than one whole album does.
        let order =
            kinds.map { SmartRules.Order.opinion(.init($0), isDescending: true) } + [
                .song(.tag(.track), isDescending: false)
            ]
        let rules = SmartRules(
            .song(.member(of: .artist(artist))), order: order, limit: .count(min(count, Self.mostSongs)))
        return try await session.smartSelection.songs(of: rules, playlists: [:], seed: 0)
    }

    /// An app may hold an id that a song had only for a while.
    private func current(_ id: SongID) async throws -> SongID { try await session.tracks.songs([id])[0].id ?? id }

    private func tracks(of matches: [SoundIndex.Match]) async throws -> [Match] {
        zip(try await session.tracks.find(matches.map(\.song)), matches).compactMap { track, match in
            track.map { ($0, match.similarity) }
        }
    }
}

extension Session {
    public var discovery: Discovery { Discovery(session: self) }
}

extension Service {
    /// Whether songs can be found by their sound, now or once they have been analysed.
    public var knowsSounds: Bool { analyzer.isInUse }

    func radio(of user: UserID) -> SongRadio {
        SongRadio(library: library, sounds: analyzer.sounds, userData: userData, user: user)
    }
}
