import Model

/// The one evaluator of filters, for the library, the queue and playlists. Indexes only choose what it looks at.
public struct SongMatcher: Sendable {
    enum Test: Sendable {
        case text(TextMatcher)
        case number(NumberField, holds: @Sendable (Int) -> Bool)
        case under(SongURI)
        indirect case not(Test)
        case all([Test])
        case any([Test])
        /// One for which there is no column.
        case property(@Sendable (Song, _ priority: UInt8) -> Bool)
    }

    /// Far more than any sound search of a million songs takes, and what clients wait at most.
    public static let timeLimit = Duration.seconds(30)

    let test: Test
    private var deadline = ContinuousClock.now + timeLimit

    /// An album or artist that `members` lacks has no songs.
    public init(_ filter: Filter, members: CatalogMembers = [:]) throws(PatternError) {
        test = try Self.compile(filter, members: members)
    }

    public func matches(_ song: Song, priority: UInt8 = 0) throws(PatternError) -> Bool {
        try Self.evaluate(test, on: song, priority: priority)
    }

    /// Whoever tests many songs calls this now and then.
    public func checkTime() throws(PatternError) {
        guard .now < deadline, !Task.isCancelled else { throw PatternError.tooSlow }
    }

    /// Time spent waiting for a client does not count against the search.
    public mutating func extendTime(by wait: Duration) { deadline += wait }

    private static func evaluate(_ test: Test, on song: Song, priority: UInt8) throws(PatternError) -> Bool {
        switch test {
        case .text(let matcher): return try matcher.matches(song)
        case .number(let field, let holds): return holds(field.value(in: song))
        case .under(let folder): return folder.covers(song.uriBytes)
        case .not(let inner): return try !evaluate(inner, on: song, priority: priority)
        case .property(let holds): return holds(song, priority)
        case .all(let parts):
            for part in parts where try !evaluate(part, on: song, priority: priority) { return false }
            return true
        case .any(let parts):
            for part in parts where try evaluate(part, on: song, priority: priority) { return true }
            return false
        }
    }

    private static func compile(_ filter: Filter, members: CatalogMembers) throws(PatternError) -> Test {
        switch filter {
        case .text(let condition): .text(try TextMatcher(condition))
        case .not(let inner): .not(try compile(inner, members: members))
        case .all(let parts):
            parts.count == 1
                ? try compile(parts[0], members: members)
                : .all(try parts.map { part throws(PatternError) in try compile(part, members: members) })
        case .any(let parts): .any(try parts.map { part throws(PatternError) in try compile(part, members: members) })
        case .number(let number, let range): .number(.number(number)) { $0 != NumberField.absent && range.contains($0) }
        case .among(let ids): .number(.id) { [sieve = IDSieve(ids)] in sieve.contains($0) }
        case .member(let item): .property { [songs = members[item] ?? []] song, _ in songs.contains(song.uri) }
        case .base(let folder): folder.isRoot ? .all([]) : .under(folder)
        case .modifiedSince(let time): .number(.number(.modified)) { $0 >= time }
        case .addedSince(let time): .number(.number(.added)) { $0 >= time }
        case .audioFormat(let mask): .number(.format) { NumberField.format(from: $0).map(mask.matches) ?? false }
        case .minimumPriority(let minimum): .property { _, priority in priority >= minimum }
        }
    }
}

/// A set of ids that rules out most others without hashing them.
private struct IDSieve: Sendable {
    private let ids: Set<SongID>
    private let mask: Int
    /// The ids' lowest bits.
    private var seen: SongSet

    init(_ ids: Set<SongID>) {
        self.ids = ids
        mask = 1 << (Int.bitWidth - (16 * ids.count).leadingZeroBitCount) - 1
        seen = SongSet(capacity: mask + 1)
        for id in ids { seen.insert(id.rawValue & mask) }
    }

    func contains(_ id: Int) -> Bool { seen.contains(id & mask) && ids.contains(SongID(rawValue: id)) }
}
