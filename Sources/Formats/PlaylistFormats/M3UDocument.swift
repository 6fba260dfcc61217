import Model

/// An m3u file that is edited in place: a rewrite keeps comments, and an #EXTINF line travels with its entry.
public struct M3UDocument: Sendable {
    private struct Item {
        /// The comments, directives and blank lines since the previous entry.
        var preamble: [Text] = []
        var location: Text
    }

    /// Directives that describe the next entry, and are removed with it.
    private static let entryDirectives = ["#extinf", "#extvlcopt", "#extimg", "#extbyt"]

    private var header: [Text] = []
    private var items: [Item] = []
    private var trailer: [Text] = []
    private var byteOrderMark: [UInt8] = []
    private var lineBreak = Array("\n".utf8)

    public init() {}

    public init(parsing bytes: [UInt8]) throws(PlaylistFormatError) {
        var preamble: [Text] = []
        for line in try Line.all(in: bytes) {
            let text = Text(bytes: line.bytes)
            if let first = line.bytes.first, first != "#" {
                items.append(Item(preamble: preamble, location: text))
                preamble = []
            } else if items.isEmpty, preamble.isEmpty, !Self.isEntryDirective(text) {
                header.append(text)
            } else {
                preamble.append(text)
            }
        }
        trailer = preamble
        if bytes.starts(with: Line.byteOrderMark) { byteOrderMark = Line.byteOrderMark }
        if bytes.first(where: \.isLineBreak) == UInt8(ascii: "\r") { lineBreak = Array("\r\n".utf8) }
    }

    public var entries: [PlaylistEntry] { items.map(Self.entry) }

    public var bytes: [UInt8] {
        var bytes = byteOrderMark
        func write(_ line: Text) {
            bytes += line.bytes
            bytes += lineBreak
        }
        header.forEach(write)
        for item in items {
            item.preamble.forEach(write)
            write(item.location)
        }
        trailer.forEach(write)
        return bytes
    }

    /// `range` must lie within `entries`.
    public mutating func replace(_ range: Range<Int>, with locations: [Text]) {
        let comments = items[range].flatMap(\.preamble).filter { !Self.isEntryDirective($0) }
        items.replaceSubrange(range, with: locations.map { Item(location: Self.spelling(of: $0)) })
        if range.lowerBound < items.count {
            items[range.lowerBound].preamble.insert(contentsOf: comments, at: 0)
        } else {
            trailer.insert(contentsOf: comments, at: 0)
        }
    }

    /// The entry keeps its directives.
    public mutating func setLocation(at index: Int, to location: Text) {
        items[index].location = Self.spelling(of: location)
    }

    /// `destination` is where the range starts afterwards. Both must lie within `entries`.
    public mutating func move(_ range: Range<Int>, to destination: Int) {
        let moved = Array(items[range])
        items.removeSubrange(range)
        items.insert(contentsOf: moved, at: destination)
    }

    /// What to append to a file that is empty or ends with a line break.
    public static func lines(for locations: [Text]) -> [UInt8] {
        var lines: [UInt8] = []
        lines.reserveCapacity(locations.reduce(0) { $0 + $1.bytes.count + 1 })
        for location in locations {
            lines += spelling(of: location).bytes
            lines.append(0x0A)
        }
        return lines
    }

    /// One line that means the same song, and that is neither taken for a comment nor trimmed.
    public static func spelling(of location: Text) -> Text {
        if SongURI(location).scheme != nil {
            let end = location.bytes[...].trimmed.endIndex
            let pieces = location.bytes.enumerated().map { index, byte in
                byte.isControl || index >= end ? byte.percentEncoded : [byte]
            }
            return Text(bytes: Array(pieces.joined()))
        }
        let path = location.escapingLineBreaks
        guard let first = path.bytes.first, let last = path.bytes.last else { return "." }
        let needsPrefix = first == "#" || first.isBlank || path.bytes.starts(with: Line.byteOrderMark)
        guard needsPrefix || last.isBlank else { return path }
        return (needsPrefix ? "./" : "") + path + (last.isBlank ? "/." : "")
    }

    private static func isEntryDirective(_ line: Text) -> Bool {
        entryDirectives.contains { line.bytes[...].after(keyword: $0) != nil }
    }

    /// Reads `#EXTINF:SECONDS key="value",NAME`.
    private static func entry(for item: Item) -> PlaylistEntry {
        var entry = PlaylistEntry(location: item.location)
        guard let info = item.preamble.compactMap({ $0.bytes[...].after(keyword: "#extinf:") }).last?.trimmed else {
            return entry
        }
        entry.length = Duration(playlistLength: info.prefix { $0 != "," && !$0.isBlank })
        var isQuoted = false
        let name = info.drop { byte in
            if byte == "\"" { isQuoted.toggle() }
            return isQuoted || byte != ","
        }.dropFirst().trimmed
        if !name.isEmpty { entry.tags = [TagValue(.name, Text(bytes: name))] }
        return entry
    }
}
