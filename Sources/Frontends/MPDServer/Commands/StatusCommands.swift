import MPDProtocol
import Model
import Platform
import Service

let statusCommands: [Command] = [
    Command("status", needs: .read, run: status),
    Command("currentsong", needs: .read) { _, client in
        let state = try client.room.state
        if let position = state.current {
            client.reply.entry(state.queue[position], at: position, tags: client.preferences.tags)
        }
    },
    Command("stats", needs: .read, run: stats),
    Command("idle", needs: .read, arity: .atLeast(0)) { arguments, client in
        guard client.list == nil else { throw Ack(.argument, "idle cannot be part of a command list") }
        client.idle(awaiting: try Changes(names: arguments.takeAll()))
    },
    Command("clearerror", needs: .player, edits: true) { _, client in try await client.room.control { $0.clearError() }
    },
]

@EventLoop private func status(_: inout Arguments, _ client: Client) throws {
    let state = try client.room.state
    let options = state.options
    var reply = Reply()
    swap(&reply, &client.reply)
    defer { client.reply = reply }

    if let volume = state.volume { reply.field("volume", volume) }
    reply.field("repeat", options.repeats)
    reply.field("random", options.isRandom)
    reply.field("single", Text(options.single.rawValue))
    reply.field("consume", Text(options.consume.rawValue))
    reply.field("partition", client.room.name)
    reply.field("playlist", state.queue.version)
    reply.field("playlistlength", state.queue.count)
    reply.field("mixrampdb", real: options.mixRampDecibels)
    reply.field("state", Text(state.transport.rawValue))
    reply.field("lastloadedplaylist", state.lastPlaylist)
    if options.autoplay != .off { reply.field("autoplay", Text(options.autoplay.rawValue)) }
    switch client.room.sleepTime {
    case .after(let time): reply.field("sleep", time.roundedSeconds)
    case .endOfSong: reply.field("sleep", "song" as Text)
    case nil: break
    }
    if options.crossfadeSeconds > 0 { reply.field("xfade", options.crossfadeSeconds) }
    if let delay = options.mixRampDelay { reply.field("mixrampdelay", real: delay.seconds) }
    if let position = state.current {
        reply.field("song", position)
        reply.field("songid", state.queue.id(at: position))
    }
    if let progress = client.room.progress(in: state) {
        reply.field("time", "\(progress.elapsed.roundedSeconds):\(progress.duration?.roundedSeconds ?? 0)" as Text)
        reply.field("elapsed", progress.elapsed)
        reply.field("bitrate", progress.kilobitsPerSecond)
        if let duration = progress.duration { reply.field("duration", duration) }
        if let format = progress.format { reply.field("audio", format) }
    }
    if let job = client.session.songs.runningUpdate { reply.field("updating_db", job) }
    if let error = client.room.failure(in: state) { reply.field("error", message: error) }
    if let position = state.next {
        reply.field("nextsong", position)
        reply.field("nextsongid", state.queue.id(at: position))
    }
}

@EventLoop private func stats(_: inout Arguments, _ client: Client) async throws {
    let library = try await client.session.songs.totals()
    client.reply.field("uptime", client.session.uptime.components.seconds)
    client.reply.field("playtime", client.room.playTime.roundedSeconds)
    client.reply.field("artists", library.artists)
    client.reply.field("albums", library.albums)
    client.reply.field("songs", library.songs)
    client.reply.field("db_playtime", library.playTime.components.seconds)
    if let time = library.lastChange { client.reply.field("db_update", time) }
}
