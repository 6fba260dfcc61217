import CFFmpeg
import Model

/// A list, key or piece that FFmpeg's HLS demuxer is reading.
final class HLSResource {
    private let connection: HTTPConnection
    private let cipher: HLSCipher?
    private let onFailure: (any Error) -> Void
    private var hasFailed = false

    init(_ connection: HTTPConnection, cipher: HLSCipher?, onFailure: @escaping (any Error) -> Void) {
        self.connection = connection
        self.cipher = cipher
        self.onFailure = onFailure
    }

    /// The result keeps this alive, until whoever closes it releases its owner.
    func open(_ av: FFmpegFunctions) throws -> UnsafeMutablePointer<AVIOContext> {
        var av = av
        let owner = Unmanaged.passRetained(self)
        let access = rondo_resource_open(
            &av, connection.location.description,
            { Unmanaged<HLSResource>.fromOpaque($0!).takeUnretainedValue().read(into: $1!, count: Int($2)) },
            owner.toOpaque())
        guard let access else {
            owner.release()
            throw av.error(-ENOMEM)
        }
        return access
    }

    private func read(into target: UnsafeMutablePointer<UInt8>, count: Int) -> Int32 {
        guard !hasFailed else { return rondo_av_end_of_file }
        do {
            let bytes = try cipher?.read(atMost: count, from: connection) ?? connection.read(atMost: count)
            if !bytes.isEmpty { return Int32(bytes.copy(to: target)) }
        } catch {
            hasFailed = true
            onFailure(error)
        }
        return rondo_av_end_of_file
    }
}

/// Decrypts a piece of HLS: AES-128 in CBC mode, padded as in PKCS #7.
final class HLSCipher {
    private static let blockSize = 16

    private let av: FFmpegFunctions
    private let context: OpaquePointer
    private var vector: [UInt8]
    private var encrypted: [UInt8] = []
    private var decrypted: ArraySlice<UInt8> = []

    /// Both are in hexadecimal.
    init(key: String?, vector: String?) throws {
        av = try FFmpeg.functions
        guard let key = key.flatMap([UInt8].init(hexadecimal:)),
            let vector = vector.flatMap([UInt8].init(hexadecimal:)),
            key.count == Self.blockSize, vector.count == Self.blockSize, let context = av.av_aes_alloc()
        else { throw AudioError("The stream's key is damaged") }
        self.context = context
        self.vector = vector
        try av.check(av.av_aes_init(context, key, 128, 1))
    }

    deinit { av.av_free(UnsafeMutableRawPointer(context)) }

    /// Returns no bytes only at the end.
    func read(atMost count: Int, from connection: HTTPConnection) throws -> ArraySlice<UInt8> {
        while decrypted.isEmpty {
            let arrived = try connection.read(atMost: 1 << 15)
            encrypted += arrived
            guard !arrived.isEmpty else {
                // The last block has been held back, since it tells how much of it is padding.
                let last = decrypt(blocks: encrypted.count / Self.blockSize)
                decrypted = last.dropLast(Int(last.last ?? 0))
                break
            }
            decrypted = decrypt(blocks: (encrypted.count - 1) / Self.blockSize)[...]
        }
        defer { decrypted = decrypted.dropFirst(count) }
        return decrypted.prefix(count)
    }

    private func decrypt(blocks: Int) -> [UInt8] {
        var plain = [UInt8](repeating: 0, count: blocks * Self.blockSize)
        av.av_aes_crypt(context, &plain, encrypted, Int32(blocks), &vector, 1)
        encrypted.removeFirst(plain.count)
        return plain
    }
}
