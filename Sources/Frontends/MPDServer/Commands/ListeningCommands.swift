import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for lyrics, history and song radio.
let listeningCommands: [Command] = [
    Command("lyrics", needs: .read, arity: 1...1) { arguments, client in
        for lyrics in try await client.session.media.lyrics(of: client.song(&arguments)) {
            client.reply.field("lyrics", lyrics.language)
            client.reply.field("synced", lyrics.isTimed)
            try await client.stream(lyrics.lines) { reply, line in
                if let start = line.start { reply.field("time", start) }
                reply.field("line", line.text)
            }
        }
    },
    Command("chapters", needs: .read, arity: 1...1) { arguments, client in
        try await client.stream(client.session.media.chapters(of: client.song(&arguments))) { reply, chapter in
            reply.field("chapter", chapter.title)
            reply.field("time", chapter.start)
        }
    },
    Command("history", needs: .admin, isPersonal: true, arity: 0...1) { arguments, client in
        let window = try arguments.nextRange().prefix(longestHistory)
        let tags = client.preferences.tags
        try await client.stream(client.session.history.list(window: window)) { reply, entry in
            reply.song(entry.song, tags: tags)
            reply.field(entry.play.isSkip ? "skipped" : "played", time: entry.play.time)
        }
    },
    Command("listening", needs: .admin, isPersonal: true, arity: 1...1) { arguments, client in
        let song = try await client.song(&arguments)
        try client.session.history.announce(song)
        guard let place = try await client.session.bookmarks.placeToResume(in: song) else { return }
        client.reply.field("resumes", true)
        client.reply.field("elapsed", place)
    },
    Command("listened", needs: .admin, isPersonal: true, arity: 3...4) { arguments, client in
        let song = try await client.song(&arguments)
        let start = Timestamp(try arguments.next().unsigned(upTo: 1 << 40))
        let heard = try arguments.next().seconds()
        try await client.session.history.report(
            song, startedAt: start, heard: heard, hasMovedOn: arguments.nextIs("skipped"))
    },
    Command("bookmark", needs: .admin, isPersonal: true, arity: 2...3) { arguments, client in
        let song = try await client.song(&arguments)
        let place = try arguments.next().seconds()
        let age = try arguments.nextIfPresent()?.unsigned()
        try await client.session.bookmarks.keepPlace(place, in: song, secondsAgo: age)
    },
    Command("similarsongs", needs: .read, arity: 1...2) { arguments, client in
        let (song, count) = try await client.songAndCount(&arguments)
        let tags = client.preferences.tags
        try await client.stream(client.session.discovery.radio(for: .song(song), count: count)) {
            $0.song($1.song, tags: tags)
        }
    },
    Command("soundalike", needs: .read, arity: 1...2) { arguments, client in
        let (song, count) = try await client.songAndCount(&arguments)
        let tags = client.preferences.tags
        try await client.stream(client.session.discovery.soundingLike(song, count: count)) { reply, match in
            reply.song(match.track.song, tags: tags)
            reply.field("similarity", real: match.similarity)
        }
    },
    Command("analyze", needs: .admin) { _, client in try client.session.discovery.analyzeEverything() },
    Command("analysis", needs: .read) { _, client in
        let status = try client.session.discovery.analysisStatus()
        client.reply.field("state", status.isRunning ? "running" : "idle" as Text)
        client.reply.field("done", status.done)
        client.reply.field("total", status.total)
        client.reply.field("failed", status.failed)
        client.reply.field("postponed", status.postponed)
    },
]

private let longestHistory = 1000

extension Client {
    fileprivate func song(_ arguments: inout Arguments) async throws -> Song {
        try await session.media.song(SongURI(arguments.next()))
    }

    fileprivate func songAndCount(_ arguments: inout Arguments) async throws -> (song: SongID, count: Int) {
        guard let id = try await song(&arguments).id else { throw Ack(.noExist, "No such song") }
        return (id, try arguments.nextIfPresent()?.unsigned() ?? 50)
    }
}
