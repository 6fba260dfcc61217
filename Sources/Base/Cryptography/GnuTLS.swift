import CGnuTLS

/// Why GnuTLS could not be loaded, or what it has refused.
public struct CryptographyError: Error, CustomStringConvertible {
    public let description: String
}

/// The library's functions, and its ways to pass bytes and report errors.
@dynamicMemberLookup
struct GnuTLS: Sendable {
    private static let loaded: Result<GnuTLS, CryptographyError> = {
        var functions = GnuTLSFunctions()
        guard let reason = rondo_load_gnutls(&functions) else { return .success(GnuTLS(functions: functions)) }
        return .failure(CryptographyError(description: "Failed to load GnuTLS: \(String(cString: reason))"))
    }()

    /// The largest key or certificate that rondo makes is a few kilobytes.
    private static let longestExport = 64 << 10

    private let functions: GnuTLSFunctions

    static var shared: GnuTLS { get throws(CryptographyError) { try loaded.get() } }

    subscript<Function>(dynamicMember name: KeyPath<GnuTLSFunctions, Function?>) -> Function {
        // Loading has found them all.
        functions[keyPath: name]!
    }

    func check(_ status: Int32) throws(CryptographyError) {
        guard status < 0 else { return }
        throw CryptographyError(description: functions.gnutls_strerror(status).map { String(cString: $0) } ?? "")
    }

    /// A handle that `initialize` allocates.
    func make(_ initialize: (UnsafeMutablePointer<OpaquePointer?>) -> Int32) throws(CryptographyError) -> OpaquePointer
    {
        var handle: OpaquePointer?
        try check(initialize(&handle))
        guard let handle else { throw CryptographyError(description: "There is no memory") }
        return handle
    }

    /// What `export` writes into a buffer, whose size it then sets.
    func bytes(from export: (UnsafeMutablePointer<UInt8>, UnsafeMutablePointer<Int>) -> Int32)
        throws(CryptographyError) -> [UInt8]
    {
        var buffer = [UInt8](repeating: 0, count: Self.longestExport)
        var size = buffer.count
        try check(export(&buffer, &size))
        return Array(buffer.prefix(size))
    }
}

extension [UInt8] {
    func withDatum(_ body: (UnsafePointer<gnutls_datum_t>) -> Int32) -> Int32 {
        var copy = self
        return copy.withUnsafeMutableBufferPointer { bytes in
            withUnsafePointer(to: gnutls_datum_t(data: bytes.baseAddress, size: UInt32(bytes.count)), body)
        }
    }
}
