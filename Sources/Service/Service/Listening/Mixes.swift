import Listening
import Model
import Platform
import Store

/// Chooses the mixes that suit the user's library today.
@EventLoop
public struct Mixes {
    /// A mix, and some albums that can stand for it in a picture.
    public typealias Offer = (playlist: SmartPlaylist, albums: [AlbumID])

    private static let genreCount = 4
    private static let decadeCount = 2
    /// The day's genres and decades are drawn from so many of the largest.
    private static let choice = 8
    /// With fewer songs, a mix would be the same every day.
    private static let fewestSongs = 10
    private static let fewestAlbums = 2
    private static let covers = 0..<4

    let session: Session

    public func today() async throws -> [Offer] {
        let catalog = try session.catalog
        let seed = UInt64(Timestamp.now) / UInt64(Timestamp.secondsPerDay)
        var random = SeededGenerator(seed: seed)
        let genres = try await catalog.genres().filter { $0.songCount >= Self.fewestSongs }
            .filter { !Song.spokenGenres.contains($0.name.lowercasedASCII) }
            .sorted { $0.songCount > $1.songCount }.prefix(Self.choice).shuffled(using: &random).prefix(Self.genreCount)
        let albumsByDecade = Dictionary(
            try await catalog.years().map { ($0.year / 10 * 10, $0.albums) }, uniquingKeysWith: +)
        let decades = albumsByDecade.filter { $0.value >= Self.fewestAlbums }
            .sorted { ($0.value, $0.key) > ($1.value, $1.key) }.prefix(Self.choice).shuffled(using: &random)
            .prefix(Self.decadeCount).map(\.key)

        var chosen = session.hasOwnData ? try await personal(using: &random) : []
        chosen += genres.map { (.genre($0.name), .genre($0.name)) }
        chosen += decades.map { (.decade($0), .years($0...$0 + 9)) }
        var offers: [Offer] = []
        for (mix, albums) in chosen {
            let query = AlbumQuery(albums, order: .random(seed: seed), window: Self.covers)
            offers.append((SmartPlaylist(mix), try await catalog.albums(query).items.map(\.id)))
        }
        return offers
    }

    private func personal(using random: inout SeededGenerator) async throws -> [(Mix, AlbumQuery.Selection)] {
        let annotations = session.service.userData.annotations(of: session.user.id)
        var mixes: [(Mix, AlbumQuery.Selection)] = []
        let loved = try await annotations.starredSongs()
        if loved.count >= Self.fewestSongs {
            let some = Array(loved.shuffled(using: &random).prefix(Self.fewestSongs))
            mixes.append((.favourites, .ids(try await session.tracks.find(some).compactMap { $0?.album.id })))
        }
        if try await annotations.hasPlays() {
            mixes.append((.unheard, .all))
        }
        return mixes
    }
}

extension Session {
    public var mixes: Mixes { Mixes(session: self) }
}
