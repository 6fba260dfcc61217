import Model
import Platform
import Service

let playlistEndpoints: [Endpoint] = [
    .query("getPlaylists", "playlists") { call in
        let playlists = call.session.userPlaylists
        var summaries: [Node] = []
        for playlist in try await playlists.list() {
            do { summaries.append(summary(of: try await playlists.summary(of: playlist.id), for: call)) } catch {
                // One that was deleted a moment ago must not hide the others.
                guard call.session.explain(error).kind == .notFound else { throw error }
            }
        }
        summaries += try await smartSummaries(for: call)
        summaries += try await call.session.libraryPlaylists.list().map(summary)
        return ["playlist": summaries.listed { $0 }]
    },
    .query("getPlaylist", "playlist") { call in
        switch try call.parameters.id("id", { $0 }) {
        case .playlistFile(let uri):
            let (playlist, tracks) = try await call.session.libraryPlaylists.content(of: uri)
            return summary(of: playlist).adding(["entry": try await call.list(tracks)])
        case .smartPlaylist(let name):
            guard let playlist = try await call.session.smartPlaylists.named(name) else {
                throw call.session.missing("playlist")
            }
            let songs = try await call.session.smartPlaylists.songs(of: playlist)
            let tracks = try await call.session.tracks.tracks(of: songs).compactMap(\.self)
            return summary(of: playlist, totals: PlaylistTotals(of: tracks), comment: playlist.comment).adding([
                "entry": try await call.list(tracks)
            ])
        default: return try await playlist(call.parameters.id("id", \.playlist), for: call)
        }
    },
    .query("createPlaylist", "playlist") { call in
        let playlists = call.session.userPlaylists
        let songs = try call.parameters.ids("songId", \.song)
        guard let id = try call.parameters.ids("playlistId", { $0 }).first.map(changeable) else {
            let name = try call.parameters.require("name", call.parameters.text)
            return try await playlist(playlists.create(name, songs: songs), for: call)
        }
        var update = UserPlaylists.Update()
        update.name = try await newName(of: id, for: call)
        update.removesAll = true
        update.appended = songs
        try await playlists.update(id, update)
        return try await playlist(id, for: call)
    },
    .action("updatePlaylist") { call in
        let id = try changeable(call.parameters.id("playlistId") { $0 })
        var update = UserPlaylists.Update()
        update.name = try await newName(of: id, for: call)
        update.comment = try call.parameters.text("comment")
        update.isPublic = try call.parameters.flag("public")
        update.removed = Set(try call.parameters.integers("songIndexToRemove"))
        update.appended = try call.parameters.ids("songIdToAdd", \.song)
        try await call.session.userPlaylists.update(id, update)
    },
    .action("deletePlaylist") { try await $0.session.userPlaylists.delete(changeable($0.parameters.id("id") { $0 })) },
]

/// A file is refused as forbidden, since apps take "not found" to mean that it has been deleted.
private func changeable(_ id: ItemID) throws -> PlaylistID {
    if case .playlistFile = id { throw ServiceError(.forbidden, "A playlist file among the music cannot be changed") }
    if case .smartPlaylist = id { throw ServiceError(.forbidden, "Only its rules can change a smart playlist") }
    guard let playlist = id.playlist else { throw Failure(.notFound, "No such playlist") }
    return playlist
}

/// Amperfy sends the name with each edit and does not escape a plus sign, which then arrives as a space.
@EventLoop private func newName(of id: PlaylistID, for call: Call) async throws -> Text? {
    guard let name = try call.parameters.text("name"), !name.isEmpty else { return nil }
    let old = try await call.session.userPlaylists.playlist(id).name
    return name.bytes == old.bytes.replacing("+".utf8, with: " ".utf8) ? nil : name
}

@EventLoop private func playlist(_ id: PlaylistID, for call: Call) async throws -> Node {
    let content = try await call.session.userPlaylists.content(of: id)
    return summary(of: content.summary, for: call).adding(["entry": try await call.list(content.tracks)])
}

@EventLoop private func summary(of stored: UserPlaylists.Summary, for call: Call) -> Node {
    let playlist = stored.playlist
    return summary(of: stored.totals).adding([
        "id": ItemID.playlist(playlist.id), "name": playlist.name, "comment": playlist.comment,
        "owner": stored.ownerName, "public": playlist.isPublic, "readonly": playlist.owner != call.session.user.id,
        "created": DateTime(playlist.created), "changed": DateTime(playlist.modified),
    ])
}

private func summary(of playlist: LibraryPlaylist) -> Node {
    summary(of: playlist.totals).adding([
        "id": ItemID.playlistFile(playlist.uri), "name": playlist.uri.stem, "comment": playlist.uri.text,
        "owner": User.owner.name, "public": true, "readonly": true, "created": DateTime(playlist.modified),
        "changed": DateTime(playlist.modified),
    ])
}

/// One whose rules are bad stays listed, with the cause for its comment.
@EventLoop private func smartSummaries(for call: Call) async throws -> [Node] {
    let smart = call.session.smartPlaylists
    var summaries: [Node] = []
    for playlist in try await smart.custom() + [smart.forgotten] {
        var totals = PlaylistTotals(of: [])
        var comment = playlist.comment
        do { totals = try await smart.totals(of: playlist) } catch {
            comment = Text(call.session.explain(error).message)
        }
        if !playlist.isReadyMade || totals.songCount > 0 {
            summaries.append(summary(of: playlist, totals: totals, comment: comment))
        }
    }
    return summaries
}

/// Apps fetch a playlist again only if it has changed, and this one may have at any time.
private func summary(of playlist: SmartPlaylist, totals: PlaylistTotals, comment: Text) -> Node {
    summary(of: totals).adding([
        "id": ItemID.smartPlaylist(playlist.name), "name": playlist.title, "comment": comment, "owner": User.owner.name,
        "public": true, "readonly": true, "created": DateTime(playlist.modified), "changed": DateTime(.now),
    ])
}

private func summary(of totals: PlaylistTotals) -> Node {
    [
        "songCount": totals.songCount, "duration": totals.playTime.wholeSeconds,
        "coverArt": totals.firstAlbum.map(ItemID.album),
    ]
}
