import Model

/// The body of an HTTP response, without the ICY titles in it.
final class HTTPConnection {
    /// Some stations claim a size of 1 GiB less a byte, or more, to please browsers.
    private static let smallestFakeSize = (1 << 30) - 1
    /// Akamai and MediaGateway claim these for live streams that have no ICY headers.
    private static let knownFakeSizes = [2_147_483_647, 2_000_000_000]
    private static let largestList = 4 << 20

    let session: StreamSession
    /// The address after redirects.
    let location: SongURI
    /// That of the whole file.
    let size: Int?
    /// Whether the server calls itself a radio station, whose sound has no end.
    let isStation: Bool
    let acceptsRanges: Bool
    /// Where the next byte lies in the file. It begins at zero if the server has ignored the range that was asked for.
    private(set) var position: Int

    private let transfer: HTTPTransfer
    private var titles: ICYReader?
    /// The first bytes, which `peek` has taken from the network.
    private var head: [UInt8] = []
    /// How many bytes have been read, from the head and after it.
    private var consumed = 0

    init(_ address: SongURI, from offset: Int = 0, to end: Int? = nil, in session: StreamSession) throws {
        self.session = session
        transfer = try HTTPTransfer(address, from: offset, to: end, in: session)
        location = transfer.location ?? address
        let headers = transfer.headers
        guard transfer.status.hasPrefix("2") else { throw AudioError("Server returned \(transfer.status)") }

        // As in "bytes 100-199/5000".
        let range = headers["content-range"]?.string.split { " =-/".contains($0) }.map { Int($0) } ?? []
        let hasRange = range.count == 4
        let encoding: Text = headers["content-encoding"] ?? "identity"
        let isPlain = encoding == "identity" && headers["icy-metaint"] == nil
        let declared = hasRange ? range[3] : headers["content-length"].flatMap { Int($0.string) }
        let hasICYHeaders = headers.keys.contains { $0.hasPrefix("icy-") }
        isStation = hasICYHeaders && (declared ?? .max) >= Self.smallestFakeSize
        let isTrueSize = !isStation && !Self.knownFakeSizes.contains(declared ?? 0)
        size = declared.flatMap { isTrueSize && (0..<1 << 48).contains($0) ? $0 : nil }
        acceptsRanges = size != nil && isPlain && (hasRange || headers["accept-ranges"]?.hasPrefix("bytes") == true)
        position = hasRange && range[1] == offset ? offset : 0
        if let interval = headers["icy-metaint"].flatMap({ Int($0.string) }), interval > 0 {
            titles = ICYReader(interval: interval)
        }
    }

    var contentType: Text? { transfer.headers["content-type"] }

    /// The `icy-` headers, and the latest `StreamTitle`.
    var icyMetadata: [(name: Text, value: Text)] {
        let fields = transfer.headers.filter { $0.key.hasPrefix("icy-") }.sorted { $0.key < $1.key }
        let title = titles?.title.map { [(name: Text("streamtitle"), value: $0)] } ?? []
        return fields.map { (name: $0.key, value: $0.value) } + title
    }

    /// At least the first `count` bytes, or all if there are fewer. They are still there to be read.
    func peek(_ count: Int) throws -> [UInt8] {
        while head.count < count {
            let bytes = try receive(atMost: count - head.count)
            if bytes.isEmpty { break }
            head += bytes
        }
        return head
    }

    /// Peeks at all of a playlist.
    func peekList() throws -> [UInt8] {
        let body = try peek(Self.largestList + 1)
        guard body.count <= Self.largestList else {
            throw UnplayableStream("The playlist is larger than \(Self.largestList >> 20) MiB")
        }
        return body
    }

    /// Forgets the first bytes that were peeked at, as if they had never been sent.
    func dropHead(_ count: Int) { head.removeFirst(count) }

    /// Goes back to the start, unless more has been read than was peeked at.
    func rewind() throws {
        guard consumed <= head.count else { throw AudioError("Not seekable") }
        position -= consumed
        consumed = 0
    }

    /// Waits for at least one byte, and returns none at the end.
    func read(atMost count: Int) throws -> ArraySlice<UInt8> {
        let bytes = consumed < head.count ? head[consumed...].prefix(count) : try receive(atMost: count)
        consumed += bytes.count
        position += bytes.count
        return bytes
    }

    /// As `read(atMost:)`, and returns how many bytes there were.
    func read(into target: UnsafeMutableRawPointer, count: Int) throws -> Int {
        try read(atMost: count).copy(to: target)
    }

    private func receive(atMost count: Int) throws -> ArraySlice<UInt8> {
        try titles?.read(atMost: count, from: transfer.read) ?? transfer.read(atMost: count)
    }
}

extension ArraySlice<UInt8> {
    /// Returns how many bytes those were.
    func copy(to target: UnsafeMutableRawPointer) -> Int {
        withUnsafeBytes { UnsafeMutableRawBufferPointer(start: target, count: count).copyMemory(from: $0) }
        return count
    }
}
