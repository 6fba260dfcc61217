import Dispatch
import Glibc
import Platform

// libmicrohttpd gives all connections of a daemon a buffer of one size, and wipes the whole of it after each request.
// So the few that may bring long URLs get a daemon of their own, chosen by how their first request begins.
// TLS hides that, so there it is the first connections that get it.
extension HTTPServer {
    /// Connections beyond these get the usual buffer without being looked at.
    private static let mostNewcomers = 64
    private static let patienceForFirstBytes = DispatchTimeInterval.seconds(2)

    /// Hands the socket to a daemon, once its peer has sent something or has been silent for a while.
    func sort(_ socket: Int32, from address: SocketAddress) {
        guard site.limits.longRequests != nil, newcomers.count < Self.mostNewcomers, firstBytes(of: socket).isEmpty
        else { return serve(socket, from: address) }
        let source = DispatchSource.makeReadSource(fileDescriptor: socket, queue: queue)
        newcomers[socket] = source
        source.setEventHandler { @Sendable in self.assumeIsolated { $0.newcomers[socket]?.cancel() } }
        // Dispatch needs the descriptor until then.
        source.setCancelHandler { @Sendable in self.assumeIsolated { $0.serve(socket, from: address) } }
        source.activate()
        queue.asyncAfter(deadline: .now() + Self.patienceForFirstBytes) {
            self.assumeIsolated { $0.newcomers[socket]?.cancel() }
        }
    }

    private func serve(_ socket: Int32, from address: SocketAddress) {
        newcomers[socket] = nil
        if isServing, daemon == nil {
            do { daemon = try makeDaemon(site.limits) } catch { Log.warning("\(error)") }
        }
        guard let daemon else {
            close(socket)
            return
        }
        let roomy = roomyDaemon(for: socket)
        if roomy != nil { roomySockets.insert(socket) }
        (roomy ?? daemon).add(socket, from: address)
        runDaemons()
    }

    /// Nil if the connection needs none, or there is no room for it.
    private func roomyDaemon(for socket: Int32) -> Daemon? {
        guard let rule = site.limits.longRequests else { return nil }
        let path = firstBytes(of: socket).drop { $0 != UInt8(ascii: " ") }.dropFirst()
        guard certificates != nil || path.starts(with: rule.pathPrefix.utf8) else { return nil }
        // A socket that the daemon could not take was never reported as closed.
        roomySockets = roomySockets.filter { connections[$0] != nil }
        if roomySockets.count >= rule.connections {
            let idle = roomySockets.compactMap { connections[$0] }.filter(\.isIdle)
            guard let quietest = idle.min(by: { $0.lastActivity < $1.lastActivity }) else { return nil }
            dropAndClose(quietest)
        }
        if roomyDaemon == nil {
            var limits = site.limits
            limits.headerSize = rule.headerSize
            do { roomyDaemon = try makeDaemon(limits) } catch { Log.warning("\(error)") }
        }
        return roomyDaemon
    }

    /// They stay in the socket.
    private func firstBytes(of socket: Int32) -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: 64) { buffer, count in
            count = max(0, recv(socket, buffer.baseAddress, buffer.count, Int32(MSG_PEEK | MSG_DONTWAIT)))
        }
    }
}

extension Connection {
    /// One that has only just been answered may be about to ask again, and would lose that request.
    fileprivate var isIdle: Bool { exchangeID == nil && !isDropped && lastActivity.duration(to: .now) > .seconds(2) }
}
