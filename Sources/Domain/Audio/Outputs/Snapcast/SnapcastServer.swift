import CLinux
import Dispatch
import Glibc
import Model
import Platform
import Synchronization

/// Serves snapclients on a thread of its own, from `init` until `close`.
final class SnapcastServer: Sendable {
    private struct Shared {
        var chunks: [SnapcastMessage] = []
        /// Empty once it is closed.
        var sockets: [ListeningSocket]
    }

    private static let mostClients = 64

    private let format: AudioFormat
    private let access: AccessRules
    private let shared: Mutex<Shared>
    private let wakeSignal: WakeSignal
    private let hasEnded = DispatchSemaphore(value: 0)

    init(on sockets: [ListeningSocket], format: AudioFormat, access: AccessRules) throws {
        self.format = format
        self.access = access
        shared = Mutex(Shared(sockets: sockets))
        wakeSignal = try WakeSignal()
        try Thread.start(name: "snapcast") { [self] in
            serve()
            hasEnded.signal()
        }
    }

    /// Returns once the port is free.
    func close() {
        shared.withLock { $0.sockets = [] }
        wakeSignal.send()
        hasEnded.wait()
    }

    func send(_ chunk: SnapcastMessage) {
        shared.withLock { if !$0.sockets.isEmpty { $0.chunks.append(chunk) } }
        wakeSignal.send()
    }

    private func serve() {
        var clients: [SnapcastClient] = []
        while true {
            let (sockets, chunks) = shared.withLock { ($0.sockets, exchange(&$0.chunks, with: [])) }
            if sockets.isEmpty { return }
            for client in clients { chunks.forEach(client.offer) }
            clients.removeAll(where: \.isGone)

            let arrivals = sockets.map { pollfd(fd: $0.file.descriptor, events: Int16(POLLIN), revents: 0) }
            var requests = clients.map(\.pollRequest) + arrivals
            wakeSignal.wait(seconds: clients.isEmpty ? nil : SnapcastClient.longestSilence.seconds, or: &requests)
            for (client, request) in zip(clients, requests) where request.revents != 0 { client.serve() }
            for request in requests.suffix(sockets.count) where request.revents != 0 {
                guard let socket = accept(at: request.fd), clients.count < Self.mostClients else { continue }
                clients.append(SnapcastClient(socket, format: format))
            }
        }
    }

    /// Nil for a peer that may not listen.
    private func accept(at listening: Int32) -> File? {
        let descriptor = rondo_accept(listening)
        guard descriptor >= 0 else {
            // Out of descriptors, the socket stays readable, and trying at once would spin.
            if errno != EAGAIN { Thread.sleep(seconds: 0.1) }
            return nil
        }
        let socket = File(owning: descriptor, name: "a snapclient's socket")
        guard !socket.isInReserve, let ip = SocketAddress(of: socket, isPeer: true)?.ip else { return nil }
        return access.admitsListener(.network(ip: ip), attachedSubnets: SocketAddress.attachedSubnets) ? socket : nil
    }
}
