/// Names a song or a folder: a path in the library, an absolute path, or a URL. The library's root is empty.
public struct SongURI: Hashable, Comparable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
    public static let root = SongURI(Text(""))
    private static let slash = UInt8(ascii: "/")

    public let text: Text

    public init(_ text: Text) { self.text = text }
    public init(stringLiteral value: String) { text = Text(value) }

    @inlinable public static func < (left: SongURI, right: SongURI) -> Bool { left.text < right.text }

    public var description: String { text.string }
    public var isRoot: Bool { text.isEmpty }
    public var isAbsolute: Bool { text.bytes.first == Self.slash }
    public var isInLibrary: Bool { !isAbsolute && scheme == nil }

    /// The lower-case scheme, if this is a URL.
    public var scheme: Text? {
        let name = text.bytes.prefix { $0.isLetter || $0.isDigit || $0 == "+" || $0 == "-" || $0 == "." }
        guard name.first?.isLetter == true, text.bytes[name.endIndex...].starts(with: "://".utf8) else { return nil }
        return Text(bytes: name).lowercasedASCII
    }

    /// Whether this is a URL that can be played.
    public var isStream: Bool {
        scheme.map(Self.streamSchemes.contains) == true && text.bytes.count <= Text.longestValue
    }
    public static let streamSchemes: [Text] = ["http", "https"]

    /// A URL without its user name and password, for replies and the log.
    public var withoutCredentials: SongURI {
        guard let start = scheme.map({ $0.bytes.count + "://".utf8.count }),
            let at = text.bytes[start...].prefix(while: { $0 != "/" }).lastIndex(where: { $0 == "@" })
        else { return self }
        return SongURI(Text(bytes: text.bytes[..<start] + text.bytes[(at + 1)...]))
    }

    /// Whether this is a relative path that cannot lead out of the folder it starts in.
    public var isSafeRelativePath: Bool {
        isRoot
            || !text.bytes.contains(0)
                && text.bytes.split(separator: Self.slash, omittingEmptySubsequences: false).allSatisfy {
                    $0.count > 2 || $0.contains { $0 != "." }
                }
    }

    public var components: [Text] {
        isRoot ? [] : text.bytes.split(separator: Self.slash, omittingEmptySubsequences: false).map(Text.init(bytes:))
    }

    public var name: Text { Text(bytes: text.bytes[(text.bytes.lastIndex(of: Self.slash).map { $0 + 1 } ?? 0)...]) }
    public var parent: SongURI { SongURI(Text(bytes: text.bytes[..<(text.bytes.lastIndex(of: Self.slash) ?? 0)])) }

    /// What follows the name's last dot, in lower case.
    public var suffix: Text {
        guard let dot = text.bytes.lastIndex(where: { $0 == "." || $0 == "/" }), text.bytes[dot] == "." else {
            return ""
        }
        return Text(bytes: text.bytes[(dot + 1)...]).lowercasedASCII
    }

    /// The name without its suffix.
    public var stem: Text {
        let name = name
        return name.bytes.lastIndex { $0 == "." }.map { Text(bytes: name.bytes[..<$0]) } ?? name
    }

    public func appending(_ name: Text) -> SongURI {
        isRoot ? SongURI(name) : SongURI(Text(bytes: text.bytes + [Self.slash] + name.bytes))
    }

    /// Whether `path` is this one or lies below it.
    public func covers(_ path: ArraySlice<UInt8>) -> Bool {
        isRoot || path.starts(with: text.bytes) && path.dropFirst(text.bytes.count).first ?? Self.slash == Self.slash
    }

    public func covers(_ other: SongURI) -> Bool { covers(other.text.bytes[...]) }
}

extension SongURI {
    /// What follows `file://`, if it begins so.
    public var withoutFileScheme: SongURI {
        scheme == "file" ? SongURI(Text(bytes: text.bytes.dropFirst("file://".utf8.count))) : self
    }
}
