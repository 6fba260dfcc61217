import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for a library made from any folders, and MPD's mounts on top of them.
let sourceCommands: [Command] = [
    Command("sources", needs: .read, run: listSources),
    Command("musicfolder", needs: .read) { _, client in
        let music = try await client.session.sources.musicFolder()
        if let folder = music.folder { client.reply.field("folder", folder.text) }
        client.reply.field("state", music.isOnline ? "online" : "offline" as Text)
        client.reply.field("songs", music.songs)
    },
    Command("sourcels", needs: .admin, arity: 0...1) { arguments, client in
        try await client.list(client.session.sources.list(path(arguments.nextIfPresent() ?? "")))
    },
    Command("sourcesearch", needs: .admin, arity: .atLeast(1)) { arguments, client in
        let window = try arguments.takeWindow()
        let words = arguments.takeAll().reduce("" as Text) { $0 + " " + $1 }
        try await client.list(client.session.sources.search(words, window: window))
    },
    Command("sourcebrowse", needs: .admin, arity: 0...1) { arguments, client in
        let (folder, subfolders) = try await client.session.sources.browse(arguments.nextIfPresent())
        client.reply.field("folder", folder.text)
        try await client.stream(subfolders) { $0.field("directory", $1) }
    },
    Command("sourceadd", needs: .admin, arity: 2...2) { arguments, client in
        try await client.session.sources.add(arguments.next(), folder: arguments.next(), importsAll: false)
    },
    Command("sourceremove", needs: .admin, arity: 1...2) { arguments, client in
        try await client.session.sources.remove(arguments.next(), force: arguments.nextIs("force"))
    },
    Command("import", needs: .admin, arity: 1...2) { arguments, client in
        try await client.session.sources.importPath(path(arguments.next()), copies: arguments.nextIs("copy"))
    },
    Command("unimport", needs: .admin, arity: 1...2) { arguments, client in
        try await client.session.sources.unimport(path(arguments.next()), force: arguments.nextIs("force"))
    },
    Command("listmounts", needs: .read) { _, client in
        for (name, folder) in try client.session.sources.mounts() {
            client.reply.field("mount", name)
            if let folder { client.reply.field("storage", folder.text) }
        }
    },
    Command("mount", needs: .admin, arity: 2...2) { arguments, client in
        let name = try arguments.next()
        let storage = SongURI(try arguments.next())
        guard SongURI(name).components.count == 1 else { throw Ack(.argument, "Bad mount point") }
        guard storage.withoutFileScheme.isAbsolute else {
            throw Ack(.argument, "Unrecognized storage URI; let the system mount the share, and name its folder")
        }
        try await client.session.sources.add(name, folder: storage.text, importsAll: true)
    },
    Command("unmount", needs: .admin, arity: 1...1) { arguments, client in
        let name = try arguments.next()
        guard client.session.sources.contains(name) else {
            throw Ack(.argument, name.isEmpty ? "Bad mount point" : "Not a mount point")
        }
        try await client.session.sources.remove(name, force: false)
    },
    // Finding network shares is left to the system, so there never are any.
    Command("listneighbors", needs: .read) { _, _ in },
]

/// A shell completes a folder's name with a slash.
private func path(_ argument: Text) -> SongURI {
    SongURI(Text(bytes: argument.bytes.dropLast(argument.hasSuffix("/") ? 1 : 0)))
}

@EventLoop private func listSources(_: inout Arguments, _ client: Client) async throws {
    for source in try await client.session.sources.statuses() {
        client.reply.field("source", source.name)
        if let folder = source.folder { client.reply.field("folder", folder.text) }
        client.reply.field("state", source.isOnline ? "online" : "offline" as Text)
        client.reply.field("paths", source.paths)
        client.reply.field("songs", source.songs)
        if let job = source.job {
            client.reply.field("job", Text(job.phase.rawValue))
            client.reply.field("done", job.done)
            client.reply.field("total", job.total)
        }
        if let failure = source.failure {
            client.reply.field("error", message: failure.message)
            client.reply.field("errorpath", failure.path.text)
        }
    }
}

extension Client {
    fileprivate func list(_ items: [Sources.Item]) async throws {
        try await stream(items, holding: 200 * items.count) { reply, item in
            reply.field(item.entry.isFolder ? "directory" : "file", item.entry.path.text)
            reply.field("imported", item.isImported)
        }
    }
}
