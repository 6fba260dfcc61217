import CJack
import Codecs
import Model
import Synchronization

/// Plays to a JACK server. Its ports stay while the output is enabled, so that connections made by hand last too.
final class JackDriver: OutputDriver {
    fileprivate struct Options {
        var clientName = "rondo"
        var serverName: String?
        var startsServer = false
        var sourcePorts = ["left", "right"]
        var destinationPorts: [String] = []
        var connectsToCard = true
        var bufferFrames: Int?
    }

    static let entry = OutputRegistry.Entry(type: "jack") { parameters in
        var options = Options()
        let mostPorts = AudioFormat.channelCounts.upperBound
        options.clientName = try parameters.takeText("client_name", expecting: "a name") ?? options.clientName
        options.serverName = try parameters.takeText("server_name", expecting: "the name of a JACK server")
        options.startsServer = try parameters.takeFlag("autostart") ?? false
        options.sourcePorts = try parameters.takeList("source_ports", atMost: mostPorts) ?? options.sourcePorts
        // "ports" is the older name.
        let destinations = parameters.has("destination_ports") ? "destination_ports" : "ports"
        options.destinationPorts = try parameters.takeList(destinations, atMost: mostPorts) ?? []
        options.connectsToCard = try parameters.takeFlag("auto_destination_ports") ?? true
        let bytes = try parameters.takeTuning("ringbuffer_size", in: 32768...(1 << 19))
        options.bufferFrames = bytes.map { Int($0) / MemoryLayout<Float>.size }
        return JackDriver(options)
    }

    private let options: Options
    private let client = Mutex<JackClient?>(nil)

    private init(_ options: Options) { self.options = options }

    /// A server that is to be started on demand need not run yet.
    func probe() throws { if !options.startsServer { _ = try JackClient(options) } }

    func stop() { client.withLock { $0 = nil } }

    func open(_ format: AudioFormat) throws -> any OutputDevice {
        let connected = try client.withLock { client in
            if let client, !client.isLost { return client }
            // The old client must give up its name first.
            client = nil
            let fresh = try JackClient(options)
            try fresh.start(options)
            client = fresh
            return fresh
        }
        return try JackDevice(connected, channels: options.sourcePorts.count)
    }
}

/// A connection to the server. Its handle may be used from any thread, by one device at a time.
private final class JackClient: @unchecked Sendable {
    private static let usualBufferSeconds = 0.5
    private static let loadFailure = rondo_load_jack().map { String(cString: $0) }

    let handle: OpaquePointer

    init(_ options: JackDriver.Options) throws {
        if let reason = Self.loadFailure { throw AudioError("Failed to load JACK (install jackd2): \(reason)") }
        guard let handle = rondo_jack_open(options.clientName, options.serverName, options.startsServer) else {
            throw AudioError("JACK cannot be reached; check that its server runs for this user")
        }
        self.handle = handle
    }

    deinit { rondo_jack_close(handle) }

    var rate: Int { Int(rondo_jack_rate(handle)) }
    var isLost: Bool { rondo_jack_is_lost(handle) }

    func start(_ options: JackDriver.Options) throws {
        for name in options.sourcePorts where !rondo_jack_add_port(handle, name) {
            throw AudioError("JACK refuses a port named \"\(name)\"")
        }
        let bufferFrames = options.bufferFrames ?? Int(Self.usualBufferSeconds * Double(rate))
        guard rondo_jack_start(handle, bufferFrames) else { throw AudioError("JACK refuses to start") }
        if options.destinationPorts.isEmpty, options.connectsToCard { rondo_jack_connect_to_card(handle) }
        let count = max(options.sourcePorts.count, options.destinationPorts.count)
        for index in 0..<(options.destinationPorts.isEmpty ? 0 : count) {
            // Where the numbers differ, the shorter list is used again: JACK mixes what meets in one port.
            let destination = options.destinationPorts[index % options.destinationPorts.count]
            guard rondo_jack_connect(handle, Int32(index % options.sourcePorts.count), destination) else {
                throw AudioError("JACK has no port \"\(destination)\"; \"jack_lsp\" lists its ports")
            }
        }
    }
}

private final class JackDevice: OutputDevice {
    let format: AudioFormat
    let hasFixedFormat = true
    /// Less than the smallest buffer lasts at any usual rate.
    let readiness = Readiness.after(seconds: 0.03)

    private let client: JackClient

    init(_ client: JackClient, channels: Int) throws {
        self.client = client
        format = try AudioFormat(checkingRate: client.rate, sample: .float, channels: channels)
        rondo_jack_set_paused(client.handle, false)
    }

    deinit { discard() }

    var delay: Double { format.seconds(of: rondo_jack_buffered_frames(client.handle)) }

    func write(_ pcm: PCMBuffer, from frame: Int) throws -> Int {
        guard !client.isLost else { throw AudioError("The JACK server has gone") }
        return pcm.withSamples(from: frame, as: Float.self) { rondo_jack_write(client.handle, $0, pcm.frames - frame) }
    }

    func pause() -> Bool {
        rondo_jack_set_paused(client.handle, true)
        return true
    }

    func resume() -> Bool {
        rondo_jack_set_paused(client.handle, false)
        return !client.isLost
    }

    func discard() { rondo_jack_discard(client.handle) }

    /// A server that has stopped calling is not waited for long.
    func drain() {
        for _ in 0..<10 where delay > 0 && !client.isLost { Thread.sleep(seconds: max(delay, 0.05)) }
    }
}
