import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for what comes next in a room, for taking back a change of its queue, and for falling asleep.
let roomCommands: [Command] = [
    Command("upcoming", needs: .read, arity: 0...1) { arguments, client in
        let state = try client.room.state
        let positions = state.upcoming(try arguments.nextRange())
        client.reply.field("songs", state.songsAhead)
        try await client.list(positions, of: state.queue)
    },
    Command("keepqueue", needs: .player) { _, client in try client.room.keepQueue() },
    Command("restorequeue", needs: .player, edits: true) { _, client in try await client.room.restoreQueue() },
    Command("undoable", needs: .read) { _, client in client.reply.field("songs", try client.room.restorableSongs) },
    Command("sleep", needs: .player, arity: 1...1) { arguments, client in
        let time: SleepTime? =
            switch try arguments.next() {
            case "off": nil
            case "song": .endOfSong
            case let seconds: .after(try seconds.seconds())
            }
        try client.room.setSleepTime(time)
    },
]
