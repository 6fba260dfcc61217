import MPDProtocol
import Model
import Platform
import Service

/// The lines of a command list, and what must be known of them before they run.
@EventLoop
final class CommandList {
    private static let bytesOverAllClients = 256 << 20
    /// Any client may send a list of this size, whatever its permissions and however much the others have sent.
    private static let smallSize = 64 << 10

    /// Each ends in a line feed.
    private(set) var lines: [UInt8] = []
    /// The index of the last command that may change the room.
    private(set) var lastEdit: Int?
    /// What the commands that read a playlist call it.
    private(set) var playlistNames: [Text] = []
    private(set) var namedSongs = 0

    private let client: Client
    private var count = 0

    init(for client: Client) { self.client = client }

    /// Throws if the list grows too large.
    func append(_ line: ArraySlice<UInt8>) throws(Ack) {
        try checkRoom(for: line.count + 1)
        if let command = Command.table[Text(bytes: Request.firstWord(of: line))],
            client.session.permissions.contains(command.permission) || command.isPersonal
        {
            if command.editsRoom { lastEdit = count }
            if command.songArgument != nil { namedSongs += 1 }
            if command.names == .playlist, let name = Request.firstArgument(of: line), SongURI(name).isStream {
                playlistNames.append(name)
            }
        }
        count += 1
        lines += line
        lines.append(0x0A)
        client.server.commandListBytes += line.count + 1
    }

    /// Gives up the list's share of the memory for all clients' lists.
    func discard() {
        client.server.commandListBytes -= lines.count
        if lines.count > 1 << 20 { client.server.heapTrimmer.trimSoon() }
        lines = []
    }

    private func checkRoom(for size: Int) throws(Ack) {
        if lines.count + size <= Self.smallSize, lines.count + size <= client.server.limits.commandListSize { return }
        let configured = client.server.limits.commandListSize
        let limit = client.session.permissions.isEmpty ? Self.smallSize : configured
        guard lines.count + size <= limit else { throw Ack(.argument, "Command list over the limit of \(limit) bytes") }
        let sharedLimit = max(Self.bytesOverAllClients, configured)
        guard client.server.commandListBytes + size <= sharedLimit else {
            throw Ack(.argument, "Command list over the limit of \(sharedLimit) bytes for all clients together")
        }
    }
}

extension Request {
    /// Nil also for a line that is malformed, which is reported when it runs.
    static func firstArgument(of line: ArraySlice<UInt8>) -> Text? { try? Request(line).arguments.first }
}
