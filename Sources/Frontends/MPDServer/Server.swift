import MPDProtocol
import Model
import Platform
import Service

/// The MPD front end: accepts clients, and tells them what changes.
@EventLoop
public final class Server {
    public struct Limits: Sendable {
        let connections: Int
        let silence: Duration
        let commandListSize: Int

        /// `silence` is how long a client that does not idle may send and read nothing. Sizes are in bytes.
        public init(connections: Int, silence: Duration, commandListSize: Int) {
            self.connections = connections
            self.silence = silence
            self.commandListSize = commandListSize
        }
    }

    /// Changes for the pages to hear of: those in one room or of one user, or else all.
    struct Notice: Sendable {
        let changes: Changes
        var room: Text?
        var user: UserID?
    }

    let service: Service
    let limits: Limits
    let heapTrimmer = HeapTrimmer()

    /// On sockets and over HTTP, in order of arrival, which is also the order in which they hear of a change.
    private(set) var clients: [Client] = []
    let notices = Broadcaster<Notice>()
    /// The bytes of the command lists that all clients are sending.
    var commandListBytes = 0

    private var conversations: [Conversation] = []
    private var acceptors: [Acceptor] = []
    private var lastClientID = 0
    private var subscription: Subscription?
    private var silenceWatch: Task<Void, Never>?

    public init(service: Service, limits: Limits) {
        self.service = service
        self.limits = limits
        subscription = service.events.listen { [weak self] in self?.relay($0) }
    }

    public func accept(on sockets: [ListeningSocket]) {
        acceptors += sockets.map { socket in
            Acceptor(socket, queue: EventLoop.queue) { file in
                EventLoop.handler { self.admit(file, isForOwner: socket.isForOwner) }()
            }
        }
    }

    public func stop() {
        for acceptor in acceptors { acceptor.stop() }
        for conversation in conversations { conversation.end() }
    }

    /// The replies that clients have yet to read.
    var unsentBytes: Int { clients.reduce(0) { $0 + $1.destination.unsentBytes } }

    /// Counts `client` among the clients while `body` runs.
    func serve(_ client: Client, _ body: () async -> Void) async {
        clients.append(client)
        await body()
        clients.removeAll { $0 === client }
        if client.destination.unsentBytes > 0 { heapTrimmer.trimSoon() }
        if !client.mailbox.channels.isEmpty { announce(.subscription, inRoom: client.room.name) }
    }

    /// Tells the clients of one room, or all.
    func announce(_ changes: Changes, inRoom room: Text? = nil) {
        for client in clients where room == nil || client.room.name == room { client.notice(changes) }
        notices.send(Notice(changes: changes, room: room))
    }

    /// Starts to drop the clients that stay silent or stop reading. No timer runs while they all idle.
    func watchForSilence() {
        if silenceWatch != nil { return }
        silenceWatch = Task {
            var nextCheck: ContinuousClock.Instant? = .now + limits.silence
            while let moment = nextCheck, (try? await Task.sleep(until: moment)) != nil {
                nextCheck = dropSilentClients()
            }
            silenceWatch = nil
        }
    }

    /// Returns when the next one may be due.
    private func dropSilentClients() -> ContinuousClock.Instant? {
        let now = ContinuousClock.now
        let sockets = conversations.filter { !$0.client.isIdle }.map(\.socket)
        let deadlines = sockets.map { ($0.waitingSince ?? now) + limits.silence }
        for (socket, deadline) in zip(sockets, deadlines) where deadline <= now { socket.close() }
        return deadlines.filter { $0 > now }.min()
    }

    private func relay(_ event: Event) {
        switch event {
        case .library: announce(.database)
        case .update: announce(.update)
        case .playlists: announce(.storedPlaylist)
        case .stickers: announce(.sticker)
        case .sources: announce(.mount)
        case .rooms: announce(.partition)
        case .room(let name, let changes): announce(changes, inRoom: name)
        case .ownData(let user, let changes): notices.send(Notice(changes: changes, user: user))
        case .played: break
        }
    }

    private func admit(_ file: File, isForOwner: Bool) {
        guard let peer = Peer(of: file) else { return }
        let address = peer.isLocal ? nil : SocketAddress(of: file, isPeer: true)
        let origin = address?.description ?? "the local socket"
        guard let session = isForOwner ? service.ownerSession(for: peer) : service.session(for: peer) else {
            return Log.debug("Refused a client from \(origin); from outside the local network it needs a password")
        }
        guard conversations.count < limits.connections else {
            return refuse(file, "Over the limit of \(limits.connections) connections")
        }
        guard !file.isInReserve else { return refuse(file, "Over the system's limit on open files") }

        lastClientID += 1
        let id = lastClientID
        let conversation = Conversation(over: LineSocket(file), session: session, server: self)
        conversations.append(conversation)
        Log.debug("Client \(id) connected from \(origin)")
        watchForSilence()
        conversation.start { [self] in
            conversations.removeAll { $0 === conversation }
            Log.debug("Client \(id) left")
        }
    }

    private func refuse(_ file: File, _ reason: String) {
        var reply = Reply()
        reply.failure(Ack(.system, reason), command: "", index: 0)
        // The connection ends whether or not the peer gets to read why.
        try? file.write(Array(reply.bytes))
    }
}
