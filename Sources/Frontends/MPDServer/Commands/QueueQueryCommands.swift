import MPDProtocol
import Model
import Platform
import Service

// Each reply is written from one value of the queue, so it is consistent however slowly the client reads.
let queueQueryCommands: [Command] = [
    Command("playlist", needs: .read) { _, client in
        let queue = try client.room.state.queue
        try await client.stream(queue.entries.enumerated()) { reply, item in
            reply.field(named: "\(item.offset):file", item.element.song.shownURIBytes)
        }
    },
    Command("playlistinfo", needs: .read, arity: 0...1) { arguments, client in
        let state = try client.room.state
        try await client.list(state.clipped(arguments.nextRange()), of: state.queue)
    },
    Command("playlistid", needs: .read, arity: 0...1) { arguments, client in
        let state = try client.room.state
        try await client.list(
            arguments.nextIfPresent().map { try state.range(of: $0.entryID()) } ?? state.queue.entries.indices,
            of: state.queue)
    },
    Command("plchanges", needs: .read, arity: 1...2) { arguments, client in
        let queue = try client.room.state.queue
        try await client.list(changedPositions(in: queue, &arguments), of: queue)
    },
    Command("plchangesposid", needs: .read, arity: 1...2) { arguments, client in
        let queue = try client.room.state.queue
        try await client.stream(changedPositions(in: queue, &arguments)) { reply, position in
            reply.field("cpos", position)
            reply.field("Id", queue.id(at: position))
        }
    },
    Command("playlistfind", needs: .read, arity: .atLeast(1)) { try await searchQueue(&$0, $1, folding: .none) },
    Command("playlistsearch", needs: .read, arity: .atLeast(1)) {
        try await searchQueue(&$0, $1, folding: $1.preferences.searchFolding)
    },
]

private func changedPositions(in queue: RoomQueue, _ arguments: inout Arguments) throws -> some Sequence<Int> {
    // Old clients ask for everything with version -1.
    let version = try arguments.next().integer(in: -1...Int(UInt32.max))
    let window = try arguments.nextRange()
    return queue.positions(changedSince: version).map { $0.clamped(to: window) }.joined()
}

@EventLoop private func searchQueue(_ arguments: inout Arguments, _ client: Client, folding: TextCondition.Folding)
    async throws
{
    let query = try arguments.takeQuery(folding: folding, allowsPriority: true)
    let queue = try client.room.state.queue
    try await client.list(client.room.search(queue, for: query), of: queue)
}

extension Client {
    func list(_ positions: some Sequence<Int>, of queue: RoomQueue) async throws {
        var reader = RoomQueueReader(queue.entries)
        try await stream(positions) { [tags = preferences.tags] in $0.entry(reader.entry(at: $1), at: $1, tags: tags) }
    }
}
