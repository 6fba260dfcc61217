import Matching
import Model

public struct NoSuchFolder: Error {}

/// Narrows a filter down to the songs that can match, and puts their albums in order.
struct SearchPlanner {
    /// So few albums are tested sooner than another index is asked.
    private static let fewAlbums = 16
    /// More are found sooner by testing every song.
    private static let mostListedSongs = 20_000

    let connection: Connection
    let filter: Filter
    let matcher: SongMatcher
    let members: MemberRows

    init(_ filter: Filter, on connection: Connection) throws {
        self.connection = connection
        members = try MemberRows(namedIn: filter, on: connection)
        matcher = try SongMatcher(filter, members: members.uris)
        self.filter = filter
        for case .base(let uri) in filter.conjuncts.filter(\.isBase).prefix(1) where !uri.isRoot {
            guard try connection.folder(uri)?.isListed == true || connection.songID(uri) != nil else {
                throw NoSuchFolder()
            }
        }
    }

    /// Nil if any album can hold a match. An index that would name more than `limit` albums is passed over.
    func candidates(givingUpBeyond limit: Int = .max) throws -> Candidates? {
        try candidates(forAll: filter.conjuncts, limit: limit)
    }

    private func candidates(forAll parts: [Filter], limit: Int) throws -> Candidates? {
        var result: Candidates?
        for part in parts.filter(\.isOneValue) + parts.filter({ !$0.isOneValue }) {
            try matcher.checkTime()
            guard let albums = try candidates(for: part, limit: limit) else { continue }
            result = result?.intersection(albums) ?? albums
            if result?.count ?? .max <= Self.fewAlbums { break }
        }
        return result
    }

    /// The words of the widened terms, by which the matches are ranked.
    var words: WordQuery? { WordQuery(filter.wordQueries.joined(by: " ")) }

    /// By those words, or else in library order. Beyond its first `count` songs it may be incomplete.
    func ranking(in tables: SearchTables, count: Int = .max) throws -> Ranking {
        guard let words else { return Ranking(albums: try candidates(in: scope(for: .listing, in: tables), tables)) }
        let order = tables.albumOrder
        var ranker = Ranker(words, on: connection)
        if filter.conjuncts.count == 1, let term = filter.conjuncts[0].widenedText {
            try ranker.addMatches(of: term, count: count, order: order, on: connection)
        } else {
            var reader = SongReader(connection)
            let found = try candidates() ?? Candidates(all: order.value(on: connection).albums)
            try ranker.add(found) { row in
                try matcher.checkTime()
                return try reader.song(withID: row).map { try matcher.matches($0) } ?? false
            }
        }
        return try ranker.finish(order: order, on: connection)
    }

    private func candidates(for part: Filter, limit: Int) throws -> Candidates? {
        switch part {
        case .base(let uri) where !uri.isRoot:
            guard let folder = try connection.folder(uri) else { return try song(uri) }
            return Candidates(
                all: try connection.integers(
                    "SELECT id FROM album WHERE sort_key > ? AND sort_key < ?", folder.key.bytes,
                    folder.key.start(of: .end)
                ))
        case .member(let item):
            return members.rows[item, default: []].reduce(into: [:]) { $0.add(song: $1) }
        case .text(let condition) where !condition.isNegated && condition.comparison != .regex:
            return try candidates(for: condition, limit: limit)
        case .all:
            return try candidates(forAll: part.conjuncts, limit: limit)
        case .any(let alternatives):
            var union = Candidates()
            for alternative in alternatives {
                guard let found = try candidates(for: alternative, limit: limit) else { return nil }
                union.merge(found) { $0.union($1) }
            }
            return union
        case .among(let songs) where songs.count <= min(limit, Self.mostListedSongs):
            return try connection.candidates(among: songs)
        case .number(.added, let dates):
            return try connection.candidates(addedSince: dates.lowerBound)
        default:
            return nil
        }
    }

    private func candidates(for condition: TextCondition, limit: Int) throws -> Candidates? {
        let needle = Folding.searchable(condition.value.bytes.span)
        if needle.isEmpty { return nil }
        let tags: [Tag]
        switch condition.subject {
        case .uri where condition.comparison == .equals && condition.folding == .none:
            return try song(SongURI(condition.value))
        case .uri, .suffix: return nil
        case .tag(let tag): tags = tag.withFallbacks
        case .anyTag: tags = Tag.allCases
        }
        let index = TextIndex(connection)
        if condition.comparison == .equals {
            let albums = try index.albums(withValues: [needle], in: tags, atMost: min(limit, .max - 1) + 1)
            return albums.count <= limit ? Candidates(all: albums) : nil
        }
        // An album must have what the other terms want too, and the trigrams tell that far sooner than its lines.
        let runs = condition.runs + filter.conjuncts.prefix(TextIndex.mostTrigrams).flatMap(\.requiredRuns)
        return try index.songs(
            containing: needle, in: TagSet(tags: tags), or: condition.words, among: runs, limit: limit)
    }

    private func song(_ uri: SongURI) throws -> Candidates {
        guard let id = try connection.songID(uri), id >= 0 else { return [:] }
        return [SongRowID.album(of: id): Places(id)]
    }
}

extension TextCondition {
    fileprivate var words: WordQuery? { matchesWords ? WordQuery(value) : nil }

    /// The runs of letters and digits that a matching song has in its tags.
    fileprivate var runs: [[UInt8]] {
        words?.words ?? [Matching.Folding.searchable(value.bytes.span).filter(\.isInWord)]
    }
}

extension Filter {
    /// The runs that the trigrams have for each album with a matching song.
    fileprivate var requiredRuns: [[UInt8]] {
        guard case .text(let condition) = self, !condition.isNegated, condition.comparison != .regex,
            condition.subject != .uri, condition.subject != .suffix,
            !AlbumDocument.couldBeIdentifier(Folding.searchable(condition.value.bytes.span))
        else { return [] }
        return condition.runs
    }

    fileprivate var isBase: Bool { if case .base = self { true } else { false } }

    /// Such a condition is the quickest to look up.
    fileprivate var isOneValue: Bool {
        if case .text(let condition) = self { condition.comparison == .equals } else { false }
    }
}
