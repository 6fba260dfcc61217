import Codecs
import Model

/// A message of Snapcast's binary protocol. All its numbers are little-endian.
struct SnapcastMessage {
    enum Kind: UInt16 {
        case codecHeader = 1
        case wireChunk, serverSettings, time, hello
    }

    /// What a client's message begins with.
    struct Header {
        static let size = 26

        let kind: Kind?
        let id: UInt16
        /// By the client's clock.
        let sent: Duration
        let bodySize: Int

        /// Nil until all of it has arrived.
        init?(_ bytes: [UInt8]) {
            guard bytes.count >= Self.size else { return nil }
            func number(at offset: Int, size: Int) -> Int {
                bytes[offset..<offset + size].reversed().reduce(0) { $0 << 8 | Int($1) }
            }
            kind = Kind(rawValue: UInt16(number(at: 0, size: 2)))
            id = UInt16(number(at: 2, size: 2))
            let seconds = Int32(truncatingIfNeeded: number(at: 6, size: 4))
            sent = .seconds(seconds) + .microseconds(Int32(truncatingIfNeeded: number(at: 10, size: 4)))
            bodySize = number(at: 22, size: 4)
        }
    }

    /// How long after its timestamp a client plays a chunk. That rides out the network, and keeps the rooms together.
    static let bufferMilliseconds = 1000
    /// The server's clock may begin anywhere, since clients only measure their distance from it.
    private static let epoch = Moment.now - .seconds(1000)

    private let kind: Kind
    private var answeredID: UInt16 = 0
    private let body: [UInt8]

    static func settings(answering hello: Header) -> SnapcastMessage {
        let json = #"{"bufferMs":\#(bufferMilliseconds),"latency":0,"muted":false,"volume":100}"#
        return SnapcastMessage(kind: .serverSettings, answeredID: hello.id, body: sized(json.utf8))
    }

    /// The codec "pcm" is described by the header of a WAV file.
    static func codec(for format: AudioFormat) -> SnapcastMessage {
        let fields: [[UInt8]] = [
            Array("RIFF".utf8), bytes(of: 36), Array("WAVEfmt ".utf8), bytes(of: 16), bytes(of: 1, size: 2),
            bytes(of: format.channels, size: 2), bytes(of: format.rate), bytes(of: format.rate * format.frameSize),
            bytes(of: format.frameSize, size: 2), bytes(of: format.sample.bits, size: 2), Array("data".utf8),
            bytes(of: 0),
        ]
        return SnapcastMessage(kind: .codecHeader, body: sized("pcm".utf8) + sized(Array(fields.joined())))
    }

    static func time(answering request: Header, receivedAt moment: Moment) -> SnapcastMessage {
        SnapcastMessage(kind: .time, answeredID: request.id, body: bytes(of: moment - epoch - request.sent))
    }

    static func chunk(_ pcm: PCMBuffer, _ frames: Range<Int>, at moment: Moment) -> SnapcastMessage {
        let size = pcm.format.frameSize
        let sound = pcm.bytes[frames.lowerBound * size..<frames.upperBound * size]
        return SnapcastMessage(kind: .wireChunk, body: bytes(of: moment - epoch) + sized(sound))
    }

    func bytes(sentAt moment: Moment) -> [UInt8] {
        let numbers = [Int(kind.rawValue), 0, Int(answeredID)].flatMap { Self.bytes(of: $0, size: 2) }
        let time = Self.bytes(of: moment - Self.epoch)
        // The second time is that of receipt, which the client fills in.
        return numbers + time + time + Self.sized(body)
    }

    private static func sized(_ content: some Collection<UInt8>) -> [UInt8] { bytes(of: content.count) + content }

    private static func bytes(of number: Int, size: Int = 4) -> [UInt8] {
        (0..<size).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
    }

    /// Seconds, which may be negative, and microseconds, which may not.
    private static func bytes(of time: Duration) -> [UInt8] {
        let total = Int(time.microseconds)
        let fraction = (total % 1_000_000 + 1_000_000) % 1_000_000
        return bytes(of: (total - fraction) / 1_000_000) + bytes(of: fraction)
    }
}
