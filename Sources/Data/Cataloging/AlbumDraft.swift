import Model

/// An album as its songs describe it, before it and its artists have ids.
public struct AlbumDraft: Sendable {
    /// An artist's part in the album.
    public struct Contributor: Sendable {
        public var name: CreditedName
        public var roles: ArtistRoles = []
        public var songCount = 0
    }

    public struct Member: Sendable {
        public let song: CatalogSong
        public let number: Int?
        /// The song's performers and composers, as positions in `contributors`.
        public let credits: [(contributor: Int, role: ArtistRoles)]
    }

    public struct GenreShare: Sendable {
        public let name: Text
        public let key: Text
        public let songCount: Int
    }

    /// More album artists than this, each with only a part of the album, are various artists.
    private static let mostSharers = 3

    public private(set) var details = Album.Details()
    /// In the order in which they are played.
    public private(set) var members: [Member] = []
    /// The album's artists come first, and there is at least one.
    public private(set) var contributors: [Contributor] = []
    public let genres: [GenreShare]
    private var contributorPlaces: [Text: Int] = [:]

    init(_ unordered: [CatalogSong]) {
        let songs = TrackOrder.sorted(unordered)
        let runs = songs.runs.map { Run(tags: $0.tags, songs: $0.songs) }
        genres = Self.genres(of: runs)
        let (artists, credit) = Self.artists(of: runs)
        for artist in artists { _ = add(artist, as: .albumArtist) }
        details.credit = credit
        describe(songs, runs)
        addMembers(runs, numbers: TrackOrder.numbers(of: songs))
    }

    private struct Run {
        let tags: AlbumTags
        let songs: ArraySlice<CatalogSong>
    }

    private mutating func describe(_ songs: [CatalogSong], _ runs: [Run]) {
        func mostFrequent(_ value: (AlbumTags) -> Text) -> Text {
            if runs.count == 1 { return value(runs[0].tags) }
            return Self.byFrequency(runs.filter { !value($0.tags).isEmpty }) { value($0.tags) }.first
                .map { value($0[0].tags) } ?? ""
        }
        let title = mostFrequent(\.title)
        let folder = runs[0].tags.folder.home
        details.isTitled = !title.isEmpty
        details.title = details.isTitled ? title : folder.isRoot ? "Unknown Album" : folder.name
        let sortTitle = mostFrequent(\.sortTitle)
        details.sortTitle = sortTitle.isEmpty ? Names.withoutArticle(details.title) : sortTitle
        details.date = runs.allSatisfy { $0.tags.date == runs[0].tags.date } ? runs[0].tags.date : ""
        details.year = runs.compactMap(\.tags.year).max()
        details.genres = genres.map(\.name)
        details.isCompilation = contributors[0].name.key == Names.variousKey || runs.allSatisfy(\.tags.isCompilation)
        details.musicBrainzID = mostFrequent(\.release)
        details.format = mostFrequent(\.format)
        details.songCount = songs.count
        details.discCount = 1 + zip(songs, songs.dropFirst()).count { $0.disc ?? 1 != $1.disc ?? 1 }
        details.playTime = .microseconds(songs.reduce(0) { $0 &+ ($1.song.microseconds ?? 0) })
        details.added = songs.reduce(0) { max($0, $1.song.added ?? 0) }
        details.modified = songs.reduce(0) { max($0, $1.song.modified ?? 0) }
        details.firstSong = songs[0].song.uri
    }

    private mutating func addMembers(_ runs: [Run], numbers: [Int?]) {
        let albumArtistCount = contributors.count
        members.reserveCapacity(numbers.count)
        for run in runs {
            let performers = run.tags.artists.main.isEmpty ? run.tags.albumArtists : run.tags.artists
            var shared = performers.main.map { add($0, as: .songArtist) }
            shared += performers.guests.map { add($0, as: .guest) }
            shared += run.tags.composers.main.map { add($0, as: .composer) }
            for song in run.songs {
                var credits = shared
                for guest in song.song.guestsInTitle {
                    let place = contributorPlaces[guest.key]
                    if !credits.contains(where: { $0.contributor == place && $0.role != .composer }) {
                        credits.append(add(guest, as: .guest))
                    }
                }
                for (index, credit) in credits.enumerated()
                where !credits[..<index].contains(where: { $0.contributor == credit.contributor }) {
                    contributors[credit.contributor].songCount += 1
                }
                members.append(Member(song: song, number: numbers[members.count], credits: credits))
            }
        }
        for index in 0..<albumArtistCount { contributors[index].songCount = members.count }
    }

    private mutating func add(_ name: CreditedName, as role: ArtistRoles) -> (contributor: Int, role: ArtistRoles) {
        let place = contributorPlaces[name.key] ?? contributors.count
        if place == contributors.count {
            contributorPlaces[name.key] = place
            contributors.append(Contributor(name: name))
        }
        contributors[place].roles.formUnion(role)
        if contributors[place].name.sortName.isEmpty { contributors[place].name.sortName = name.sortName }
        if contributors[place].name.musicBrainzID.isEmpty {
            contributors[place].name.musicBrainzID = name.musicBrainzID
        }
        return (place, role)
    }

    /// The album artists, or else those who are a main artist of most songs.
    private static func artists(of runs: [Run]) -> (artists: [CreditedName], credit: [Text]) {
        let tagged = byFrequency(runs.filter { !$0.tags.albumArtists.main.isEmpty }, \.tags.albumArtists.key)
        if let most = tagged.first {
            let isMajority = 2 * count(most) > count(tagged.flatMap(\.self))
            guard isMajority || tagged.count <= mostSharers && !most[0].tags.isCompilation else {
                return ([.various], [])
            }
            let chosen = (isMajority ? [most] : tagged).map { byFrequency($0, \.tags.albumArtistValues)[0][0].tags }
            return (chosen.flatMap(\.albumArtists.main), chosen.flatMap(\.albumArtistValues))
        }
        let named = runs.filter { !$0.tags.artists.main.isEmpty }
        if named.isEmpty { return ([.unknown], []) }
        // A compilation is somebody's own only if they are on all of it.
        let least = runs.contains(where: \.tags.isCompilation) ? count(named) : count(named) / 2 + 1
        let artists = named.flatMap { run in run.tags.artists.main.map { (name: $0, songs: run.songs.count) } }
            .grouped(by: \.name.key).filter { $0.reduce(0) { $0 + $1.songs } >= least }.map { $0[0].name }
        return artists.isEmpty ? ([.various], []) : (artists, artists.map(\.name))
    }

    private static func genres(of runs: [Run]) -> [GenreShare] {
        let shares = runs.flatMap { run in
            run.tags.genres.map { GenreShare(name: $0, key: Names.key($0), songCount: run.songs.count) }
                .grouped(by: \.key).map { $0[0] }
        }
        return shares.grouped(by: \.key)
            .map { GenreShare(name: $0[0].name, key: $0[0].key, songCount: $0.reduce(0) { $0 + $1.songCount }) }
            .sorted { $0.songCount > $1.songCount }
    }

    /// Groups of runs, with the one that has most songs first.
    private static func byFrequency<Key: Hashable>(_ runs: [Run], _ key: (Run) -> Key) -> [[Run]] {
        runs.count == 1 ? [runs] : runs.grouped(by: key).sorted { count($0) > count($1) }
    }

    private static func count(_ runs: [Run]) -> Int { runs.reduce(0) { $0 + $1.songs.count } }
}

extension Song {
    fileprivate var guestsInTitle: [CreditedName] {
        let hasBracket = hasValue(of: TagSet(tag: .title)) { _, title in
            for index in title.indices where title[index] == "(" || title[index] == "[" { return true }
            return false
        }
        guard hasBracket, let title = firstValue(of: .title) else { return [] }
        return Credit.guests(inTitle: title).filter { $0.key != Names.unknownKey }
    }

    /// The keys of its genres, as `AlbumDraft.GenreShare` has them.
    public var genreKeys: [Text] { genres.map(Names.key) }
}
