import Codecs
import Model

/// One listener's stream, made on its connection's thread.
///
/// Each listener has an encoder of its own, so it gets a whole file from the header on, however late it joins and
/// whatever it skips.
final class Listener {
    private let reader: BroadcastReader
    private let encoder: Encoder
    private var titles: ICYWriter?
    private var unread: ArraySlice<UInt8> = []

    /// Nil if the broadcast is full.
    init?(joining broadcast: Broadcast, encoding: EncoderSettings, wantsTitles: Bool) throws {
        encoder = try Encoder(encoding)
        guard let reader = BroadcastReader(joining: broadcast, format: encoding.format) else { return nil }
        self.reader = reader
        titles = wantsTitles ? ICYWriter() : nil
        queueEncodedBytes(title: "")
    }

    /// Blocks until there is something to send. Nil at the end.
    func read(atMost count: Int) throws -> ArraySlice<UInt8>? {
        while unread.isEmpty {
            guard let slice = reader.next() else { return nil }
            try encoder.encode(slice.pcm)
            queueEncodedBytes(title: slice.title)
        }
        defer { unread = unread.dropFirst(count) }
        return unread.prefix(count)
    }

    private func queueEncodedBytes(title: Text) {
        let bytes = encoder.takeBytes()
        unread = (titles?.interleave(bytes, title: title) ?? bytes)[...]
    }
}

/// Puts SHOUTcast's blocks of metadata between the bytes of a stream.
struct ICYWriter {
    static let interval = 8192
    /// A block's length is one byte, which counts sixteens.
    private static let longestTitle = 255 * 16 - "StreamTitle='';".utf8.count

    private var untilBlock = interval
    private var sentTitle: Text = ""

    mutating func interleave(_ bytes: [UInt8], title: Text) -> [UInt8] {
        var result = [UInt8]()
        var rest = bytes[...]
        while rest.count >= untilBlock {
            result += rest.prefix(untilBlock)
            result += title == sentTitle ? [0] : Self.block(for: title)
            rest = rest.dropFirst(untilBlock)
            untilBlock = Self.interval
            sentTitle = title
        }
        untilBlock -= rest.count
        return result + rest
    }

    private static func block(for title: Text) -> [UInt8] {
        var value: [UInt8] = []
        for scalar in title.string.unicodeScalars {
            // ICY has no escapes, and `';` would end the title.
            let bytes = scalar == ";" && value.last == UInt8(ascii: "'") ? Array(" ;".utf8) : Array(scalar.utf8)
            if value.count + bytes.count > longestTitle { break }
            value += bytes
        }
        let text = Array("StreamTitle='".utf8) + value + Array("';".utf8)
        let sixteens = (text.count + 15) / 16
        let padding = [UInt8](repeating: 0, count: sixteens * 16 - text.count)
        return [UInt8(sixteens)] + text + padding
    }
}
