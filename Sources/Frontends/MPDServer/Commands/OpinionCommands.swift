import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for the hearts, stars and plays of whoever is logged in.
let opinionCommands: [Command] = [
    Command("opinions", needs: .read, arity: 1...mostItems + 1, run: listOpinions),
    Command("love", needs: .admin, isPersonal: true, arity: 3...3) { arguments, client in
        let item = try await client.item(&arguments)
        try await client.session.annotations.setStarred(arguments.next().flag(), [item])
    },
    Command("rate", needs: .admin, isPersonal: true, arity: 3...3) { arguments, client in
        let item = try await client.item(&arguments)
        try await client.session.annotations.rate(item, 2 * arguments.next().unsigned(upTo: 5))
    },
    Command("bookmarks", needs: .read) { _, client in
        guard client.session.hasOwnData else { return }
        let latestFirst = try await client.session.bookmarks.all().sorted { $0.bookmark.changed > $1.bookmark.changed }
        let tags = client.preferences.tags
        try await client.stream(latestFirst) { reply, entry in
            reply.song(entry.track.song, tags: tags)
            reply.field("elapsed", entry.bookmark.position)
        }
    },
]

private let mostItems = 500

/// A guest who may not see the owner's gets none, so that a screen need not ask differently for each.
@EventLoop private func listOpinions(_ arguments: inout Arguments, _ client: Client) async throws {
    let kind = try arguments.next()
    let keys = arguments.takeAll()
    let items = try await client.items(kind, keys)
    guard client.session.hasOwnData else { return }
    let annotations = try await client.session.annotations.of(items.compactMap(\.self))
    for (key, item) in zip(keys, items) {
        guard let annotation = item.flatMap({ annotations[$0] }) else { continue }
        client.reply.field("item", key)
        client.reply.field("loved", annotation.starred != nil)
        client.reply.field("stars", Annotation.stars(forRating: annotation.rating))
        client.reply.field("plays", annotation.playCount)
        client.reply.field("skips", annotation.skipCount)
        if let time = annotation.lastPlayed { client.reply.field("lastplayed", time: time) }
    }
}

extension Client {
    /// Nil for a song that is not in the library.
    fileprivate func items(_ kind: Text, _ keys: [Text]) async throws -> [LibraryItem?] {
        switch kind {
        case "song": try await session.songs.named(keys.map { SongURI($0) }).map { $0?.id.map(LibraryItem.song) }
        case "album": try keys.map { .album(try $0.identifier()) }
        case "artist": try keys.map { .artist(try $0.identifier()) }
        default: throw Ack(.argument, "Expected song, album or artist")
        }
    }

    fileprivate func item(_ arguments: inout Arguments) async throws -> LibraryItem {
        guard let item = try await items(arguments.next(), [arguments.next()])[0] else {
            throw Ack(.noExist, "No such song")
        }
        return item
    }
}
