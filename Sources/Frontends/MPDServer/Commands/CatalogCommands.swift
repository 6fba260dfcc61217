import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for albums and artists.
let catalogCommands: [Command] = [
    Command("searchalbums", needs: .read, arity: .atLeast(1), run: searchAlbums),
    Command("searchall", needs: .read, arity: 1...3, run: searchAll),
    Command("albuminfo", needs: .read, arity: 1...3, run: albumInfo),
    Command("trackinfo", needs: .read, arity: 1...1) { arguments, client in
        guard let track = try await client.session.catalog.tracks(at: [SongURI(arguments.next())])[0] else {
            throw Ack(.noExist, "No such song")
        }
        client.reply.album(track.album)
        client.reply.track(track, tags: client.preferences.tags)
    },
    Command("listartists", needs: .read, arity: 0...5) { arguments, client in
        try await listArtists(&arguments, client) { role in
            guard role == nil || role == "composers" else { throw Ack(.argument, "Unknown kind of artist") }
            return role == nil ? .albumArtists : .composers
        }
    },
    Command("searchartists", needs: .read, arity: 1...5) { arguments, client in
        try await listArtists(&arguments, client) { .named($0 ?? "") }
    },
    Command("artistinfo", needs: .read, arity: 1...1) { arguments, client in
        let artist = try await client.artist(arguments.next())
        client.reply.artist(artist)
    },
    Command("artistalbums", needs: .read, arity: 2...4, run: artistAlbums),
]

@EventLoop private func searchAlbums(_ arguments: inout Arguments, _ client: Client) async throws {
    let includesUntitled = try arguments.takeTrailing("untitled")?.flag() ?? false
    let songs = try arguments.takeLibraryQuery(folding: client.preferences.searchFolding)
    var query = try AlbumQuery(.songs(songs.filter), sortedAs: songs.order, window: songs.window)
    query.includesUntitled = includesUntitled
    try await client.list(albums: query)
}

@EventLoop private func searchAll(_ arguments: inout Arguments, _ client: Client) async throws {
    // It is for a screen. `search` has all the songs, without holding them in memory.
    let window = try arguments.takeWindow()
    let shown = window.prefix(100)
    let query = SearchQuery(try arguments.next(), artists: shown, albums: shown, songs: shown, playlists: shown)
    try arguments.refuseMore()
    client.reply.searchResults(try await client.session.search(query), tags: client.preferences.tags)
}

@EventLoop private func albumInfo(_ arguments: inout Arguments, _ client: Client) async throws {
    let window = try arguments.takeWindow()
    let id: AlbumID = try arguments.next().identifier()
    try arguments.refuseMore()
    guard let content = try await client.session.catalog.album(id) else { throw Ack(.noExist, "No such album") }
    var movements: [Int: (work: Text, title: Text)] = [:]
    for work in content.works {
        for (position, title) in zip(work.positions, work.movements) { movements[position] = (work.title, title) }
    }
    let tags = client.preferences.tags
    client.reply.album(content.album)
    try await client.stream(window.clamped(to: content.tracks.indices), holding: 1000 * content.tracks.count) {
        reply, position in
        reply.track(content.tracks[position], tags: tags)
        guard let movement = movements[position] else { return }
        reply.field("worktitle", movement.work)
        reply.field("movementtitle", movement.title)
    }
}

/// `selection` gets the argument that is left after the options, if there is one.
@EventLoop private func listArtists(
    _ arguments: inout Arguments, _ client: Client, selection: (Text?) throws -> ArtistQuery.Selection
) async throws {
    let window = try arguments.takeWindow()
    let order = try arguments.takeTrailing("sort").map(ArtistQuery.Order.init)
    let query = ArtistQuery(try selection(arguments.nextIfPresent()), order: order, window: window)
    try arguments.refuseMore()
    let page = try await client.session.catalog.artists(query)
    client.reply.field("artists", page.total)
    try await client.stream(page.items, holding: 300 * page.items.count) { reply, artist in reply.artist(artist) }
}

@EventLoop private func artistAlbums(_ arguments: inout Arguments, _ client: Client) async throws {
    let window = try arguments.takeWindow()
    let id = try await client.artist(arguments.next()).id
    let selection: AlbumQuery.Selection =
        switch try arguments.next() {
        case "albums": .artist(id, .albumArtist)
        case "appearances": .appearances(of: id)
        case "compositions": .compositions(of: id)
        default: throw Ack(.argument, "An artist has albums, appearances and compositions")
        }
    try arguments.refuseMore()
    try await client.list(albums: AlbumQuery(selection, order: .date, isDescending: true, window: window))
}

extension Client {
    func list(albums query: AlbumQuery) async throws {
        let page = try await session.catalog.albums(query)
        reply.field("albums", page.total)
        try await stream(page.items, holding: 1000 * page.items.count) { reply, album in reply.album(album) }
    }

    fileprivate func artist(_ id: Text) async throws -> Artist {
        guard let artist = try await session.catalog.artists(ArtistQuery(.ids([id.identifier()]))).items.first else {
            throw Ack(.noExist, "No such artist")
        }
        return artist
    }
}

extension Arguments {
    func refuseMore() throws(Ack) {
        if let extra = remaining.first { throw Ack(.argument, "Unknown argument: \(extra)") }
    }
}

extension AlbumQuery {
    init(_ selection: Selection, sortedAs order: SongOrder?, window: Range<Int>) throws {
        self.init(
            selection, order: try order.map { try Order($0.field) }, isDescending: order?.isDescending ?? false,
            window: window)
    }
}

extension AlbumQuery.Order {
    fileprivate init(_ field: SongOrder.Field) throws(Ack) {
        switch field {
        case .tag(.album): self = .title
        case .tag(.albumArtist): self = .artist
        case .tag(.date): self = .date
        case .added: self = .added
        default: throw Ack(.argument, "Albums sort by Album, AlbumArtist, Date or Added")
        }
    }
}

extension ArtistQuery.Order {
    fileprivate init(_ name: Text) throws(Ack) {
        switch name.lowercasedASCII {
        case "name": self = .name
        case "songs": self = .mostSongs
        default: throw Ack(.argument, "Artists sort by Name or Songs")
        }
    }
}
