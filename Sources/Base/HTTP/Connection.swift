import CMicroHTTPD
import Cryptography

/// A peer's connection, which the library owns and closes.
final class Connection {
    let socket: Int32
    /// When the peer last connected, asked or was sent something.
    var lastActivity = ContinuousClock.now
    /// The request that is under way.
    var exchangeID: Exchange.ID?
    /// Whether it has been told to make room, and only waits to be closed.
    var isDropped = false

    private let mhd: MHDFunctions
    private let handle: OpaquePointer
    private var isSuspended = false
    /// The TLS session uses them for as long as it lasts.
    private var credentials: ServerCredentials?

    init(_ handle: OpaquePointer, mhd: MHDFunctions) {
        self.handle = handle
        self.mhd = mhd
        socket = rondo_mhd_socket(handle)
    }

    func secure(with credentials: ServerCredentials) throws {
        self.credentials = credentials
        if let session = rondo_mhd_tls_session(handle) { try credentials.attach(to: session) }
    }

    /// Has the library leave it alone until `resume`. Only for use in the library's callbacks.
    func suspend() { if !exchange(&isSuspended, with: true) { mhd.MHD_suspend_connection(handle) } }

    /// Returns whether it was suspended.
    @discardableResult
    func resume() -> Bool {
        guard exchange(&isSuspended, with: false) else { return false }
        mhd.MHD_resume_connection(handle)
        return true
    }

    /// The request's headers, or the arguments of its query.
    func values(of kind: MHD_ValueKind) -> [(name: String, value: String)] {
        typealias Values = [(name: String, value: String)]
        var values = Values()
        withUnsafeMutablePointer(to: &values) { values in
            let collect: MHD_KeyValueIterator = { values, _, name, value in
                let pair = (name.map { String(cString: $0) } ?? "", value.map { String(cString: $0) } ?? "")
                values?.assumingMemoryBound(to: Values.self).pointee.append(pair)
                return rondo_mhd_yes
            }
            _ = mhd.MHD_get_connection_values(handle, kind, collect, values)
        }
        return values
    }

    /// Unless its bytes are all there, the body is what `writer` is given.
    func send(_ response: HTTPResponse, readingFrom writer: ResponseWriter) -> MHD_Result {
        func streaming(size: Int?, blockSize: Int) -> OpaquePointer? {
            let source = Unmanaged.passRetained(Callbacks.BodySource(writer))
            let native = mhd.MHD_create_response_from_callback(
                size.map(UInt64.init) ?? rondo_mhd_unknown_size, blockSize, Callbacks.readBody, source.toOpaque(),
                Callbacks.releaseBody)
            if native == nil { source.release() }
            return native
        }
        let native: OpaquePointer?
        switch response.body {
        case .bytes(var bytes): native = mhd.MHD_create_response_from_buffer(bytes.count, &bytes, rondo_mhd_must_copy)
        case .stream(let size, _): native = streaming(size: size, blockSize: 64 << 10)
        case .events, .broadcast: native = streaming(size: nil, blockSize: 4 << 10)
        }
        guard let native else { return rondo_mhd_no }
        defer { mhd.MHD_destroy_response(native) }
        if case .broadcast = response.body { rondo_mhd_send_unchunked(native) }
        for (name, value) in response.headers { _ = mhd.MHD_add_response_header(native, name, value) }
        return mhd.MHD_queue_response(handle, response.status.rawValue, native)
    }
}
