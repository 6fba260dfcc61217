import Model

/// Takes SHOUTcast's blocks of metadata out of the bytes of a stream.
struct ICYReader {
    /// The latest `StreamTitle`. It is empty if the station has withdrawn it.
    private(set) var title: Text?

    private let interval: Int
    private var untilBlock: Int

    init(interval: Int) {
        self.interval = interval
        untilBlock = interval
    }

    /// Gives sound from `receive`, which gives at most so many bytes, and none at the end.
    mutating func read(atMost count: Int, from receive: (Int) throws -> ArraySlice<UInt8>) rethrows -> ArraySlice<UInt8>
    {
        if untilBlock == 0 {
            guard let sixteens = try receive(1).first else { return [] }
            let size = 16 * Int(sixteens)
            var block: [UInt8] = []
            while block.count < size {
                let part = try receive(size - block.count)
                if part.isEmpty { return [] }
                block += part
            }
            title = Self.title(in: block) ?? title
            untilBlock = interval
        }
        let sound = try receive(min(count, untilBlock))
        untilBlock -= sound.count
        return sound
    }

    /// ICY has no escapes, so a title may hold quotes and semicolons. It ends where another field begins, or else at the
    /// block's last quote and semicolon, after which some servers leave what an earlier block held.
    static func title(in block: [UInt8]) -> Text? {
        let text = block.prefix { $0 != 0 }
        let key = "streamtitle='".utf8
        let keyStart = text.indices.first { text[$0...].lazy.map(\.lowercasedASCII).starts(with: key) }
        guard let keyStart else { return nil }
        let rest = text[(keyStart + key.count)...]
        let quotes = rest.indices.filter { rest[$0] == "'" }
        let lastClosing = quotes.last { rest[($0 + 1)...].first == UInt8(ascii: ";") }
        let end = quotes.first { endsField(rest[($0 + 1)...]) } ?? lastClosing ?? rest.endIndex
        return Text(String(decoding: rest[..<end], as: UTF8.self))
    }

    /// Whether what follows a quote is nothing, or the next field.
    private static func endsField(_ following: ArraySlice<UInt8>) -> Bool {
        let next = following.drop { $0 == ";" || $0 <= UInt8(ascii: " ") }
        let name = next.prefix { $0.isLetter || $0.isDigit || $0 == "_" }
        let isField = following.first == UInt8(ascii: ";") && next[name.endIndex...].first == UInt8(ascii: "=")
        return next.isEmpty || isField
    }
}
