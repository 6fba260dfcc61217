import CZlib

/// Compresses a body piece by piece, for `Content-Encoding: gzip`.
public final class GzipEncoder {
    /// zlib keeps this address, so it must not move.
    private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)

    /// Being thorough pays for small files that a slow link waits for.
    public init(isThorough: Bool = false) throws(HTTPServerError) {
        stream.initialize(to: z_stream())
        // The largest window, with 16 added to ask for gzip's header.
        let status = deflateInit2_(
            stream, isThorough ? Z_BEST_COMPRESSION : Z_BEST_SPEED, Z_DEFLATED, 15 + 16, 8, Z_DEFAULT_STRATEGY,
            ZLIB_VERSION,
            Int32(MemoryLayout<z_stream>.size))
        guard status == Z_OK else { throw HTTPServerError(description: "There is no memory to compress a reply") }
    }

    deinit {
        deflateEnd(stream)
        stream.deallocate()
    }

    /// Returns what is ready to be sent, which may be nothing until the last piece.
    public func encode(_ piece: consuming [UInt8], isLast: Bool) -> [UInt8] {
        var output: [UInt8] = []
        piece.withUnsafeMutableBufferPointer { input in
            stream.pointee.next_in = input.baseAddress
            stream.pointee.avail_in = UInt32(input.count)
            withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 32 << 10) { block in
                repeat {
                    stream.pointee.next_out = block.baseAddress
                    stream.pointee.avail_out = UInt32(block.count)
                    deflate(stream, isLast ? Z_FINISH : Z_NO_FLUSH)
                    output += block.dropLast(Int(stream.pointee.avail_out))
                } while stream.pointee.avail_out == 0
            }
        }
        return output
    }
}

extension HTTPRequest {
    public var acceptsGzip: Bool {
        (header("Accept-Encoding") ?? "").lowercased().filter { $0 != " " }.split(separator: ",").contains { coding in
            let parts = coding.split(separator: ";q=")
            return parts.first == "gzip" && parts.dropFirst().allSatisfy { Double($0) != 0 }
        }
    }
}
