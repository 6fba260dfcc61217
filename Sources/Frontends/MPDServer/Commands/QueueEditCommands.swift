import MPDProtocol
import Model
import Platform
import Service

let queueEditCommands: [Command] = [
    Command("add", needs: .add, arity: 1...2, edits: true, names: .song) { arguments, client in
        try await client.enqueue(.songOrFolder(arguments.next()), at: arguments.nextIfPresent())
    },
    Command("addid", needs: .add, arity: 1...2, edits: true, names: .song) { arguments, client in
        let id = try await client.enqueue(.song(arguments.next()), at: arguments.nextIfPresent())
        if let id { client.reply.field("Id", id) }
    },
    Command("findadd", needs: .add, arity: .atLeast(1), edits: true) { try await addMatches(&$0, $1, folding: .none) },
    Command("searchadd", needs: .add, arity: .atLeast(1), edits: true) {
        try await addMatches(&$0, $1, folding: $1.preferences.searchFolding)
    },
    Command("clear", needs: .player, edits: true) { _, client in try await client.room.clear() },
    Command("delete", needs: .player, arity: 1...1, edits: true) { arguments, client in
        let range = try arguments.next().range()
        try await client.room.control { try $0.remove(range) }
    },
    Command("deleteid", needs: .player, arity: 1...1, edits: true) { arguments, client in
        let id = try arguments.next().entryID()
        try await client.room.control { try $0.remove($0.range(of: id)) }
    },
    Command("move", needs: .player, arity: 2...2, edits: true) { arguments, client in
        let range = try arguments.next().closedRange()
        let target = try arguments.next()
        try await client.room.control { try $0.move(range, to: $0.destination(target, moving: range)) }
    },
    Command("moveid", needs: .player, arity: 2...2, edits: true) { arguments, client in
        let id = try arguments.next().entryID()
        let target = try arguments.next()
        try await client.room.control { state in
            let range = try state.range(of: id)
            try state.move(range, to: state.destination(target, moving: range))
        }
    },
    Command("swap", needs: .player, arity: 2...2, edits: true) { arguments, client in
        let first = try arguments.next().unsigned()
        let second = try arguments.next().unsigned()
        try await client.room.control { try $0.swap(first, second) }
    },
    Command("swapid", needs: .player, arity: 2...2, edits: true) { arguments, client in
        let first = try arguments.next().entryID()
        let second = try arguments.next().entryID()
        try await client.room.control { try $0.swap($0.position(of: first), $0.position(of: second)) }
    },
    Command("shuffle", needs: .player, arity: 0...1, edits: true) { arguments, client in
        let range = try arguments.nextRange()
        try await client.room.control { try $0.shuffle(range) }
    },
    Command("prio", needs: .player, arity: .atLeast(2), edits: true) { arguments, client in
        try await setPriorities(&arguments, client) { argument, state in try state.clipped(argument.range()) }
    },
    Command("prioid", needs: .player, arity: .atLeast(2), edits: true) { arguments, client in
        try await setPriorities(&arguments, client) { argument, state in try state.range(of: argument.entryID()) }
    },
    Command("rangeid", needs: .add, arity: 2...2, edits: true) { arguments, client in
        let id = try arguments.next().entryID()
        try await client.room.setRange(arguments.next().timeRange(), of: id)
    },
    Command("addtagid", needs: .add, arity: 3...3, edits: true) { arguments, client in
        let id = try arguments.next().entryID()
        try await client.room.addTag(arguments.next().tag(), value: arguments.next(), to: id)
    },
    Command("cleartagid", needs: .add, arity: 1...2, edits: true) { arguments, client in
        let id = try arguments.next().entryID()
        try await client.room.removeTag(arguments.nextIfPresent()?.tag(), from: id)
    },
]

extension Client {
    /// Returns the id of the first entry.
    @discardableResult
    func enqueue(_ selection: Selection, at position: Text?) async throws -> QueueEntry.ID? {
        try await room.enqueue(selection) { state in try position.map { try state.destination($0) } }
    }
}

@EventLoop private func addMatches(_ arguments: inout Arguments, _ client: Client, folding: TextCondition.Folding)
    async throws
{
    let position = arguments.takeTrailing("position")
    try await client.enqueue(.matching(arguments.takeLibraryQuery(folding: folding)), at: position)
}

/// The arguments before a bad one take effect.
@EventLoop
private func setPriorities(
    _ arguments: inout Arguments, _ client: Client, range: (Text, RoomState) throws -> Range<Int>
) async throws {
    let priority = UInt8(try arguments.next().unsigned(upTo: 255))
    try await client.room.control { state in
        var ranges: [Range<Int>] = []
        defer { state.setPriority(priority, in: ranges) }
        for argument in arguments.takeAll() { ranges.append(try range(argument, state)) }
    }
}
