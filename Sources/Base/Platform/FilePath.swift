import Glibc
import Model

/// A path as the kernel sees it: any bytes but zero.
public struct FilePath: Hashable, Sendable, CustomStringConvertible, ExpressibleByStringInterpolation {
    public let bytes: [UInt8]

    public init(bytes: [UInt8]) { self.bytes = bytes }
    public init(_ string: String) { bytes = Array(string.utf8) }
    public init(stringLiteral value: String) { self.init(value) }

    public init(cString: UnsafePointer<CChar>) {
        bytes = Array(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
    }

    public var description: String { String(decoding: bytes, as: UTF8.self) }
    public var isAbsolute: Bool { bytes.first == UInt8(ascii: "/") }

    public var parent: FilePath {
        guard let slash = bytes.lastIndex(of: UInt8(ascii: "/")) else { return "." }
        return FilePath(bytes: Array(bytes[..<max(slash, 1)]))
    }

    public func appending(_ relative: FilePath) -> FilePath {
        if relative.bytes.isEmpty { return self }
        let slash = UInt8(ascii: "/")
        return FilePath(bytes: bytes + (bytes.last == slash ? [] : [slash]) + relative.bytes)
    }

    public func withCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
        // A zero byte would cut the path short and name another file; the empty path names none.
        let terminated = bytes.contains(0) ? [0] : bytes + [0]
        return terminated.withUnsafeBytes { body($0.baseAddress!.assumingMemoryBound(to: CChar.self)) }
    }
}

// Replies are UTF-8 lines, but a name may hold any byte. Those that cannot be sent travel as the private-use
// characters U+EF00 to U+EFFF. A real character of that range is escaped too, so that no two names collide.
extension FilePath {
    private static let escapes: ClosedRange<UInt32> = 0xEF00...0xEFFF

    /// The path that `text` stands for.
    public init(text: Text) {
        guard text.bytes.contains(0xEE) else {
            self.init(bytes: text.bytes)
            return
        }
        var bytes: [UInt8] = []
        for scalar in text.string.unicodeScalars {
            let byte = UInt8(truncatingIfNeeded: scalar.value)
            // Only what `text` escapes is restored: an escaped "/" or "." would slip past checks on the text.
            if Self.escapes.contains(scalar.value), Self.isLineBreak(byte) || byte >= 0x80 {
                bytes.append(byte)
            } else {
                bytes.append(contentsOf: scalar.utf8)
            }
        }
        self.init(bytes: bytes)
    }

    /// A spelling that is valid UTF-8 and fits on one line.
    public var text: Text {
        if bytes.allSatisfy({ (0x20..<0x80).contains($0) }) { return Text(bytes: bytes) }
        if !bytes.contains(where: { $0 == 0xEE || Self.isLineBreak($0) }), let text = Text(validating: bytes) {
            return text
        }
        var result: [UInt8] = []
        var rest = bytes[...]
        while let first = rest.first {
            let character = rest.prefix(max(1, (~first).leadingZeroBitCount))
            let scalar = String(validating: character, as: UTF8.self)?.unicodeScalars.first
            if let scalar, !Self.escapes.contains(scalar.value), !Self.isLineBreak(first) {
                result += character
                rest = rest.dropFirst(character.count)
            } else {
                result += [0xEE, 0xBC | first >> 6, 0x80 | first & 0x3F]
                rest = rest.dropFirst()
            }
        }
        return Text(bytes: result)
    }

    private static func isLineBreak(_ byte: UInt8) -> Bool { byte == "\n" || byte == "\r" }
}
