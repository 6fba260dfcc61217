import JSONText
import Model

/// Reads Navidrome's smart playlists: one JSON object, whose keys may be in any letter case.
public struct NSP {
    public static let suffix: Text = "nsp"
    public static let sizeLimit = 1 << 20

    private static let mostRules = 2000
    private static let secondsPerUnit: [Text: Double] = ["s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800]

    /// What "in the last days" counts back from.
    let now: Timestamp
    /// Those that the library takes from files. A rule about another could never match.
    let tags: TagSet
    private var ruleCount = 0

    public static func parse(_ bytes: [UInt8], now: Timestamp, tags: TagSet = .all) throws(PlaylistFormatError)
        -> SmartRules
    {
        var reader = NSP(now: now, tags: tags)
        return try reader.rules(in: members(of: document(in: bytes), which: "the file"))
    }

    private init(now: Timestamp, tags: TagSet) {
        self.now = now
        self.tags = tags
    }

    /// By their keys in lower case, without those that are null.
    static func members(of value: JSON, which what: String) throws(PlaylistFormatError) -> [Text: JSON] {
        guard case .object(let members) = value else { throw PlaylistFormatError("\(what) must be an object, in { }") }
        let pairs = members.filter { $0.value != .null }.sorted { $0.key < $1.key }
        return Dictionary(pairs.map { ($0.key.lowercasedASCII, $0.value) }) { _, last in last }
    }

    private mutating func rules(in members: [Text: JSON]) throws(PlaylistFormatError) -> SmartRules {
        let groups = members.filter { $0.key == "all" || $0.key == "any" }
        guard !groups.isEmpty else { throw PlaylistFormatError("it has neither \"all\" nor \"any\"") }
        var rules = SmartRules(try rule(from: .object(groups)))
        rules.name = members["name"]?.text.flatMap { $0.isEmpty ? nil : $0 }
        rules.comment = members["comment"]?.text?.asLine(limit: Text.longestValue) ?? ""
        rules.order = try order(members["sort"], direction: members["order"])
        let count = try Self.count(members["limit"], as: "limit", upTo: Int(Int32.max))
        let percent = try Self.count(members["limitpercent"], as: "limitPercent", upTo: 100)
        rules.offset = try Self.count(members["offset"], as: "offset", upTo: Int(Int32.max))
        rules.limit = count > 0 ? .count(count) : percent > 0 ? .percent(percent) : .none
        if let delay = members["refreshdelay"] {
            rules.secondsPerShuffle = max(rules.secondsPerShuffle, try Self.seconds(inDelay: delay))
        }
        return rules
    }

    private mutating func rule(from value: JSON) throws(PlaylistFormatError) -> SmartRules.Rule {
        var parts: [SmartRules.Rule] = []
        for (name, operand) in try Self.members(of: value, which: "a rule").sorted(by: { $0.key < $1.key }) {
            ruleCount += 1
            guard ruleCount <= Self.mostRules else {
                throw PlaylistFormatError("over the limit of \(Self.mostRules) rules")
            }
            guard name == "all" || name == "any" else {
                parts.append(try condition(name, operand))
                continue
            }
            guard case .list(let items) = operand else { throw PlaylistFormatError("\"\(name)\" takes a list, in [ ]") }
            var inner: [SmartRules.Rule] = []
            for item in items { inner.append(try rule(from: item)) }
            parts.append(name == "all" ? .all(inner) : .any(inner))
        }
        guard !parts.isEmpty else { throw PlaylistFormatError("a rule is empty") }
        return parts.count == 1 ? parts[0] : .all(parts)
    }

    private func order(_ sort: JSON?, direction: JSON?) throws(PlaylistFormatError) -> [SmartRules.Order] {
        let way = direction.map { $0.text?.lowercasedASCII } ?? ""
        guard way == "" || way == "asc" || way == "desc" else { throw PlaylistFormatError("\"order\" is asc or desc") }
        guard let list = sort.map(\.text) ?? "" else { throw PlaylistFormatError("\"sort\" takes a text") }
        let given = list.bytes.split { $0 == "," }.map(\.trimmed).filter { !$0.isEmpty }
        guard given.count <= 16 else { throw PlaylistFormatError("over the limit of 16 fields to sort by") }
        var orders: [SmartRules.Order] = []
        for item in given.isEmpty ? [ArraySlice("title".utf8)] : given {
            let name = Text(bytes: item.drop { $0 == "-" || $0 == "+" }.trimmed).lowercasedASCII
            let isDescending = (item.first == UInt8(ascii: "-")) != (way == "desc")
            if name == "random" {
                orders.append(.random)
            } else if let order = try NSPField(named: name, among: given.isEmpty ? .all : tags).order(
                isDescending: isDescending)
            {
                orders.append(order)
            }
        }
        return orders
    }

    /// It is spelled as "12h" or "1d12h".
    private static func seconds(inDelay value: JSON) throws(PlaylistFormatError) -> Int {
        let fault = PlaylistFormatError("\"refreshDelay\" takes a time such as \"12h\", \"1d\" or \"1w\"")
        guard var rest = value.text?.bytes[...] else { throw fault }
        var total = 0.0
        while !rest.isEmpty {
            let amount = rest.prefix { $0.isDigit || $0 == "." }
            let unit = rest[amount.endIndex...].prefix(while: \.isLetter)
            guard let number = Double(Text(bytes: amount).string), let size = secondsPerUnit[Text(bytes: unit)] else {
                throw fault
            }
            total += number * size
            rest = rest[unit.endIndex...]
        }
        return Int(min(total, Double(Int32.max)))
    }

    private static func count(_ value: JSON?, as name: String, upTo maximum: Int) throws(PlaylistFormatError) -> Int {
        guard let value else { return 0 }
        guard let count = value.number.flatMap({ Int(exactly: $0) }), (0...maximum).contains(count) else {
            throw PlaylistFormatError("\"\(name)\" takes a whole number from 0 to \(maximum)")
        }
        return count
    }
}
