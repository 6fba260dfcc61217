/// Which songs a command is about.
public indirect enum Filter: Equatable, Sendable {
    case text(TextCondition)
    case base(SongURI)
    case modifiedSince(Timestamp)
    case addedSince(Timestamp)
    case audioFormat(AudioFormatMask)
    case minimumPriority(UInt8)
    /// The songs of an album or an artist of the catalog.
    case member(of: CatalogItem)
    /// A song that lacks the number does not match.
    case number(SongNumber, ClosedRange<Int>)
    case among(Set<SongID>)
    case not(Filter)
    case all([Filter])
    case any([Filter])

    public static var everything: Filter { .all([]) }

    /// The conditions that must all hold.
    public var conjuncts: [Filter] {
        if case .all(let parts) = self { parts.flatMap(\.conjuncts) } else { [self] }
    }

    /// Whether it plainly matches every song of the library.
    public var isEverything: Bool { conjuncts.allSatisfy { $0 == .base(.root) } }

    public var conditionCount: Int {
        switch self {
        case .not(let inner): inner.conditionCount
        case .all(let parts), .any(let parts): parts.reduce(0) { $0 + $1.conditionCount }
        default: 1
        }
    }

    /// Lets each positive, case-blind `any contains` term match by words too.
    public func widened(isNegated: Bool = false) -> Filter {
        switch self {
        case .text(var condition):
            condition.matchesWords =
                condition.subject == .anyTag && condition.comparison == .contains && condition.folding != .none
                && condition.isNegated == isNegated
            return .text(condition)
        case .not(let inner): return .not(inner.widened(isNegated: !isNegated))
        case .all(let parts): return .all(parts.map { $0.widened(isNegated: isNegated) })
        default: return self
        }
    }

    /// The albums and artists that it names.
    public var catalogItems: [CatalogItem] {
        switch self {
        case .member(let item): [item]
        case .not(let inner): inner.catalogItems
        case .all(let parts), .any(let parts): parts.flatMap(\.catalogItems)
        default: []
        }
    }

    /// The text, if this is itself a widened term.
    public var widenedText: Text? {
        guard case .text(let condition) = self, condition.matchesWords, !condition.isNegated else { return nil }
        return condition.value
    }

    /// What `search any TEXT` asks for.
    public static func words(_ text: Text, folding: TextCondition.Folding = .accents) -> Filter {
        Filter.text(TextCondition(.anyTag, .contains, text, folding: folding)).widened()
    }

    /// The texts of the widened terms.
    public var wordQueries: [Text] {
        switch self {
        case .text(let condition) where condition.matchesWords: [condition.value]
        case .not(let inner): inner.wordQueries
        case .all(let parts): parts.flatMap(\.wordQueries)
        default: []
        }
    }
}

public struct TextCondition: Equatable, Sendable {
    public enum Subject: Equatable, Sendable {
        case tag(Tag)
        case anyTag
        case uri
        /// That of the file that holds the sound, in lower case.
        case suffix
    }

    public enum Comparison: Sendable {
        case equals, contains, startsWith, endsWith, regex
        /// Equals one of the parts between semicolons.
        case hasItem
    }

    /// What is ignored. Accents are ignored together with letter case.
    public enum Folding: Sendable { case none, letterCase, accents }

    public var subject: Subject
    public var comparison: Comparison
    public var value: Text
    public var folding: Folding
    public var isNegated: Bool
    public var matchesWords = false

    public init(
        _ subject: Subject, _ comparison: Comparison, _ value: Text, folding: Folding = .none, isNegated: Bool = false
    ) {
        self.subject = subject
        self.comparison = comparison
        self.value = value
        self.folding = folding
        self.isNegated = isNegated
    }
}
