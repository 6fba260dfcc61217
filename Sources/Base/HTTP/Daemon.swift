import CMicroHTTPD
import Dispatch
import Glibc
import Platform

/// Why the web server could not start.
public struct HTTPServerError: Error, CustomStringConvertible {
    public let description: String
}

/// libmicrohttpd's daemon, driven from one Dispatch queue. Its callbacks go to the server that runs on that queue.
final class Daemon {
    private static let loaded: Result<MHDFunctions, HTTPServerError> = {
        var functions = MHDFunctions()
        guard let reason = rondo_load_mhd(&functions) else { return .success(functions) }
        return .failure(
            HTTPServerError(
                description: "Failed to load libmicrohttpd (install libmicrohttpd12): \(String(cString: reason))"))
    }()

    let mhd: MHDFunctions
    private let handle: OpaquePointer
    private let events: any DispatchSourceRead
    private let timer: any DispatchSourceTimer

    /// `server` must outlive it. `onWork` is called on `queue` when it is time to `run`.
    init(
        for server: HTTPServer, limits: HTTPLimits, isSecure: Bool, queue: DispatchQueue,
        onWork: @escaping @Sendable () -> Void
    )
        throws
    {
        mhd = try Self.loaded.get()
        let started = rondo_mhd_start(
            limits.headerSize, UInt32(limits.silence.components.seconds), isSecure, Callbacks.connection,
            Callbacks.request,
            Callbacks.completion, Unmanaged.passUnretained(server).toOpaque())
        guard let started else { throw HTTPServerError(description: "Failed to start libmicrohttpd") }
        handle = started
        // Dispatch must keep its descriptor until the source is cancelled, which may be after the daemon has stopped.
        let copy = try systemCall("Failed to serve") { fcntl(rondo_mhd_events(started), F_DUPFD_CLOEXEC, 0) }
        let epoll = File(owning: copy, name: "epoll")
        events = DispatchSource.makeReadSource(fileDescriptor: epoll.descriptor, queue: queue)
        events.setEventHandler(handler: onWork)
        events.setCancelHandler { @Sendable in withExtendedLifetime(epoll) {} }
        events.activate()
        timer = DispatchSource.makeTimerSource(queue: queue)
        timer.setEventHandler(handler: onWork)
        timer.activate()
    }

    /// No connection may be suspended.
    func stop() {
        events.cancel()
        timer.cancel()
        mhd.MHD_stop_daemon(handle)
    }

    /// The daemon takes the socket over, and closes it even if it cannot be served.
    func add(_ socket: Int32, from address: SocketAddress) {
        _ = address.withPointer { mhd.MHD_add_connection(handle, socket, $0, $1) }
    }

    /// Does whatever can be done without waiting.
    func run() {
        _ = mhd.MHD_run(handle)
        var milliseconds: UInt64 = 0
        let hasTimeout = mhd.MHD_get_timeout(handle, &milliseconds) == rondo_mhd_yes
        timer.schedule(deadline: hasTimeout ? .now() + .milliseconds(Int(clamping: milliseconds)) : .distantFuture)
    }
}
