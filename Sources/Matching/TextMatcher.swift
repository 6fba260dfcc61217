import CLinux
import Model

/// One text condition, with its value folded or compiled once.
struct TextMatcher: Sendable {
    private let condition: TextCondition
    private let needle: [UInt8]
    private let pattern: RegularExpression?
    private let words: WordQuery?
    private let fallbacks: [Tag]

    init(_ condition: TextCondition) throws(PatternError) {
        self.condition = condition
        needle = Array(Self.fold(condition.value.bytes[...], condition.folding))
        pattern =
            condition.comparison == .regex
            ? try RegularExpression(condition.value, ignoresCase: condition.folding != .none) : nil
        words = condition.matchesWords ? WordQuery(condition.value) : nil
        fallbacks = if case .tag(let tag) = condition.subject { tag.withFallbacks } else { [] }
    }

    func matches(_ song: Song) throws(PatternError) -> Bool { try hasMatchingValue(song) != condition.isNegated }

    private func hasMatchingValue(_ song: Song) throws(PatternError) -> Bool {
        switch condition.subject {
        case .uri:
            return try matches(song.uriBytes)
        case .anyTag:
            for (_, value) in song.tags where try matches(value) { return true }
            return words?.matches(song) ?? false
        case .tag:
            for wanted in fallbacks {
                var isPresent = false
                for (tag, value) in song.tags where tag == wanted {
                    if try matches(value) { return true }
                    isPresent = true
                }
                if isPresent { return false }
            }
            // The empty value stands for a missing tag.
            return condition.value.isEmpty
        }
    }

    private func matches(_ value: ArraySlice<UInt8>) throws(PatternError) -> Bool {
        if let pattern { return try pattern.matches(value) }
        let text = Self.fold(value, condition.folding)
        return switch condition.comparison {
        case .equals: text.count == needle.count && text.elementsEqual(needle)
        case .startsWith: text.starts(with: needle)
        case .contains, .regex:
            text.withUnsafeBytes { rondo_find_bytes($0.baseAddress, $0.count, needle, needle.count) >= 0 }
        }
    }

    private static func fold(_ text: ArraySlice<UInt8>, _ folding: TextCondition.Folding) -> ArraySlice<UInt8> {
        switch folding {
        case .none: text
        case .letterCase: Folding.ignoringCase(text)[...]
        case .accents: Folding.ignoringAccents(text)[...]
        }
    }
}
