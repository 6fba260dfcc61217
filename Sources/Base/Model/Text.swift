import Glibc

/// UTF-8 text that is compared, hashed and split as bytes.
///
/// `String` treats the composed and decomposed spellings of a name as equal, and CR LF as one character. File
/// systems and the protocol do neither.
public struct Text: Sendable {
    public var bytes: [UInt8]

    /// The bytes must be valid UTF-8.
    @inlinable public init(bytes: [UInt8]) { self.bytes = bytes }
    @inlinable public init(bytes: ArraySlice<UInt8>) { self.bytes = Array(bytes) }
    @inlinable public init(_ span: Span<UInt8>) { bytes = span.withUnsafeBufferPointer { Array($0) } }
    public init(_ string: some StringProtocol) { bytes = Array(string.utf8) }

    @inlinable public init?(validating bytes: some Collection<UInt8>) {
        guard bytes.allSatisfy({ $0 < 0x80 }) || String(validating: bytes, as: UTF8.self) != nil else { return nil }
        self.bytes = Array(bytes)
    }

    @inlinable public var isEmpty: Bool { bytes.isEmpty }
    public var string: String { String(decoding: bytes, as: UTF8.self) }

    public func hasPrefix(_ prefix: Text) -> Bool { bytes.starts(with: prefix.bytes) }
    public func hasSuffix(_ suffix: Text) -> Bool { bytes.suffix(suffix.bytes.count).elementsEqual(suffix.bytes) }

    /// Only A to Z change, which is what keywords and file suffixes need.
    public var lowercasedASCII: Text { Text(bytes: bytes.map(\.lowercasedASCII)) }

    public static func + (left: Text, right: Text) -> Text { Text(bytes: left.bytes + right.bytes) }
}

extension Text: Hashable, Comparable {
    @inlinable public static func == (left: Text, right: Text) -> Bool { left.bytes == right.bytes }
    @inlinable public static func < (left: Text, right: Text) -> Bool {
        let order = memcmp(left.bytes, right.bytes, min(left.bytes.count, right.bytes.count))
        return order == 0 ? left.bytes.count < right.bytes.count : order < 0
    }
    @inlinable public func hash(into hasher: inout Hasher) { bytes.withUnsafeBytes { hasher.combine(bytes: $0) } }
}

extension Text: ExpressibleByStringInterpolation, CustomStringConvertible {
    public init(stringLiteral value: String) { self.init(value) }
    public var description: String { string }
}

extension UInt8 {
    @inlinable public var isDigit: Bool { self &- 0x30 < 10 }
    @inlinable public var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
    @inlinable public var lowercasedASCII: UInt8 { self &- 0x41 < 26 ? self | 0x20 : self }

    /// Lets a byte be compared with, and switched over, ASCII literals.
    @inlinable public static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) == scalar.value }
    @inlinable public static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) != scalar.value }
    @inlinable public static func ~= (scalar: Unicode.Scalar, byte: UInt8) -> Bool { UInt32(byte) == scalar.value }
}

extension Span<UInt8> {
    @inlinable public func equals(_ other: Span<UInt8>) -> Bool {
        guard count == other.count else { return false }
        var difference: UInt8 = 0
        for index in indices { difference |= self[unchecked: index] ^ other[unchecked: index] }
        return difference == 0
    }

    /// The first bytes as a number that sorts as the text does, except that different texts can be equal in it.
    @inlinable public var sortingHead: UInt64 {
        var head: UInt64 = 0
        for index in 0..<8 { head = head << 8 | UInt64(index < count ? self[index] : 0) }
        return head
    }

    @inlinable public var isASCII: Bool {
        var bits: UInt8 = 0
        for index in indices { bits |= self[index] }
        return bits < 0x80
    }
}

extension Text {
    /// In double quotes, with backslashes where a reader of quoted text needs them.
    public var quoted: Text {
        "\"" + Text(bytes: bytes.flatMap { $0 == "\"" || $0 == "'" || $0 == "\\" ? [UInt8(ascii: "\\"), $0] : [$0] })
            + "\""
    }
}
