import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for playlists whose songs follow from rules.
let smartPlaylistCommands: [Command] = [
    Command("smartplaylists", needs: .read) { _, client in
        let smart = client.session.smartPlaylists
        let all = try await smart.readyMade.map { (playlist: $0, fault: String?.none) } + smart.checked()
        try await client.stream(all) { reply, entry in
            reply.describe(entry.playlist)
            if entry.playlist.isReadyMade { reply.field("readymade", true) }
            if entry.playlist.isEditable { reply.field("editable", true) }
            if let fault = entry.fault { reply.field("error", message: fault) }
        }
    },
    Command("mixes", needs: .read) { _, client in
        for (playlist, albums) in try await client.session.mixes.today() {
            client.reply.describe(playlist)
            for album in albums { client.reply.field("albumid", album.rawValue) }
        }
    },
    Command("smartrules", needs: .read, arity: 1...1) { arguments, client in
        let rules = try await client.session.smartEditor.rules(of: arguments.next())
        client.reply.field("rules", rules)
    },
    Command("smartpreview", needs: .admin, isPersonal: true, arity: 1...2) { arguments, client in
        let songs = try await client.session.smartEditor.preview(arguments.next())
        let shown = Array(songs[window: try arguments.nextRange()])
        let tags = client.preferences.tags
        client.reply.field("songs", songs.count)
        try await client.stream(shown, holding: shown.reduce(0) { $0 + $1.packed.count }) { $0.song($1, tags: tags) }
    },
    Command("smartsave", needs: .admin, isPersonal: true, arity: 2...3) { arguments, client in
        let name = try arguments.next()
        try await client.session.smartEditor.save(arguments.next(), as: name, replacing: arguments.nextIfPresent())
    },
    Command("smartremove", needs: .admin, isPersonal: true, arity: 1...1) { arguments, client in
        try await client.session.smartEditor.remove(arguments.next())
    },
]

extension Reply {
    fileprivate mutating func describe(_ playlist: SmartPlaylist) {
        field("playlist", playlist.name)
        field("title", playlist.title)
        if !playlist.comment.isEmpty { field("comment", playlist.comment) }
    }
}
