import MPDProtocol
import Model
import Platform
import Service

/// Runs a command list. Its edits of the room are one transaction, so they are stored once, and no other client's
/// change can land between them.
@EventLoop
final class CommandListRun {
    /// So many lines are parsed at a time, and their songs looked up.
    private static let linesAhead = 1024

    private let list: CommandList
    private let client: Client
    /// The command that first changed the room in this transaction, and the size of the reply before that.
    private var firstEdit: (step: Step, replySize: Int)?
    /// The lines that have yet to run.
    private var rest: ArraySlice<UInt8>
    /// The first of those, parsed, up to one that is malformed.
    private var ahead: ArraySlice<Request> = []
    /// The replies to the first of those, which have run as a batch.
    private var batched: ArraySlice<(inout Reply) -> Void> = []
    /// After a batch has failed, the lines ahead run one by one, so that the right one gets the ACK.
    private var mayBatch = true

    init(_ list: CommandList, for client: Client) {
        self.list = list
        self.client = client
        rest = list.lines[...]
    }

    /// Writes the reply, up to its `OK` or ACK. Commands before an ACK stay done.
    func run(marksEachReply: Bool) async throws(ConnectionEnded) {
        client.step = Step()
        client.list = self
        defer {
            client.list = nil
            client.room.unfreeze()
            client.session.forgetPrefetched()
        }
        var failure: (any Error)?
        do { try await runLines(marksEachReply: marksEachReply) } catch { failure = error }
        do { try await commit() } catch { failure = failure is ConnectionEnded ? failure : error }
        if let failure { try client.report(failure) } else { client.reply.line("OK") }
    }

    /// If the changes cannot be stored, the reply goes back to the first of them, which is then the command that failed.
    func commit() async throws {
        let first = firstEdit.take()
        do {
            try await client.room.commit()
        } catch {
            if let first {
                client.reply.truncate(to: first.replySize)
                client.step = first.step
            }
            throw error
        }
    }

    /// Is called before each command that may change the room.
    func prepareEdit() async {
        if !client.room.isInTransaction { await client.room.beginTransaction() }
        if firstEdit == nil { firstEdit = (client.step, client.reply.count) }
    }

    private func runLines(marksEachReply: Bool) async throws {
        if list.lastEdit != nil {
            await client.session.playlists.prefetch(list.playlistNames)
            await client.room.beginTransaction()
        }
        while let end = rest.firstLineFeed {
            if ahead.isEmpty { await lookAhead() }
            if batched.isEmpty { await runBatch() }
            if let write = batched.popFirst() {
                ahead.removeFirst()
                write(&client.reply)
            } else if let request = ahead.popFirst() {
                try await client.run(request)
            } else {
                try await client.run(rest[..<end])
            }
            rest = rest[(end + 1)...]

            if client.step.index == list.lastEdit {
                // What follows only reads, so it can be streamed while others change the room.
                client.room.freeze()
                try await commit()
            } else if client.room.isTransactionOverdue {
                try await commit()
                await client.room.beginTransaction()
                // An update may have moved the songs in between.
                await prefetchSongs()
            }
            if marksEachReply { client.reply.line("list_OK") }
            client.step.index += 1
            try await client.pace()
            if client.step.index % 64 == 0 { await EventLoop.yield() }
        }
    }

    private func lookAhead() async {
        var lines = rest
        var requests: [Request] = []
        // A malformed line is reported when its turn comes.
        while requests.count < Self.linesAhead, let end = lines.firstLineFeed, let request = try? Request(lines[..<end])
        {
            requests.append(request)
            lines = lines[(end + 1)...]
        }
        ahead = requests[...]
        mayBatch = true
        await prefetchSongs()
    }

    private func prefetchSongs() async {
        guard list.namedSongs > 1 else { return }
        let names = ahead.compactMap { request in
            Command.table[request.command]?.songArgument.flatMap { request.arguments.dropFirst($0).first }
        }
        await client.session.prefetch(songs: names.map { SongURI($0) })
    }

    private func runBatch() async {
        guard mayBatch, ahead.count > 1, let first = ahead.first, let run = Command.table[first.command]?.runBatch
        else { return }
        do { batched = try await run(ahead, client)[...] } catch { mayBatch = false }
    }
}
