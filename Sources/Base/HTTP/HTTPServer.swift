import CMicroHTTPD
import Cryptography
import Dispatch
import Glibc
import Platform

/// Serves a site. All connections share one queue, and each request runs as a task, so a peer that waits costs no thread.
public actor HTTPServer {
    let site: any HTTPSite
    /// Nil for plain HTTP.
    let certificates: (any CertificateSource)?
    /// By their sockets.
    var connections: [Int32: Connection] = [:]
    var exchanges: [Exchange.ID: Exchange] = [:]
    var lastExchangeID = 0
    /// The size of each body whose request is not answered yet.
    var heldBodies: [Exchange.ID: Int] = [:]
    /// It starts with the first connection, since libmicrohttpd and GnuTLS take megabytes that many servers never need.
    var daemon: Daemon?
    /// For the connections that may bring long requests. It starts with the first of them.
    var roomyDaemon: Daemon?
    var roomySockets: Set<Int32> = []
    /// The sockets that no daemon has yet.
    var newcomers: [Int32: any DispatchSourceRead] = [:]
    private(set) var hangUps: HangUpWatcher?

    private let executor = QueueExecutor(label: "rondo.http")
    private let sockets: [ListeningSocket]
    private var acceptors: [Acceptor] = []

    public nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    var queue: DispatchQueue { executor.queue }
    var isServing: Bool { hangUps != nil }

    /// Begins to serve. The server keeps itself until `stop`.
    public init(_ site: any HTTPSite, on sockets: [ListeningSocket], certificates: (any CertificateSource)? = nil)
        throws
    {
        self.certificates = certificates
        self.site = site
        self.sockets = sockets
        try executor.queue.sync { try assumeIsolated { try $0.start() } }
    }

    /// Drops every connection, and waits for no handler. The ports are free when it returns.
    public nonisolated func stop() { executor.queue.sync { assumeIsolated { $0.shutDown() } } }

    func makeDaemon(_ limits: HTTPLimits) throws -> Daemon {
        try Daemon(for: self, limits: limits, isSecure: certificates != nil, queue: queue) {
            self.assumeIsolated { $0.runDaemons() }
        }
    }

    func runDaemons() {
        daemon?.run()
        roomyDaemon?.run()
    }

    func dropAndClose(_ connection: Connection) {
        drop(connection)
        // The daemon resumes it, notices its end and closes it, which can take a run each.
        for _ in 0..<3 where connections[connection.socket] === connection { runDaemons() }
    }

    private func start() throws {
        hangUps = try HangUpWatcher(queue: queue) { socket in self.assumeIsolated { $0.noteHangUp(of: socket) } }
        acceptors = sockets.map { Acceptor($0, queue: queue) { file in self.assumeIsolated { $0.admit(file) } } }
    }

    private func shutDown() {
        for acceptor in acceptors { acceptor.stop() }
        for socket in sockets { shutdown(socket.file.descriptor, Int32(SHUT_RDWR)) }
        for connection in connections.values { drop(connection) }
        for newcomer in newcomers.values { newcomer.cancel() }
        runDaemons()
        daemon.take()?.stop()
        roomyDaemon.take()?.stop()
        hangUps = nil
    }

    /// A new peer comes first, or a crowd of idle connections could lock everyone out.
    private func admit(_ file: File) {
        guard isServing, let address = SocketAddress(of: file, isPeer: true), let ip = address.ip, site.admits(ip)
        else { return }
        if connections.count + newcomers.count >= site.limits.connections { dropQuietestConnection() }
        var socket = copyOutsideReserve(of: file)
        if socket == nil {
            dropQuietestConnection()
            socket = copyOutsideReserve(of: file)
        }
        if let socket { sort(socket, from: address) }
    }

    /// A copy gets the lowest free descriptor. Nil if that is one of those that connections must leave alone.
    private func copyOutsideReserve(of file: File) -> Int32? {
        let copy = fcntl(file.descriptor, F_DUPFD_CLOEXEC, 0)
        guard copy >= 0 else { return nil }
        guard File.isInReserve(copy) else { return copy }
        close(copy)
        return nil
    }

    private func dropQuietestConnection() {
        let candidates = connections.values.lazy.filter { !$0.isDropped }
        guard let quietest = candidates.min(by: { $0.lastActivity < $1.lastActivity }) else { return }
        dropAndClose(quietest)
    }

    private func noteHangUp(of socket: Int32) {
        guard let connection = connections[socket] else { return }
        drop(connection)
        runDaemons()
    }

    /// The daemon closes it when it runs.
    func drop(_ connection: Connection) {
        connection.isDropped = true
        shutdown(connection.socket, Int32(SHUT_RDWR))
        connection.exchangeID.flatMap { exchanges[$0] }?.abandon()
        if let id = connection.exchangeID { heldBodies[id] = nil }
        connection.resume()
    }
}
