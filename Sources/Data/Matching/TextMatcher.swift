import Model

/// One text condition, with its value folded or compiled once.
final class TextMatcher: Sendable {
    let condition: TextCondition
    private let needle: [UInt8]
    private let pattern: RegularExpression?
    private let words: WordQuery?
    private let reader: SubjectReader

    init(_ condition: TextCondition) throws(PatternError) {
        self.condition = condition
        needle = condition.folding.apply(to: condition.value.bytes.span)
        pattern =
            condition.comparison == .regex
            ? try RegularExpression(condition.value, ignoresCase: condition.folding != .none) : nil
        words = condition.matchesWords && condition.subject == .anyTag ? WordQuery(condition.value) : nil
        reader = SubjectReader(condition.subject)
    }

    /// Whether a song can match though none of its values does.
    var matchesWords: Bool { words != nil }
    /// The empty value stands for a missing tag.
    var matchesLackingSongs: Bool { condition.value.isEmpty && condition.subject != .anyTag }
    /// A pattern ignores case by itself.
    var foldingOfValues: TextCondition.Folding { pattern == nil ? condition.folding : .none }

    func matches(_ song: Song) throws(PatternError) -> Bool {
        let hasMatch = try reader.hasValue(in: song) { value throws(PatternError) in try matches(value) }
        let isFound = hasMatch ?? matchesLackingSongs || words?.fit(of: song) != nil
        return isFound != condition.isNegated
    }

    /// For a value that has had `foldingOfValues`. It ignores whether the condition is negated.
    @inline(__always)
    func matches(folded value: Span<UInt8>, scratch: RegularExpression.Scratch) throws(PatternError) -> Bool {
        if let pattern { return try pattern.matches(value, scratch: scratch) }
        return compare(value, ignoresCase: false)
    }

    private func matches(_ value: Span<UInt8>) throws(PatternError) -> Bool {
        if let pattern { return try pattern.matches(value, scratch: RegularExpression.Scratch()) }
        if condition.folding == .none { return compare(value, ignoresCase: false) }
        if value.isASCII { return compare(value, ignoresCase: true) }
        let folded = condition.folding.apply(to: value)
        return compare(folded.span, ignoresCase: false)
    }

    @inline(__always) private func compare(_ text: Span<UInt8>, ignoresCase: Bool) -> Bool {
        let needle = needle
        return switch condition.comparison {
        case .equals: text.count == needle.count && text.holds(needle.span, at: 0, ignoresCase: ignoresCase)
        case .startsWith: text.holds(needle.span, at: 0, ignoresCase: ignoresCase)
        case .endsWith:
            text.count >= needle.count
                && text.holds(needle.span, at: text.count - needle.count, ignoresCase: ignoresCase)
        case .hasItem: hasItem(in: text, ignoresCase: ignoresCase)
        case .contains, .regex: text.contains(needle.span, ignoresCase: ignoresCase)
        }
    }

    private func hasItem(in text: Span<UInt8>, ignoresCase: Bool) -> Bool {
        let needle = needle
        var start = 0
        for separator in 0...text.count where separator == text.count || text[separator] == ";" {
            var end = separator
            while start < end, text[start] == " " { start += 1 }
            while start < end, text[end - 1] == " " { end -= 1 }
            if end - start == needle.count, text.holds(needle.span, at: start, ignoresCase: ignoresCase) { return true }
            start = separator + 1
        }
        return false
    }
}

extension TextCondition.Folding {
    func apply(to text: Span<UInt8>) -> [UInt8] {
        switch self {
        case .none: Text(text).bytes
        case .letterCase: Folding.ignoringCase(text)
        case .accents: Folding.ignoringAccents(text)
        }
    }
}
