import Model

/// The bytes on their way to a client.
public struct Reply: Sendable {
    public static let greeting: StaticString = "OK MPD 0.24.0"
    /// Enough for a key, and a value that is not text.
    static let shortLine = 96

    private var storage: [UInt8] = []
    public private(set) var count = 0

    public init() {}

    public var bytes: ArraySlice<UInt8> { storage[..<count] }

    public mutating func truncate(to count: Int) { self.count = min(count, self.count) }

    /// Empties the reply, and frees its memory if that is more than `kept` bytes.
    public mutating func reset(keepingAtMost kept: Int) {
        count = 0
        if storage.count > kept { storage = [] }
    }

    public mutating func append(_ other: Reply) {
        write(atMost: other.count) { $0.put(other.storage.span.extracting(first: other.count)) }
    }

    public mutating func line(_ text: StaticString) {
        write(atMost: Self.shortLine) { writer in
            writer.put(text: text)
            writer.put("\n")
        }
    }

    /// `key` and `value` must each be free of line feeds.
    public mutating func field(named key: Text, _ value: ArraySlice<UInt8>) {
        write(atMost: key.bytes.count + value.count + 3) { $0.field(named: key, value.span) }
    }

    public mutating func field(_ key: StaticString, _ value: ArraySlice<UInt8>) {
        field(key, extra: value.count) { $0.put(value.span) }
    }
    public mutating func field(_ key: StaticString, span value: Span<UInt8>) {
        field(key, extra: value.count) { $0.put(value) }
    }
    public mutating func field(_ key: StaticString, _ value: Text) { field(key, value.bytes[...]) }
    @inlinable public mutating func field(_ key: StaticString, _ value: some BinaryInteger) {
        field(key, number: Int(value))
    }
    public mutating func field(_ key: StaticString, number: Int) { field(key) { $0.put(number: number) } }
    public mutating func field(_ key: StaticString, _ value: Bool) { field(key, number: value ? 1 : 0) }
    public mutating func field(_ key: StaticString, _ value: Duration) { field(key) { $0.put(value) } }
    public mutating func field(_ key: StaticString, _ format: AudioFormat) { field(key) { $0.put(format) } }
    public mutating func field(_ key: StaticString, time: Timestamp) { field(key) { $0.put(time: time) } }

    /// The shortest spelling that reads back as the same `Float`.
    public mutating func field(_ key: StaticString, real: Double) {
        if let whole = Int32(exactly: real) { field(key, whole) } else { field(key, Text(Float(real).description)) }
    }

    /// A message from elsewhere, which may hold anything and be of any length.
    public mutating func field(_ key: StaticString, message: String) { field(key, Self.oneLine(message)) }

    public mutating func binary(_ data: ArraySlice<UInt8>) {
        field("binary", data.count)
        line(data)
    }

    /// `index` is the command's place in its list.
    public mutating func failure(_ ack: Ack, command: Text, index: Int) {
        line(Text("ACK [\(ack.code.rawValue)@\(index)] {\(command)} \(Self.oneLine(ack.message))").bytes[...])
    }

    static func text(for time: Timestamp) -> Text {
        var reply = Reply()
        reply.write(atMost: shortLine) { $0.put(time: time) }
        return Text(bytes: reply.bytes)
    }

    @inline(__always) mutating func write(atMost size: Int, _ body: (inout ReplyWriter) -> Void) {
        if storage.count - count < size { storage += Array(repeating: 0, count: max(size, storage.count / 2, 512)) }
        count += storage.withUnsafeMutableBytes { [count] storage in
            var writer = ReplyWriter(UnsafeMutableRawBufferPointer(rebasing: storage[count...]))
            body(&writer)
            return writer.count
        }
    }

    private static func oneLine(_ message: String) -> Text { Text(message).asLine(limit: 3900) }

    private mutating func line(_ bytes: ArraySlice<UInt8>) {
        write(atMost: bytes.count + 1) { writer in
            writer.put(bytes.span)
            writer.put("\n")
        }
    }

    @inline(__always) private mutating func field(
        _ key: StaticString, extra: Int = 0, value: (inout ReplyWriter) -> Void
    ) {
        write(atMost: Self.shortLine + extra) { $0.field(key, value: value) }
    }
}

extension ReplyWriter {
    @inline(__always) mutating func field(named key: Text, _ value: Span<UInt8>) {
        put(key.bytes.span)
        put(text: ": ")
        put(value)
        put("\n")
    }
}
