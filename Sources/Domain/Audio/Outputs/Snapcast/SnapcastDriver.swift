import Codecs
import Model
import Platform
import Synchronization

/// Acts as a Snapcast server, whose clients play in step in several rooms.
final class SnapcastDriver: OutputDriver {
    static let entry = OutputRegistry.Entry(type: "snapcast") { try SnapcastDriver(&$0) }

    private let name: String
    private let address: ListenAddress
    private let format: AudioFormat
    private let access: AccessRules
    private let isAnnounced: Bool
    private let server = Mutex<SnapcastServer?>(nil)

    private init(_ parameters: inout OutputParameters) throws {
        name = parameters.outputName
        access = parameters.access
        address = try parameters.takeAddress(usually: "any", port: 1704)
        isAnnounced = try parameters.takeFlag("zeroconf") ?? true
        var format = parameters.mask.applied(to: AudioFormat(rate: 48000, sample: .int16, channels: 2))
        // Clients know only these.
        if format.sample != .int16, format.sample != .int24 { format.sample = .int32 }
        self.format = format
    }

    var announcedService: (type: String, port: UInt16)? {
        guard isAnnounced else { return nil }
        switch address {
        case .any(let port): return ("_snapcast._tcp", port)
        case .host(let host, let port) where SocketAddress.ip(parsing: host).map(Subnet.isLoopback) != true:
            return ("_snapcast._tcp", port)
        default: return nil
        }
    }

    /// A port that is taken passes, since the server may be running.
    func probe() throws { _ = try ListeningSocket.isTaken(address) }

    func start() throws {
        try server.withLock { server in
            guard server == nil else { return }
            let sockets = try ListeningSocket.openForOutput(address)
            server = try SnapcastServer(on: sockets, format: format, access: access)
            Log.info("Output \"\(name)\" serves Snapcast on \(sockets.map(\.description).joined(separator: ", "))")
        }
    }

    func stop() { server.withLock { $0.take() }?.close() }

    func open(_ wanted: AudioFormat) -> any OutputDevice {
        SnapcastDevice(format: format) { [self] chunk in server.withLock { $0 }?.send(chunk) }
    }
}

/// What the clients have been sent cannot be taken back, so a pause or a seek is heard once their buffers have played.
private final class SnapcastDevice: OutputDevice {
    let format: AudioFormat
    let hasFixedFormat = true
    let readiness = Pacer.readiness

    private var pacer = Pacer()
    private let send: (SnapcastMessage) -> Void

    init(format: AudioFormat, send: @escaping (SnapcastMessage) -> Void) {
        self.format = format
        self.send = send
    }

    var delay: Double { max(0, (pacer.due + .milliseconds(SnapcastMessage.bufferMilliseconds) - .now).seconds) }

    func write(_ pcm: PCMBuffer, from frame: Int) -> Int {
        let count = pacer.admit(pcm.frames - frame, of: format)
        if count > 0 { send(.chunk(pcm, frame..<frame + count, at: pacer.due - .seconds(format.seconds(of: count)))) }
        return count
    }

    func pause() -> Bool { true }

    func resume() -> Bool {
        pacer.resume()
        return true
    }

    func discard() {}
    func drain() {}
}
