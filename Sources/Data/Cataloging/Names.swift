import Matching
import Model

/// When two spellings are one name, and how names sort.
public enum Names {
    /// A name's words without letter case, accents and punctuation, with one space between them.
    ///
    /// Initials are one word, so "R.E.M." equals "REM". A name that has only symbols, such as "!!!", keeps them.
    public static func key(_ name: Text) -> Text {
        let folded = Folding.ignoringAccents(name.bytes.span)
        var spelled = folded
        if folded.contains(where: { $0 == "&" || $0 == "'" || $0 == "+" }) {
            spelled = folded.flatMap { $0 == "&" ? Array(" and ".utf8) : $0 == "'" ? [] : [$0] }
            if folded.contains(where: \.isLetter) { spelled.replace(Array(" + ".utf8), with: Array(" and ".utf8)) }
        }
        var key: [UInt8] = []
        key.reserveCapacity(spelled.count)
        var followsInitial = false
        for word in Folding.spacedWords(in: spelled).split(separator: 0x20) {
            let isInitial = word.count == 1 && word[word.startIndex].isLetter
            if !key.isEmpty, !(isInitial && followsInitial) { key.append(0x20) }
            key += word
            followsInitial = isInitial
        }
        return key.isEmpty ? Text(bytes: folded).trimmed : Text(bytes: key)
    }

    /// The same for an artist, whose article does not count: "The Beatles", "Beatles, The" and "Beatles" are one.
    public static func artistKey(_ name: Text) -> Text {
        let key = key(withoutArticle(name))
        if variousSpellings.contains(key) { return variousKey }
        return unknownSpellings.contains(key) ? unknownKey : key
    }

    public static let variousKey: Text = "various artists"
    public static let unknownKey: Text = ""
    private static let variousSpellings: Set<Text> = [
        "various", "various artist", "various artists", "va", "verschiedene interpreten", "artistes divers",
        "multi interpretes", "varios artistas", "artisti vari", "verschiedene", "varios", "diverse",
        "разные исполнители",
    ]
    private static let unknownSpellings: Set<Text> = ["unknown", "unknown artist", "no artist"]

    /// What a name sorts as when no tag says so.
    public static func withoutArticle(_ name: Text) -> Text {
        if name.bytes.count > 4, name.bytes[...].starts(withIgnoringCase: "the ") {
            return Text(bytes: name.bytes.dropFirst(4)).trimmed
        }
        if name.bytes.count > 5, name.bytes.suffix(5).starts(withIgnoringCase: ", the") {
            return Text(bytes: name.bytes.dropLast(5))
        }
        return name
    }

    /// Bytes that sort as people expect: letter case and leading punctuation do not count, and 2 is before 10.
    public static func sortKey(_ name: Text) -> [UInt8] {
        var padded: [UInt8] = []
        var rest = sortedPart(of: name)
        while let byte = rest.first {
            let digits = rest.prefix(while: \.isDigit)
            if digits.isEmpty {
                padded.append(byte)
            } else {
                padded += repeatElement(0x30, count: max(0, 10 - digits.count))
                padded += digits
            }
            rest = rest.dropFirst(max(1, digits.count))
        }
        return Collation.key(for: padded[...])
    }

    /// The heading under which a list shows this sort name.
    public static func indexLetter(_ sortName: Text) -> Text { .initial(of: sortedPart(of: sortName)) }

    private static func sortedPart(of name: Text) -> ArraySlice<UInt8> {
        let folded = Folding.ignoringAccents(name.bytes.span)
        let part = folded.drop { $0 < 0x80 && !$0.isLetter && !$0.isDigit }
        return part.isEmpty ? folded[...] : part
    }
}

extension Text {
    var trimmed: Text {
        bytes.first == 0x20 || bytes.last == 0x20 ? Text(bytes: bytes[...].trimming { $0 == " " }) : self
    }

    /// Whether the words of one key follow each other in this key.
    func hasWords(_ words: Text) -> Bool {
        guard !words.isEmpty else { return false }
        let text = padded
        let wanted = words.padded
        return text.indices.contains { text[$0] == " " && text[$0...].starts(with: wanted) }
    }

    /// With a space at each end, so that a search for it finds only whole words.
    var padded: [UInt8] { [0x20] + bytes + [0x20] }

    /// The parts between the separators, without blanks around them and without empty ones.
    func parts(between separators: [Text]) -> [Text] {
        var parts: [Text] = []
        var start = 0
        var index = 0
        while index < bytes.count {
            let mayBegin = !bytes[index].isLetter
            guard mayBegin, let separator = separators.first(where: { bytes[index...].starts(withIgnoringCase: $0) })
            else {
                index += 1
                continue
            }
            parts.append(Text(bytes: bytes[start..<index]).trimmed)
            index += separator.bytes.count
            start = index
        }
        parts.append(start == 0 ? trimmed : Text(bytes: bytes[start...]).trimmed)
        return parts.filter { !$0.isEmpty }
    }
}

extension ArraySlice<UInt8> {
    /// `prefix` is in lower case.
    func starts(withIgnoringCase prefix: Text) -> Bool {
        count >= prefix.bytes.count
            && prefix.bytes.indices.allSatisfy { self[startIndex + $0].lowercasedASCII == prefix.bytes[$0] }
    }

    func trimming(_ isUnwanted: (UInt8) -> Bool) -> Self {
        var rest = drop(while: isUnwanted)
        while let last = rest.last, isUnwanted(last) { rest = rest.dropLast() }
        return rest
    }

    /// The value of up to nine digits.
    var number: Int { prefix(9).reduce(0) { $0 * 10 + Int($1 &- 0x30) } }
}

extension Sequence where Element: Hashable {
    /// Each element once, in the order in which they first come.
    public var distinct: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
