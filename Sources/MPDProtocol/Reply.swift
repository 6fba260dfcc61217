import Glibc
import Model

/// The bytes on their way to a client.
public struct Reply: Sendable {
    public static let greeting: StaticString = "OK MPD 0.24.0"

    public var bytes: [UInt8] = []

    public init() {}

    public mutating func line(_ text: StaticString) {
        append(text)
        bytes.append(0x0A)
    }

    /// `key` and `value` must each be free of line feeds.
    public mutating func field(named key: Text, _ value: ArraySlice<UInt8>) {
        bytes += key.bytes
        append(": ")
        bytes += value
        bytes.append(0x0A)
    }

    public mutating func field(_ key: StaticString, _ value: ArraySlice<UInt8>) { field(key) { $0.bytes += value } }
    public mutating func field(_ key: StaticString, _ value: Text) { field(key) { $0.bytes += value.bytes } }
    public mutating func field(_ key: StaticString, _ value: some BinaryInteger) {
        field(key) { $0.append(Int(value)) }
    }
    public mutating func field(_ key: StaticString, _ value: Bool) { field(key, value ? 1 : 0) }
    public mutating func field(_ key: StaticString, _ value: Duration) { field(key) { $0.append(value) } }
    public mutating func field(_ key: StaticString, time: Timestamp) { field(key) { $0.append(time: time) } }

    /// The shortest spelling that reads back as the same `Float`.
    public mutating func field(_ key: StaticString, real: Double) {
        let text = Float(real).description
        field(key, Text(text.hasSuffix(".0") ? text.dropLast(2) : text[...]))
    }

    /// A message from elsewhere, which may hold anything and be of any length.
    public mutating func field(_ key: StaticString, message: String) { field(key, Self.oneLine(message)) }

    public mutating func field(_ key: StaticString, _ format: AudioFormat) {
        field(key) { reply in
            reply.append(format.rate)
            reply.append(":")
            reply.bytes += format.sample.name.utf8
            reply.append(":")
            reply.append(format.channels)
        }
    }

    public mutating func binary(_ data: ArraySlice<UInt8>) {
        field("binary", data.count)
        bytes += data
        bytes.append(0x0A)
    }

    /// `index` is the command's place in its list.
    public mutating func failure(_ ack: Ack, command: Text, index: Int) {
        bytes += "ACK [\(ack.code.rawValue)@\(index)] {\(command)} \(Self.oneLine(ack.message))\n".utf8
    }

    static func text(for time: Timestamp) -> Text {
        var reply = Reply()
        reply.append(time: time)
        return Text(bytes: reply.bytes)
    }

    private static func oneLine(_ message: String) -> Text { Text(message).asLine(limit: 3900) }

    @inline(__always)
    mutating func field(_ key: StaticString, value: (inout Reply) -> Void) {
        append(key)
        append(": ")
        value(&self)
        bytes.append(0x0A)
    }

    mutating func append(_ text: StaticString) { text.withUTF8Buffer { bytes += $0 } }

    mutating func append(_ number: Int, width: Int = 1) {
        if number < 0 { append("-") }
        withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 20) { digits in
            var (rest, start) = (number.magnitude, digits.count)
            while rest > 0 || digits.count - start < width {
                start -= 1
                digits[start] = 0x30 + UInt8(truncatingIfNeeded: rest % 10)
                rest /= 10
            }
            bytes += UnsafeBufferPointer(rebasing: digits[start...])
        }
    }

    /// Seconds with three decimals.
    mutating func append(_ duration: Duration) {
        let milliseconds = Int(duration.microseconds / 1000)
        append(milliseconds / 1000)
        append(".")
        append(milliseconds % 1000, width: 3)
    }

    /// File systems allow times beyond the four-digit years that clients can read.
    private mutating func append(time: Timestamp) {
        var seconds = time_t(min(max(time, 0), 253_402_300_799))
        var fields = tm()
        gmtime_r(&seconds, &fields)
        self.append(Int(fields.tm_year) + 1900)
        func append(_ separator: Unicode.Scalar, _ number: Int32) {
            bytes.append(UInt8(ascii: separator))
            bytes.append(UInt8(0x30 + number / 10))
            bytes.append(UInt8(0x30 + number % 10))
        }
        append("-", fields.tm_mon + 1)
        append("-", fields.tm_mday)
        append("T", fields.tm_hour)
        append(":", fields.tm_min)
        append(":", fields.tm_sec)
        bytes.append(UInt8(ascii: "Z"))
    }
}
