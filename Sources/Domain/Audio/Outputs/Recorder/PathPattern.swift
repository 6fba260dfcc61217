import Model

/// The setting `format_path`: text with `%tag%`, groups in brackets, `|` for "or", `&` for "and", and `#` to escape.
struct PathPattern: Sendable {
    /// What a part of the pattern has given, and whether a tag in it was there.
    private struct Rendering {
        var text = ""
        var hasTag = false
    }

    /// A file's name has at most 255 bytes.
    private static let longestValue = 100

    private let pattern: String

    init(_ pattern: String) { self.pattern = pattern }

    /// Nil if it gives no name, as for a song without tags. `time` is what `%iso8601%` stands for.
    func path(for song: SongLabel, time: String) -> String? {
        var rest = pattern[...]
        let text = Self.renderGroup(&rest) { name in
            name == "iso8601" ? Text(time) : Tag(named: Text(name)).flatMap(song.value)
        }.text
        return text.isEmpty || text.hasSuffix("/") ? nil : text
    }

    /// Reads past the bracket that closes the group.
    private static func renderGroup(_ rest: inout Substring, value: (Substring) -> Text?) -> Rendering {
        var result = renderPhrase(&rest, value: value)
        while let sign = rest.popFirst(), sign != "]" {
            let next = renderPhrase(&rest, value: value)
            if sign == "|" {
                if !result.hasTag { result = next }
            } else if result.hasTag {
                result = Rendering(text: result.text + next.text, hasTag: next.hasTag)
            }
        }
        return result
    }

    private static func renderPhrase(_ rest: inout Substring, value: (Substring) -> Text?) -> Rendering {
        var result = Rendering()
        while let character = rest.first, !"|&]".contains(character) {
            rest.removeFirst()
            var part = Rendering()
            switch character {
            case "#": part.text = rest.popFirst().map { String($0) } ?? ""
            case "[":
                if case let group = renderGroup(&rest, value: value), group.hasTag { part = group }
            case "%" where rest.contains("%"):
                let name = rest.prefix { $0 != "%" }
                rest = rest.dropFirst(name.count + 1)
                if let found = value(name), !found.isEmpty { part = Rendering(text: fileName(of: found), hasTag: true) }
            default: part.text = String(character)
            }
            result = Rendering(text: result.text + part.text, hasTag: result.hasTag || part.hasTag)
        }
        return result
    }

    /// A station chooses its titles, so none may lead to another folder or hide its file.
    private static func fileName(of value: Text) -> String {
        var bytes = value.asLine(limit: longestValue).bytes.map { $0 == "/" ? UInt8(ascii: "_") : $0 }
        if bytes.first == UInt8(ascii: ".") { bytes[0] = UInt8(ascii: "_") }
        return String(decoding: bytes, as: UTF8.self)
    }
}
