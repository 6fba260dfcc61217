import CMicroHTTPD
import Glibc
import Model
import Platform

/// Serves a broadcast over HTTP with libmicrohttpd, from `init` until its last reference goes.
final class StreamServer {
    /// What the connections' threads share.
    struct Station: Sendable {
        let broadcast: Broadcast
        let encoding: Encoding
        let access: AccessRules
        let headers: [String: String]
        let offersTitles: Bool
    }

    private final class Site: Sendable {
        let station: Station
        init(_ station: Station) { self.station = station }
    }

    static let mostListeners = 64
    /// A listener that takes nothing for this long is dropped.
    private static let timeoutSeconds: UInt32 = 60

    private static let loaded: Result<MHDFunctions, AudioError> = {
        var functions = MHDFunctions()
        guard let reason = rondo_load_mhd(&functions) else { return .success(functions) }
        return .failure(
            AudioError("Failed to load libmicrohttpd (install libmicrohttpd12): \(String(cString: reason))"))
    }()

    private let mhd: MHDFunctions
    private let site: Site
    private var daemons: [OpaquePointer] = []

    init(_ station: Station, on sockets: [ListeningSocket]) throws {
        mhd = try Self.loaded.get()
        site = Site(station)
        station.broadcast.setOpen(true)
        for socket in sockets {
            let descriptor = try systemCall("Failed to serve \(socket)") {
                fcntl(socket.file.descriptor, F_DUPFD_CLOEXEC, 0)
            }
            let daemon = rondo_mhd_start(
                descriptor, UInt32(2 * Self.mostListeners), Self.timeoutSeconds,
                { context, address, size in
                    guard let address, let ip = SocketAddress(address, size: Int(size)).ip else { return rondo_mhd_no }
                    let access = StreamServer.station(context).access
                    return access.admitsListener(at: ip, attachedSubnets: SocketAddress.attachedSubnets)
                        ? rondo_mhd_yes : rondo_mhd_no
                },
                { context, connection, _, method, _, _, _, _ in
                    guard let mhd = try? StreamServer.loaded.get(), let connection, let method else {
                        return rondo_mhd_no
                    }
                    return Request(mhd: mhd, connection: connection)
                        .answer(String(cString: method), from: StreamServer.station(context))
                }, Unmanaged.passUnretained(site).toOpaque())
            guard let daemon else { throw AudioError("Failed to serve \(socket)") }
            daemons.append(daemon)
        }
    }

    deinit {
        // Stopping waits for the connections' threads, which may be waiting for sound.
        site.station.broadcast.setOpen(false)
        for daemon in daemons { mhd.MHD_stop_daemon(daemon) }
    }

    private static func station(_ context: UnsafeMutableRawPointer?) -> Station {
        Unmanaged<Site>.fromOpaque(context!).takeUnretainedValue().station
    }
}

private struct Request {
    let mhd: MHDFunctions
    let connection: OpaquePointer

    /// Every path is the stream, because players guess the format from names such as /mpd.ogg.
    func answer(_ method: String, from station: StreamServer.Station) -> MHD_Result {
        guard method == "GET" || method == "HEAD" else { return refuse(MHD_HTTP_METHOD_NOT_ALLOWED) }
        let asked = mhd.MHD_lookup_connection_value(connection, rondo_mhd_header, "Icy-MetaData")
        let wantsTitles = station.offersTitles && asked.map { String(cString: $0) } == "1"
        do {
            let listener = try Listener(
                joining: station.broadcast, encoding: station.encoding, wantsTitles: wantsTitles)
            guard let listener else { return refuse(MHD_HTTP_SERVICE_UNAVAILABLE) }
            var headers = station.headers
            if wantsTitles { headers["icy-metaint"] = "\(ICYWriter.interval)" }
            return send(response(from: listener), status: MHD_HTTP_OK, headers: headers)
        } catch {
            Log.warning("Failed to serve a listener: \(error)")
            return refuse(MHD_HTTP_INTERNAL_SERVER_ERROR)
        }
    }

    private func response(from listener: Listener) -> OpaquePointer? {
        let context = Unmanaged.passRetained(listener)
        let response = mhd.MHD_create_response_from_callback(
            rondo_mhd_unknown_size, 16384,
            { context, _, buffer, capacity in
                let listener = Unmanaged<Listener>.fromOpaque(context!).takeUnretainedValue()
                guard let bytes = try? listener.read(atMost: capacity) else { return rondo_mhd_end_of_stream }
                UnsafeMutableRawBufferPointer(start: buffer, count: capacity).copyBytes(from: bytes)
                return bytes.count
            }, context.toOpaque(), { Unmanaged<Listener>.fromOpaque($0!).release() })
        if response == nil { context.release() }
        return response
    }

    private func refuse(_ status: Int32) -> MHD_Result {
        let response = mhd.MHD_create_response_from_buffer(0, nil, rondo_mhd_persistent)
        return send(response, status: status, headers: ["Allow": "GET, HEAD"])
    }

    private func send(_ response: OpaquePointer?, status: Int32, headers: [String: String]) -> MHD_Result {
        guard let response else { return rondo_mhd_no }
        defer { mhd.MHD_destroy_response(response) }
        rondo_mhd_send_unchunked(response)
        // The library leaves out a value that would break the header.
        for (name, value) in headers { _ = mhd.MHD_add_response_header(response, name, value) }
        return mhd.MHD_queue_response(connection, UInt32(status), response)
    }
}
