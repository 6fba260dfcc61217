import Codecs
import Model
import Platform
import Synchronization

/// Streams to players that connect over HTTP. They stay connected, hearing silence, while nothing plays.
final class HTTPDriver: OutputDriver {
    static let entry = OutputRegistry.Entry(type: "httpd") { try HTTPDriver(&$0) }

    private let name: String
    private let address: ListenAddress
    private let station: StreamServer.Station
    private let server = Mutex<StreamServer?>(nil)

    private init(_ parameters: inout OutputParameters) throws {
        name = parameters.outputName
        address = try parameters.takeAddress(usually: "localhost", port: 8000)

        let encoding = try EncoderSettings(&parameters)
        var headers = [
            "Content-Type": encoding.names.mediaType, "Cache-Control": "no-cache, no-store", "icy-name": name,
        ]
        headers["icy-genre"] = try parameters.takeText("genre", expecting: "some text")
        headers["icy-url"] = try parameters.takeText("website", expecting: "an address")
        let limit = try parameters.takeNumber("max_clients", in: 0...Int.max) ?? 0
        station = StreamServer.Station(
            broadcast: Broadcast(capacity: min(limit == 0 ? .max : limit, StreamServer.mostListeners)),
            encoding: encoding, access: parameters.access, headers: headers,
            offersTitles: try parameters.takeFlag("tags") ?? true)
    }

    /// A port that is taken passes, since the server may be running.
    func probe() throws {
        _ = try Encoder(station.encoding)
        _ = try ListeningSocket.isTaken(address)
    }

    func start() throws {
        try server.withLock { server in
            guard server == nil else { return }
            // Settings that the codec refuses are to fail here, where the user sees it, and not for each listener.
            _ = try Encoder(station.encoding)
            let sockets = try ListeningSocket.openForOutput(address)
            server = try StreamServer(station, on: sockets)
            let hint = sockets.contains(where: \.isPublic) ? "" : "; for a phone, give it bind_to_address \"any\""
            Log.info("Output \"\(name)\" streams on \(sockets.map(\.description).joined(separator: ", "))\(hint)")
        }
    }

    func stop() { server.withLock { $0 = nil } }

    func open(_ format: AudioFormat) -> any OutputDevice {
        PacedDevice(format: station.encoding.format, deliver: station.broadcast.send)
    }

    func setTitle(_ title: Text) { station.broadcast.setTitle(title) }
}
