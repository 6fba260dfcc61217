import Model

/// The first whole frame of a stream of MP3 or AAC, which Icecast lets a listener join anywhere.
///
/// FFmpeg's probe would be sure of such a stream only after many seconds of it.
struct FrameSearch: Equatable {
    /// The raw values are the names of FFmpeg's demuxers.
    enum Kind: String { case mp3, aac }

    /// Chance does not give so many headers in a row.
    private static let framesToAgree = 3
    private static let headerSize = 6
    private static let transportPacketSize = 188

    let kind: Kind
    let offset: Int

    /// Nil if the stream is something else, which is then to be probed.
    static func run(on connection: HTTPConnection) throws -> FrameSearch? {
        guard try !hasContainer(connection.peek(256)) else { return nil }
        // The type is tried first. It is not trusted, since many stations call their AAC "audio/mpeg".
        let type = connection.contentType?.lowercasedASCII.string ?? ""
        if type.hasPrefix("video/") || type.hasPrefix("audio/mp2t") { return nil }
        let kinds: [Kind] = type.hasPrefix("audio/aac") || type.hasPrefix("audio/x-aac") ? [.aac, .mp3] : [.mp3, .aac]
        for size in [2048, 4096, 8192, 16384] {
            let head = try connection.peek(size)
            if let found = kinds.lazy.compactMap({ FrameSearch($0, in: head) }).first { return found }
        }
        return nil
    }

    init?(_ kind: Kind, in bytes: [UInt8]) {
        let offset = bytes.indices.first { bytes[$0] == 0xFF && Self.areFrames(of: kind, in: bytes[$0...]) }
        guard let offset else { return nil }
        self.kind = kind
        self.offset = offset
    }

    private static func hasContainer(_ head: [UInt8]) -> Bool {
        let found = Container.identify { count, offset in Array(head.dropFirst(offset).prefix(count)) }
        let isTransportStream = head.count > transportPacketSize && head[0] == "G" && head[transportPacketSize] == "G"
        let isFrames = [nil, .mpeg, .adts].contains(found.container)
        return found.offset > 0 || !isFrames || isTransportStream || head.starts(with: "FLV".utf8)
    }

    private static func areFrames(of kind: Kind, in bytes: ArraySlice<UInt8>) -> Bool {
        var rest = bytes
        var signatures = Set<Int>()
        for _ in 0..<framesToAgree {
            let header = rest.prefix(headerSize).map { Int($0) }
            guard header.count == headerSize, header[0] == 0xFF,
                let frame = kind == .mp3 ? mpegFrame(rest) : adtsFrame(header)
            else { return false }
            signatures.insert(frame.signature)
            rest = rest.dropFirst(frame.size)
        }
        return signatures.count == 1
    }

    /// The signature is the bits that stay the same from frame to frame.
    private static func adtsFrame(_ header: [Int]) -> (size: Int, signature: Int)? {
        let size = (header[3] & 3) << 11 | header[4] << 3 | header[5] >> 5
        guard header[1] & 0xF6 == 0xF0, size > headerSize else { return nil }
        return (size, header[1] << 8 | header[2])
    }

    private static func mpegFrame(_ bytes: ArraySlice<UInt8>) -> (size: Int, signature: Int)? {
        guard let header = MPEGFrameHeader(bytes), header.kilobits > 0 else { return nil }
        return (header.size, header.kind.rate << 2 | header.kind.layer)
    }
}
