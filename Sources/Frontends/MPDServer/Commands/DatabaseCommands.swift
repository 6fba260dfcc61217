import MPDProtocol
import Model
import Platform
import Service

let databaseCommands: [Command] = [
    Command("find", needs: .read, arity: .atLeast(1)) { try await find(&$0, $1, folding: .none) },
    Command("search", needs: .read, arity: .atLeast(1)) {
        try await find(&$0, $1, folding: $1.preferences.searchFolding)
    },
    Command("count", needs: .read, arity: .atLeast(1)) { try await count(&$0, $1, folding: .none) },
    Command("searchcount", needs: .read, arity: .atLeast(1)) {
        try await count(&$0, $1, folding: $1.preferences.searchFolding)
    },
    Command("list", needs: .read, arity: .atLeast(1), run: list),
    Command("lsinfo", needs: .read, arity: 0...1, names: .song, run: listFolder),
    Command("listall", needs: .read, arity: 0...1) { try await listTree(&$0, $1, tags: nil) },
    Command("listallinfo", needs: .read, arity: 0...1) { try await listTree(&$0, $1, tags: $1.preferences.tags) },
    Command("update", needs: .control, arity: 0...1) { try update(&$0, $1, rereadsEverything: false) },
    Command("rescan", needs: .control, arity: 0...1) { try update(&$0, $1, rereadsEverything: true) },
]

extension Arguments {
    /// The filter, order and window of a search of the library. With `folding`, `any` also finds words.
    mutating func takeLibraryQuery(folding: TextCondition.Folding) throws -> SongQuery {
        var query = try takeQuery(folding: folding)
        if folding != .none { query.filter = query.filter.widened() }
        return query
    }
}

@EventLoop private func find(_ arguments: inout Arguments, _ client: Client, folding: TextCondition.Folding)
    async throws
{
    let listing = try client.session.songs.matching(arguments.takeLibraryQuery(folding: folding))
    try await client.send(listing, tags: client.preferences.tags)
}

extension Client {
    /// Without `tags`, only the names.
    fileprivate func send(_ listing: SongListing, tags: TagSet?) async throws {
        try await listing.forEachBatch(WrittenEntries(tags: tags)) { batch in
            if reply.count == 0 { swap(&reply, &batch.reply) } else { reply.append(batch.reply) }
            batch.reply.truncate(to: 0)
            try await pace()
        }
    }
}

private struct WrittenEntries: SongListingBatch {
    let tags: TagSet?
    var reply = Reply()

    var size: Int { reply.count }
    mutating func add(_ entry: LibraryEntry) { reply.entry(entry, tags: tags) }
    mutating func add(name: Span<UInt8>) { reply.field("file", span: name) }
}

@EventLoop private func count(_ arguments: inout Arguments, _ client: Client, folding: TextCondition.Folding)
    async throws
{
    let group = try arguments.takeTrailing("group")?.tag()
    let filter = arguments.isEmpty ? .everything : try Filter(arguments: arguments.takeAll(), folding: folding)
    let tally = try await client.session.songs.tally(
        folding == .none ? filter : filter.widened(), by: group.map { [$0] } ?? [])
    guard let group else { return client.reply.totals(songs: tally.total.songs, playTime: tally.total.playTime) }
    try await client.stream(tally.groups, holding: tally.size) { reply, counted in
        tally.withValue(of: counted) { reply.field(group.key, span: $0) }
        reply.totals(songs: counted.songs, playTime: counted.playTime)
    }
}

@EventLoop private func list(_ arguments: inout Arguments, _ client: Client) async throws {
    let type = try arguments.next()
    let window = try arguments.takeWindow()
    if ["file", "filename"].contains(type.lowercasedASCII) {
        let filter = arguments.isEmpty ? .everything : try Filter(arguments: arguments.takeAll(), folding: .none)
        return try await client.send(client.session.songs.names(matching: SongQuery(filter, window: window)), tags: nil)
    }
    let (tags, filter) = try listedTags(try type.tag(), &arguments)
    let tally = try await client.session.songs.tally(filter, by: tags, withPlayTime: false)
    let keys = tags.map(\.key)
    // The window counts the outermost values.
    var position = -1
    try await client.stream(tally.groups, holding: tally.size) { reply, group in
        if group.depth == 0 { position += 1 }
        if window.contains(position) { tally.withValue(of: group) { reply.field(keys[group.depth], span: $0) } }
    }
}

/// The tags from the outermost, which is the last `group`, to the innermost.
private func listedTags(_ tag: Tag, _ arguments: inout Arguments) throws -> (tags: [Tag], filter: Filter) {
    if arguments.remaining.count == 1, arguments.remaining.first?.hasPrefix("(") == false {
        guard tag == .album else { throw Ack(.argument, "should be \"Album\" for 3 arguments") }
        return ([tag], .text(TextCondition(.tag(.artist), .equals, try arguments.next())))
    }
    var groups: [Tag] = []
    while let group = try arguments.takeTrailing("group")?.tag() {
        guard group != tag, !groups.contains(group) else { throw Ack(.argument, "Conflicting group") }
        groups.append(group)
    }
    return (
        groups + [tag], arguments.isEmpty ? .everything : try Filter(arguments: arguments.takeAll(), folding: .none)
    )
}

@EventLoop private func listFolder(_ arguments: inout Arguments, _ client: Client) async throws {
    switch try await client.session.songs.place(named: arguments.nextIfPresent() ?? "/") {
    case .song(let song):
        client.reply.song(song, tags: client.preferences.tags)
    case .inLibrary(let listing, let isRoot):
        try await client.send(listing, tags: client.preferences.tags)
        guard isRoot, !client.preferences.features.contains(.hidePlaylistsInRoot) else { return }
        // The folder is still worth showing if the playlists cannot be read.
        if let playlists = try? await client.session.playlists.list() { try await client.list(playlists: playlists) }
    }
}

@EventLoop private func listTree(_ arguments: inout Arguments, _ client: Client, tags: TagSet?) async throws {
    var path = arguments.nextIfPresent() ?? ""
    if path.hasSuffix("/") { path.bytes.removeLast() }
    let songs = client.session.songs
    let listing = try tags == nil ? songs.names(under: SongURI(path)) : songs.tree(at: SongURI(path))
    try await client.send(listing, tags: tags)
}

@EventLoop private func update(_ arguments: inout Arguments, _ client: Client, rereadsEverything: Bool) throws {
    let path = arguments.nextIfPresent() ?? ""
    let scope = path == "/" ? .root : SongURI(path)
    client.reply.field("updating_db", try client.session.songs.update(scope, rereadsEverything: rereadsEverything))
}
