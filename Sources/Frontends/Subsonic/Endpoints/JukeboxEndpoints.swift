import Model
import Platform
import Service

/// The jukebox is the default room.
let jukeboxEndpoints: [Endpoint] = [
    Endpoint(name: "jukeboxControl") { call in
        let room = call.session.rooms.standard
        let action = try call.parameters.required("action")
        if action == "get" {
            let state = try room.state
            let entries = try await entries(of: state.queue, for: call)
            return .reply(["jukeboxPlaylist": status(of: room, in: state).adding(["entry": entries])])
        }
        try await perform(action, in: room, call.parameters)
        return .reply(["jukeboxStatus": status(of: room, in: try room.state)])
    }
]

@EventLoop private func perform(_ action: String, in room: Room, _ parameters: Parameters) async throws {
    switch action {
    case "status": break
    case "start": try await room.control { $0.play() }
    // Apps use it as their pause button.
    case "stop": try await room.control { $0.setPaused(true) }
    case "set": try await room.replaceQueue(with: parameters.ids("id", \.song))
    case "add": try await room.append(parameters.ids("id", \.song))
    case "clear": try await room.clear()
    case "shuffle": try await room.control { try $0.shuffle(0..<$0.queue.count) }
    case "remove":
        let index = try parameters.require("index", parameters.integer)
        try await room.control { state in
            guard index < state.queue.count else { throw Failure(.other, "The queue has no song at this index") }
            try state.remove(index..<index + 1)
        }
    case "skip":
        let index = try parameters.require("index", parameters.integer)
        if let offset = try parameters.seconds("offset"), offset > .zero {
            try await room.seek { _ in (index, offset) }
        } else {
            try await room.control { try $0.play(at: index) }
        }
    case "setGain":
        guard let gain = Double(try parameters.required("gain")), (0...1).contains(gain) else {
            throw Failure(.other, "gain must lie between 0 and 1")
        }
        try await room.control { try $0.setVolume(Int((gain * 100).rounded())) }
    default: throw Failure(.other, "The jukebox has no such action")
    }
}

/// The specification's schema wants a whole `volume` from 0 to 1, where its prose and the apps have `gain`.
@EventLoop private func status(of room: Room, in state: RoomState) -> Node {
    let gain = Double(state.volume ?? 100) / 100
    return [
        "currentIndex": state.current ?? -1, "playing": state.transport == .play, "gain": gain,
        "volume": Int(gain.rounded()), "position": Int(room.progress(in: state)?.elapsed.seconds ?? 0),
    ]
}

/// An entry that is not in the library, such as a station, is listed too, so that the indexes are the room's.
@EventLoop private func entries(of queue: RoomQueue, for call: Call) async throws -> Node.Field {
    let songs = try await ThreadPool.computation.run { queue.entries.map(\.song) }
    let tracks = try await call.session.tracks.tracks(of: songs)
    let descriptions = try await call.descriptions(of: tracks.compactMap(\.self))
    return .list(count: tracks.count) { position in
        if let track = tracks[position] { return descriptions.song(track) }
        return ["id": "qu-\(queue.id(at: position))", "isDir": false, "title": songs[position].title]
    }
}
