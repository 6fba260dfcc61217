import MPDProtocol
import Model
import Platform
import Service

let outputCommands: [Command] = [
    Command("outputs", needs: .read, run: listOutputs),
    outputSwitch("enableoutput") { _ in true },
    outputSwitch("disableoutput") { _ in false },
    outputSwitch("toggleoutput") { !$0 },
    Command("outputset", needs: .admin, arity: 3...3, edits: true) { arguments, client in
        let id = try arguments.next().unsigned()
        try await client.room.outputs.setAttribute(arguments.next(), to: arguments.next(), of: id)
    },
]

@EventLoop private func listOutputs(_: inout Arguments, _ client: Client) throws {
    for (id, output) in try client.room.outputs.statuses().enumerated() {
        client.reply.field("outputid", id)
        client.reply.field("outputname", output.name)
        // Clients know an output that has moved to another partition by this name.
        client.reply.field("plugin", Text(output.type ?? "dummy"))
        client.reply.field("outputenabled", output.isEnabled)
        for (name, value) in output.attributes { client.reply.field("attribute", message: "\(name)=\(value)") }
    }
}

/// `wanted` is given whether the output is enabled now.
private func outputSwitch(_ name: Text, wanted: @escaping @Sendable (Bool) -> Bool) -> Command {
    Command(name, needs: .admin, arity: 1...1, edits: true) { arguments, client in
        try await client.room.outputs.setEnabled(arguments.next().unsigned(), to: wanted)
    }
}
