import MPDProtocol
import Model
import Platform
import Service

/// The peer has gone, or is to be sent away.
struct ConnectionEnded: Error {}

/// Where a client's replies go.
@EventLoop
protocol ReplyDestination: AnyObject {
    var unsentBytes: Int { get }
    /// Never waits: what the peer does not take yet is kept.
    func send(_ bytes: ArraySlice<UInt8>)
    /// Waits until the peer has taken all that was sent.
    func drain() async throws(ConnectionEnded)
}

/// What a command works with: the caller's session and room, its preferences, and the reply that is being written.
@EventLoop
final class Client {
    /// A reply is handed to its destination in pieces of about this size.
    private static let flushSize = 64 << 10
    /// For all the command lists whose replies wait for their commits, or have not been read since.
    private static let maximumHeldReply = 256 << 20

    let server: Server
    let session: Session
    let destination: any ReplyDestination
    var room: Room
    var preferences: Preferences
    var mailbox = Mailbox()
    var reply = Reply()
    /// The command being run.
    var step = Step()
    /// The list that it is part of, if any.
    var list: CommandListRun?

    /// The changes that the client has not heard of.
    private var pendingChanges: Changes = []
    /// Nil unless it idles.
    private var awaitedChanges: Changes?

    init(server: Server, session: Session, destination: any ReplyDestination) {
        self.server = server
        self.session = session
        self.destination = destination
        room = session.rooms.standard
        preferences = Preferences(tags: session.songs.tags)
    }

    // MARK: Commands

    /// Finds the line's command, checks that it may run, and runs it.
    func run(_ line: ArraySlice<UInt8>) async throws {
        step.command = ""
        try await run(Request(line))
    }

    func run(_ request: Request) async throws {
        step.command = ""
        guard let command = Command.table[request.command] else {
            throw Ack(.unknown, "unknown command \"\(request.command)\"")
        }
        step.command = command.name
        try command.check(argumentCount: request.arguments.count, session: session)
        if command.editsRoom { await list?.prepareEdit() }
        var arguments = Arguments(request.arguments)
        try await command.run(&arguments, self)
    }

    /// Whether `run` would get as far as the command's handler.
    func mayRun(_ request: Request) -> Bool {
        (try? Command.table[request.command]?.check(argumentCount: request.arguments.count, session: session)) != nil
    }

    /// Answers with an ACK, and throws if the connection cannot go on.
    func report(_ error: any Error) throws(ConnectionEnded) {
        if error is ConnectionEnded || error is CancellationError { throw ConnectionEnded() }
        if let error = error as? Request.NotACommand {
            reply.failure(error.ack, command: step.command, index: step.index)
            throw ConnectionEnded()
        }
        if let ack = error as? Ack { return reply.failure(ack, command: step.command, index: step.index) }
        let failure = session.explain(error)
        reply.failure(Ack(failure), command: step.command, index: step.index)
        guard preferences.namesCures, let cure = failure.cure else { return }
        for permission in failure.lacking.names { reply.field("lacks", permission) }
        reply.field("needs", cure)
    }

    // MARK: Replies

    func flush() async throws(ConnectionEnded) {
        send()
        try await destination.drain()
    }

    /// Long replies call this between batches. It waits for a slow reader, and lets other clients be served.
    func pace() async throws {
        if reply.count < Self.flushSize { return }
        if room.isInTransaction {
            // Nothing is sent before the commit, which may fail.
            let held = server.clients.reduce(server.unsentBytes) { $0 + $1.reply.count }
            guard held <= Self.maximumHeldReply else {
                throw Ack(
                    .system, "Replies that wait for a command list's last change are limited to 256 MiB for all clients"
                )
            }
        } else {
            try await flush()
        }
        await EventLoop.yield()
    }

    /// Writes a long reply item by item. `bytes` is the memory that the items hold meanwhile.
    func stream<Item>(_ items: some Sequence<Item>, holding bytes: Int = 0, write: (inout Reply, Item) -> Void)
        async throws
    {
        let reservation = try bytes == 0 ? nil : MemoryReservation(bytes: bytes)
        defer { withExtendedLifetime(reservation) {} }
        for (count, item) in zip(1..., items) {
            write(&reply, item)
            if count % 256 == 0 { try await pace() }
        }
    }

    private func send() {
        destination.send(reply.bytes)
        // A buffer that has just been filled will be needed again; otherwise a thousand clients would each keep one.
        reply.reset(keepingAtMost: reply.count >= Self.flushSize ? 16 * Self.flushSize : 4096)
    }

    // MARK: Idle

    var isIdle: Bool { awaitedChanges != nil }

    func idle(awaiting changes: Changes) {
        awaitedChanges = changes
        notice([])
    }

    /// Events add up until the client asks for them. An idling one is answered from here, without waking its task.
    func notice(_ changes: Changes) {
        pendingChanges.formUnion(changes)
        if awaitedChanges?.isDisjoint(with: pendingChanges) == false { endIdle() }
    }

    /// For a connection that is ending.
    func endIdleSilently() { awaitedChanges = nil }

    func endIdle() {
        guard let awaited = awaitedChanges.take() else { return }
        reply.changes(pendingChanges.intersection(awaited))
        pendingChanges.subtract(awaited)
        reply.line("OK")
        send()
        server.watchForSilence()
    }
}

/// A command's name and its place in a list, as an ACK gives them.
struct Step {
    var command: Text = ""
    var index = 0
}
