import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for ways into the library: lists of albums, genres, years, initials and details.
let browsingCommands: [Command] = [
    Command("listalbums", needs: .read, arity: 1...7, run: listAlbums),
    Command("genres", needs: .read) { _, client in
        try await client.stream(client.session.catalog.genres()) { reply, genre in
            reply.field("genre", genre.name)
            reply.field("albums", genre.albumCount)
            reply.field("songs", genre.songCount)
        }
    },
    Command("years", needs: .read) { _, client in
        try await client.stream(client.session.catalog.years()) { reply, entry in
            reply.field("year", entry.year)
            reply.field("albums", entry.albums)
        }
    },
    Command("letters", needs: .read, arity: 1...2) { arguments, client in
        let list = try LetterIndex.List(arguments.next(), sortedBy: arguments.nextIfPresent()?.tag())
        try await client.stream(client.session.catalog.letters(of: list).entries) { reply, entry in
            reply.field("letter", entry.letter)
            reply.field("position", entry.position)
        }
    },
    Command("topsongs", needs: .read, arity: 1...2) { arguments, client in
        let songs = try await client.session.discovery.topSongs(
            of: arguments.next().identifier(), count: arguments.nextIfPresent()?.unsigned() ?? 10)
        let tags = client.preferences.tags
        try await client.stream(songs) { $0.song($1, tags: tags) }
    },
    Command("songdetails", needs: .read, arity: 1...500, run: songDetails),
]

private let longestRanking = 100
private let mostNeglected = 24

@EventLoop private func listAlbums(_ arguments: inout Arguments, _ client: Client) async throws {
    let window = try arguments.takeWindow()
    let order = try arguments.takeOrder()
    let selection = try await albumSelection(&arguments, client.session)
    try arguments.refuseMore()
    try await client.list(albums: AlbumQuery(selection, sortedAs: order, window: window))
}

/// The lists that go by the user's data are empty for a guest who may not see that.
@EventLoop private func albumSelection(_ arguments: inout Arguments, _ session: Session) async throws
    -> AlbumQuery.Selection
{
    func ranked(by ranking: Annotations.Ranking, atMost count: Int) async throws -> AlbumQuery.Selection {
        guard session.hasOwnData else { return .ids([]) }
        return .ids(Array(try await session.annotations.albumIDs(by: ranking, atLeast: count).prefix(count)))
    }
    switch try arguments.next() {
    case "all": return .all
    case "genre": return .genre(try arguments.next())
    case "years":
        let first = try arguments.next().unsigned()
        let last = try arguments.next().unsigned()
        return .years(min(first, last)...max(first, last))
    case "loved": return try await ranked(by: .latestStarred, atMost: .max)
    case "played": return try await ranked(by: .latestPlayed, atMost: longestRanking)
    case "frequent": return try await ranked(by: .mostPlayed, atMost: longestRanking)
    case "neglected":
        return .ids(session.hasOwnData ? try await session.annotations.neglectedAlbums(atMost: mostNeglected) : [])
    default: throw Ack(.argument, "The lists are all, genre, years, loved, played, frequent and neglected")
    }
}

/// A name that is not in the library is left out.
@EventLoop private func songDetails(_ arguments: inout Arguments, _ client: Client) async throws {
    let session = client.session
    let songs = try await session.songs.named(arguments.takeAll().map { SongURI($0) }).compactMap(\.self)
    let measured = try await session.discovery.measuredGains(of: songs)
    let tags = client.preferences.tags
    try await client.stream(songs) { reply, song in
        reply.song(song, tags: tags)
        if let id = song.id { reply.field("songid", id.rawValue) }
        if let size = song.size { reply.field("size", size) }
        if let bitRate = song.bitRate { reply.field("bitrate", bitRate) }
        reply.field("suffix", song.audioFile.suffix)
        if song.resumes { reply.field("resumes", true) }
        let gain = song.statedGain.completed(by: song.id.flatMap { measured[$0] } ?? GainLevels())
        if let decibels = gain.track.decibels { reply.field("trackgain", real: decibels) }
        if let decibels = gain.album.decibels { reply.field("albumgain", real: decibels) }
        if let path = session.media.path(of: song) { reply.field("path", path.text) }
    }
}

extension LetterIndex.List {
    fileprivate init(_ name: Text, sortedBy tag: Tag?) throws(Ack) {
        switch (name, tag) {
        case ("albums", .album): self = .albumsByTitle
        case ("albums", .albumArtist): self = .albumsByArtist
        case ("artists", nil): self = .albumArtists
        case ("composers", nil): self = .composers
        case ("songs", let tag?): self = .songs(by: tag)
        default: throw Ack(.argument, "Expected albums Album, albums AlbumArtist, artists, composers or songs TAG")
        }
    }
}
