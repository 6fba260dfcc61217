import Model

/// A file on a server that accepts ranges. It is read like a local one, and goes on at the same byte after a drop.
final class HTTPFile: RandomAccessFile {
    private static let blockSize = 1 << 14
    /// Decoders look at a file's start and end several times, and every jump costs a request.
    private static let cachedBlocks = 64

    let isRemote = true

    private let address: SongURI
    private let size: Int
    private let session: StreamSession
    private var connection: HTTPConnection?
    private var cache: [(start: Int, bytes: [UInt8])] = []
    /// Libraries read again after a failure, which must not start another round of attempts.
    private var failure: (any Error)?

    /// `address` is the one before redirects, whose targets often expire.
    init(_ address: SongURI, size: Int, connection: HTTPConnection) {
        self.address = address
        self.size = size
        self.connection = connection
        session = connection.session
    }

    func read(_ count: Int, at offset: Int) throws -> [UInt8] {
        var bytes: [UInt8] = []
        while bytes.count < count, offset + bytes.count < size {
            let skipped = (offset + bytes.count) % Self.blockSize
            bytes += try block(at: offset + bytes.count - skipped)[skipped...].prefix(count - bytes.count)
        }
        return bytes
    }

    private func block(at start: Int) throws -> [UInt8] {
        if let cached = cache.last(where: { $0.start == start }) { return cached.bytes }
        if let failure { throw failure }
        var bytes = [UInt8](repeating: 0, count: min(Self.blockSize, size - start))
        do {
            try bytes.withUnsafeMutableBufferPointer { try download(into: $0, from: start) }
        } catch {
            failure = error
            throw error
        }
        if cache.count == Self.cachedBlocks { cache.removeFirst() }
        cache.append((start, bytes))
        return bytes
    }

    private func download(into block: UnsafeMutableBufferPointer<UInt8>, from start: Int) throws {
        var filled = 0
        var retries = Retries()
        session.allowance.restartClock()
        while filled < block.count {
            do {
                let count = try connection(at: start + filled)
                    .read(into: block.baseAddress! + filled, count: block.count - filled)
                guard count > 0 else { throw AudioError.connectionLost }
                filled += count
            } catch {
                connection = nil
                try retries.wait(after: error, in: session)
            }
        }
    }

    private func connection(at offset: Int) throws -> HTTPConnection {
        if let connection, connection.position == offset { return connection }
        connection = nil
        let fresh = try HTTPConnection(address, from: offset, in: session)
        guard fresh.size == size, fresh.position == offset else {
            throw AudioError("The server does not send the rest of the file")
        }
        connection = fresh
        return fresh
    }
}
