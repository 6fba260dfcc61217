import MPDProtocol
import Model
import Platform
import Service

let playlistCommands: [Command] = [
    Command("listplaylists", needs: .read) { _, client in
        try await client.list(playlists: client.session.playlists.list())
    },
    Command("listplaylistfiles", needs: .read) { _, client in
        try await client.list(playlists: client.session.playlists.files().map { ($0.uri.text, $0.modified) })
    },
    Command("listplaylist", needs: .read, arity: 1...2, names: .playlist) { arguments, client in
        try await client.session.playlists.read(arguments.next(), in: arguments.nextRange()) { items in
            try await client.stream(items) { $0.field("file", $1.entry.song.shownURIBytes) }
        }
    },
    Command("listplaylistinfo", needs: .read, arity: 1...2, names: .playlist) { arguments, client in
        let tags = client.preferences.tags
        try await client.session.playlists.read(arguments.next(), in: arguments.nextRange()) { items in
            try await client.stream(items) { $0.song($1.entry.song, tags: tags) }
        }
    },
    Command("playlistlength", needs: .read, arity: 1...1, names: .playlist, run: playlistLength),
    Command("searchplaylist", needs: .read, arity: 2...4, names: .playlist, run: searchPlaylist),
    Command("load", needs: .add, arity: 1...3, edits: true, names: .playlist) { arguments, client in
        let playlist = Selection.playlist(try arguments.next(), try arguments.nextRange())
        try await client.enqueue(playlist, at: arguments.nextIfPresent())
    },
    Command("save", needs: .control, isPersonal: true, arity: 1...2) { arguments, client in
        let name = try arguments.next()
        let mode: PlaylistSaveMode? = try arguments.nextIfPresent()?.choice(
            orElse: "Unrecognized save mode, expected one of 'create', 'append', 'replace'")
        try await client.session.playlists.save(queueOf: client.room, as: name, mode: mode ?? .create)
    },
    storedChange("playlistcreate", arity: 1...1) { _, _ in .create },
    entryEdit("playlistadd", arity: 2...3, names: .songAfterPlaylist),
    storedChange("searchaddpl", arity: .atLeast(2)) { arguments, preferences in
        let position = try arguments.takeTrailing("position")?.unsigned()
        return .insert(.matching(try arguments.takeLibraryQuery(folding: preferences.searchFolding)), at: position)
    },
    storedChange("playlistclear", arity: 1...1) { _, _ in .remove(.everything) },
    entryEdit("playlistdelete", arity: 2...2),
    entryEdit("playlistmove", arity: 3...3),
    Command("playlistversion", needs: .read, arity: 1...1) { arguments, client in
        let version = try await client.session.playlists.version(of: arguments.next())
        client.reply.field("version", version)
    },
    Command("playlistedit", needs: .control, isPersonal: true, arity: 4...5, run: editIfUnchanged),
    storedChange("rename", arity: 2...2) { arguments, _ in .rename(to: try arguments.next()) },
    storedChange("rm", arity: 1...1) { _, _ in .delete },
]

extension Client {
    func list(playlists: [(name: Text, modified: Timestamp)]) async throws {
        try await stream(playlists) { $0.entry(.playlist(SongURI($1.name), modified: $1.modified), tags: []) }
    }
}

/// A command that changes the stored playlist that its first argument names. `parse` reads the others.
private func storedChange(
    _ name: Text, arity: ClosedRange<Int>, names: Command.NamedThing? = nil, batch: Command.BatchHandler? = nil,
    parse: @escaping @Sendable (inout Arguments, Preferences) throws -> PlaylistChange
) -> Command {
    Command(name, needs: .control, isPersonal: true, arity: arity, names: names, batch: batch) { arguments, client in
        let playlist = try arguments.next()
        try await client.session.playlists.change(playlist, parse(&arguments, client.preferences))
    }
}

/// One of the commands that a command list runs together, where they follow each other and name the same playlist.
private func entryEdit(_ name: Text, arity: ClosedRange<Int>, names: Command.NamedThing? = nil) -> Command {
    storedChange(name, arity: arity, names: names, batch: editEntries) { arguments, _ in
        guard let change = try entryChange(by: name, &arguments) else { throw Ack(.unknown, "unknown command") }
        return change
    }
}

/// Nil for a command that is no `entryEdit`.
private func entryChange(by command: Text, _ arguments: inout Arguments) throws -> PlaylistChange? {
    switch command {
    case "playlistadd": try insertion(&arguments)
    case "playlistdelete": try removal(&arguments)
    case "playlistmove": try move(&arguments)
    default: nil
    }
}

@EventLoop private func editEntries(_ requests: ArraySlice<Request>, _ client: Client) async throws
    -> [(inout Reply) -> Void]
{
    guard let playlist = requests.first?.arguments.first else { return [] }
    var changes: [PlaylistChange] = []
    for request in requests {
        var arguments = Arguments(request.arguments)
        // A line that is wrong is reported when it runs by itself.
        guard arguments.nextIfPresent() == playlist, client.mayRun(request),
            let change = try? entryChange(by: request.command, &arguments),
            client.session.playlists.canBatch(change)
        else { break }
        changes.append(change)
    }
    if changes.count < 2 { return [] }
    try await client.session.playlists.change(playlist, by: changes)
    return changes.map { _ in { _ in } }
}

private func insertion(_ arguments: inout Arguments) throws -> PlaylistChange {
    .insert(.songOrFolder(try arguments.next()), at: try arguments.nextIfPresent()?.unsigned())
}

private func removal(_ arguments: inout Arguments) throws -> PlaylistChange { .remove(try arguments.next().range()) }

private func move(_ arguments: inout Arguments) throws -> PlaylistChange {
    .move(try arguments.next().closedRange(), to: try arguments.next().unsigned())
}

@EventLoop private func editIfUnchanged(_ arguments: inout Arguments, _ client: Client) async throws {
    let name = try arguments.next()
    let version = try arguments.next().unsigned(upTo: .max)
    let action = try arguments.next()
    let change: PlaylistChange
    switch (action, arguments.remaining.count) {
    case ("add", _): change = try insertion(&arguments)
    case ("delete", 1): change = try removal(&arguments)
    case ("move", 2): change = try move(&arguments)
    default: throw Ack(.argument, "Expected add URI [POS], delete RANGE or move FROM TO")
    }
    try await client.session.playlists.change(name, change, ifVersion: version)
}

@EventLoop private func playlistLength(_ arguments: inout Arguments, _ client: Client) async throws {
    var songs = 0
    var playTime = Duration.zero
    try await client.session.playlists.read(arguments.next(), in: .everything) { items in
        songs += items.count
        for item in items { playTime += item.entry.song.duration ?? .zero }
    }
    client.reply.totals(songs: songs, playTime: playTime)
}

@EventLoop private func searchPlaylist(_ arguments: inout Arguments, _ client: Client) async throws {
    let name = try arguments.next()
    let window = try arguments.takeWindow()
    let filter = try Filter(arguments: arguments.takeAll(), folding: client.preferences.searchFolding)
    let tags = client.preferences.tags
    try await client.session.playlists.search(name, for: filter, window: window) { matches in
        try await client.stream(matches) { reply, match in
            reply.song(match.song, tags: tags)
            reply.field("Pos", match.position)
        }
    }
}
