import Model

/// The arguments that a handler has not read yet.
public struct Arguments: Sendable {
    public private(set) var remaining: ArraySlice<Text>

    public init(_ arguments: [Text]) { remaining = arguments[...] }

    public var isEmpty: Bool { remaining.isEmpty }

    public mutating func next() throws(Ack) -> Text {
        guard let argument = remaining.popFirst() else { throw Ack(.argument, "Not enough arguments") }
        return argument
    }

    public mutating func nextIfPresent() -> Text? { remaining.popFirst() }

    /// For text that will come back in replies, where clients cannot read a longer line.
    public mutating func nextShort(leaving room: Int = 0) throws(Ack) -> Text {
        let argument = try next()
        guard argument.bytes.count + room <= Text.longestValue else {
            throw Ack(.argument, "Text over the limit of \(Text.longestValue) bytes")
        }
        return argument
    }

    /// An optional argument that can only be this word.
    public mutating func nextIs(_ word: Text) throws(Ack) -> Bool {
        guard let argument = nextIfPresent() else { return false }
        guard argument == word else { throw Ack(.argument, "Expected \"\(word)\", not \"\(argument)\"") }
        return true
    }

    public mutating func takeAll() -> [Text] {
        defer { remaining = [] }
        return Array(remaining)
    }

    /// Takes a trailing pair such as `window 0:10`.
    public mutating func takeTrailing(_ keyword: Text) -> Text? {
        guard remaining.dropLast().last == keyword else { return nil }
        defer { remaining.removeLast(2) }
        return remaining.last
    }

    public mutating func takeWindow() throws(Ack) -> Range<Int> { try takeTrailing("window")?.range() ?? .everything }

    public mutating func takeOrder(allowsPriority: Bool = false) throws(Ack) -> SongOrder? {
        try takeTrailing("sort")?.songOrder(allowsPriority: allowsPriority)
    }

    /// Takes a filter with its optional `sort` and `window`.
    public mutating func takeQuery(
        folding: TextCondition.Folding, allowsPriority: Bool = false
    ) throws(Ack) -> SongQuery {
        let window = try takeWindow()
        let order = try takeOrder(allowsPriority: allowsPriority)
        return SongQuery(try Filter(arguments: takeAll(), folding: folding), order: order, window: window)
    }
}

extension Text {
    fileprivate func songOrder(allowsPriority: Bool) throws(Ack) -> SongOrder {
        let isDescending = hasPrefix("-")
        let isFolded = hasSuffix("/folded")
        let name = Text(bytes: bytes.dropFirst(isDescending ? 1 : 0).dropLast(isFolded ? "/folded".utf8.count : 0))
            .lowercasedASCII
        let field: SongOrder.Field? =
            switch name {
            case "last-modified": .modified
            case "added": .added
            case "prio" where allowsPriority: .priority
            default: Tag(named: name).map { .tag($0) }
            }
        guard let field else { throw Ack(.argument, "Unknown sort tag") }
        return SongOrder(field, isDescending: isDescending, isFolded: isFolded)
    }

    public func tag() throws(Ack) -> Tag {
        guard let tag = Tag(named: self) else { throw Ack(.argument, "Unknown tag type: \(self)") }
        return tag
    }

    /// One of the protocol's fixed words.
    public func choice<Choice: RawRepresentable<String>>(orElse message: @autoclosure () -> String) throws(Ack)
        -> Choice
    {
        guard let choice = Choice(rawValue: string) else { throw Ack(.argument, message()) }
        return choice
    }
}

extension Arguments {
    /// A range of positions, or all of them if no argument is left.
    public mutating func nextRange() throws -> Range<Int> { try nextIfPresent()?.range() ?? .everything }
}
