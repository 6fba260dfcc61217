import Model
import Platform

/// What the columns of a list say about a filter.
public struct ColumnMatches {
    /// These match.
    public var certain: SongSet
    /// These include the certain ones. The others have to be tested one by one, and no further song matches.
    public var possible: SongSet

    public var doubtful: SongSet { possible.subtracting(certain) }
}

extension ColumnMatches {
    fileprivate init(exactly songs: SongSet) { self.init(certain: songs, possible: songs) }

    fileprivate func negated(among songs: SongSet) -> ColumnMatches {
        ColumnMatches(certain: songs.subtracting(possible), possible: songs.subtracting(certain))
    }
}

extension SongMatcher {
    private static let valuesPerLookAtClock = 512
    /// So many are worth testing on all processors.
    private static let manyValues = 16_384

    /// Applies to many songs at once the tests that `matches` applies to one.
    public func matches(among songs: SongSet, in columns: SongColumns) throws -> ColumnMatches {
        try evaluate(test, among: songs, in: columns)
    }

    private func evaluate(_ test: Test, among songs: SongSet, in columns: SongColumns) throws -> ColumnMatches {
        if songs.isEmpty { return ColumnMatches(exactly: songs) }
        try checkTime()
        switch test {
        case .text(let matcher):
            let found = try self.songs(among: songs, withValueMatching: matcher, in: columns)
            // Words may be spread over several values.
            let matches = ColumnMatches(certain: found, possible: matcher.matchesWords ? songs : found)
            return matcher.condition.isNegated ? matches.negated(among: songs) : matches
        case .number(let field, let holds):
            return ColumnMatches(exactly: Self.songs(among: songs, in: try columns.numbers(field), where: holds))
        case .under(let folder):
            let column = try columns.text(.uri)
            let found = column.songs(among: songs, includesLacking: false) { folder.covers(column.values[$0]) }
            return ColumnMatches(exactly: found)
        case .property:
            return ColumnMatches(certain: songs.emptied, possible: songs)
        case .not(let inner):
            return try evaluate(inner, among: songs, in: columns).negated(among: songs)
        case .all(let parts):
            return try parts.reduce(ColumnMatches(exactly: songs)) { sum, part in
                let own = try evaluate(part, among: sum.possible, in: columns)
                return ColumnMatches(certain: sum.certain.intersection(own.certain), possible: own.possible)
            }
        case .any(let parts):
            return try parts.reduce(ColumnMatches(exactly: songs.emptied)) { sum, part in
                let own = try evaluate(part, among: songs.subtracting(sum.certain), in: columns)
                return ColumnMatches(
                    certain: sum.certain.union(own.certain), possible: sum.possible.union(own.possible))
            }
        }
    }

    private func songs(among songs: SongSet, withValueMatching matcher: TextMatcher, in columns: SongColumns) throws
        -> SongSet
    {
        let subject = matcher.condition.subject
        let column = try columns.text(subject)
        let values = try columns.values(of: subject, folding: matcher.foldingOfValues)
        let includesLacking = matcher.matchesLackingSongs
        // Titles and names hardly repeat, so with most songs in question, nearly all values will be tested.
        let needsNearlyAll = values.count >= Self.manyValues && 2 * songs.count >= columns.count
        // A pattern may fail on the value of a song that is not in question. The way below meets only errors that count.
        if needsNearlyAll, let verdicts = try? verdicts(of: matcher.condition, on: values) {
            return column.songs(among: songs, includesLacking: includesLacking) { verdicts[$0] }
        }
        let scratch = RegularExpression.Scratch()
        var tested = 0
        return try column.songs(among: songs, includesLacking: includesLacking) { code in
            tested += 1
            if tested % Self.valuesPerLookAtClock == 0 { try checkTime() }
            return try values.withValue(code) { try matcher.matches(folded: $0, scratch: scratch) }
        }
    }

    /// By code.
    private func verdicts(of condition: TextCondition, on values: ValueList) throws -> [Bool] {
        let partSize = values.count / 16 + 1
        let parts = Array(stride(from: 0, to: values.count, by: partSize)).mapOnAllProcessors { start in
            Result {
                // Threads that shared one would slow each other down by counting its references.
                let matcher = try TextMatcher(condition)
                let scratch = RegularExpression.Scratch()
                return try (start..<min(start + partSize, values.count)).map { code in
                    if code % Self.valuesPerLookAtClock == 0 { try checkTime() }
                    return try values.withValue(code) { try matcher.matches(folded: $0, scratch: scratch) }
                }
            }
        }
        return try parts.flatMap { try $0.get() }
    }

    private static func songs(among songs: SongSet, in numbers: [Int], where holds: (Int) -> Bool) -> SongSet {
        var found = songs.emptied
        // Neighbours often have the same number.
        var last = (number: NumberField.absent, holds: holds(NumberField.absent))
        songs.forEachPosition { position in
            if numbers[position] != last.number { last = (numbers[position], holds(numbers[position])) }
            if last.holds { found.insert(position) }
        }
        return found
    }
}
