import Matching
import Model

public struct NoSuchFolder: Error {}

/// Narrows a filter down to the albums that can hold a match, and puts them in order.
struct SearchPlanner {
    /// So few albums are tested sooner than another index is asked.
    private static let fewAlbums = 16
    /// More terms than this hardly narrow a search, and each costs a look-up.
    private static let maximumTerms = 8

    private let connection: Connection
    private let filter: Filter
    let matcher: SongMatcher
    /// For each widened term, the bm25 score of the songs that match by words. Lower is better.
    private var scores: [Text: [(song: Int, score: Double)]] = [:]

    init(_ filter: Filter, on connection: Connection) throws {
        self.connection = connection
        matcher = try SongMatcher(filter)
        self.filter = filter
        for case .base(let uri) in filter.conjuncts.filter(\.isBase).prefix(1) where !uri.isRoot {
            guard try connection.folder(uri)?.isListed == true || connection.song(uri) != nil else {
                throw NoSuchFolder()
            }
        }
        for text in Set(filter.wordQueries) {
            guard let query = WordQuery(text) else { continue }
            try matcher.checkTime()
            scores[text] = try connection.rows(
                "SELECT rowid, bm25(song_words) FROM song_words WHERE song_words MATCH ?", query.match
            ) { ($0.integer(0), $0.real(1)) }
        }
    }

    /// Nil if any album can hold a match.
    func candidates() throws -> Set<AlbumID>? {
        var result: Set<AlbumID>?
        for part in filter.conjuncts.sorted(by: { $0.isEquality && !$1.isEquality }) {
            try matcher.checkTime()
            guard let albums = try candidates(for: part) else { continue }
            result = result?.intersection(albums) ?? albums
            if result?.count ?? .max <= Self.fewAlbums { break }
        }
        return result
    }

    func albumsInLibraryOrder() throws -> [AlbumID] {
        guard let candidates = try candidates() else {
            return try connection.rows("SELECT id FROM album ORDER BY sort_key") { $0.integer(0) }
        }
        if candidates.count <= 1 { return Array(candidates) }
        let list = Text("[" + candidates.map(String.init).joined(separator: ",") + "]")
        return try connection.rows(
            "SELECT id FROM album WHERE id IN (SELECT value FROM json_each(?)) ORDER BY +sort_key", list
        ) { $0.integer(0) }
    }

    /// Each album ranks as its best matching song. Those that match no words follow, and ties keep library order.
    func albumsByRank() throws -> [AlbumID] {
        let albums = try albumsInLibraryOrder()
        if scores.isEmpty { return albums }
        let candidates = Set(albums)
        var totals: [Int: Double] = [:]
        for text in scores.keys.sorted() {
            for (song, score) in scores[text] ?? [] where candidates.contains(SongID.album(of: song)) {
                totals[song, default: 0] += score
            }
        }
        let wordsSuffice = if case .text = filter.conjuncts[0] { filter.conjuncts.count == 1 } else { false }
        var best: [AlbumID: Double] = [:]
        for (song, score) in totals where score < best[SongID.album(of: song), default: .infinity] {
            if try wordsSuffice || connection.song(withID: song).map({ try matcher.matches($0) }) == true {
                best[SongID.album(of: song)] = score
            }
        }
        return albums.map { (id: $0, score: best[$0] ?? .infinity) }.sorted { $0.score < $1.score }.map(\.id)
    }

    private func candidates(for part: Filter) throws -> Set<AlbumID>? {
        switch part {
        case .base(let uri) where !uri.isRoot:
            guard let folder = try connection.folder(uri) else { return try album(ofSong: uri) }
            return try albums(
                "SELECT id FROM album WHERE sort_key > ? AND sort_key < ?", folder.key.bytes, folder.key.start(of: .end)
            )
        case .text(let condition) where !condition.isNegated && condition.comparison != .regex:
            return try candidates(for: condition)
        default:
            return nil
        }
    }

    private func candidates(for condition: TextCondition) throws -> Set<AlbumID>? {
        let needle = Folding.ignoringAccents(condition.value.bytes.span)
        if needle.isEmpty { return nil }
        let tags: [Tag]
        switch condition.subject {
        case .uri where condition.comparison == .equals && condition.folding == .none:
            return try album(ofSong: SongURI(condition.value))
        case .uri: return nil
        case .tag(let tag): tags = tag.withFallbacks
        case .anyTag: tags = Tag.allCases
        }
        if condition.comparison == .equals {
            var tokens: [UInt8] = []
            for tag in tags {
                if !tokens.isEmpty { tokens += "OR ".utf8 }
                AlbumDocument.appendToken(for: tag, folded: needle, to: &tokens)
            }
            return try albums("SELECT rowid FROM album_values WHERE album_values MATCH ?", Text(bytes: tokens))
        }
        var found = try albums(containing: needle)
        if tags.contains(where: \.isMusicBrainzID), AlbumDocument.couldBeIdentifier(needle) {
            found.formUnion(try albums("SELECT id FROM album_identifiers WHERE instr(text, ?)", Text(bytes: needle)))
        }
        if condition.matchesWords {
            found.formUnion((scores[condition.value] ?? []).lazy.map { SongID.album(of: $0.song) })
        }
        return found
    }

    private func albums(containing needle: [UInt8]) throws -> Set<AlbumID> {
        let bounds = needle.indices.filter { needle[$0] & 0xC0 != 0x80 } + [needle.count]
        let trigrams = zip(bounds, bounds.dropFirst(3)).map { needle[$0..<$1] }
        if trigrams.isEmpty { return try albums("SELECT id FROM album_text WHERE instr(text, ?)", Text(bytes: needle)) }
        // FTS5 reads its query up to the first zero byte, and no tag holds one.
        if needle.contains(0) { return [] }
        let step = (trigrams.count + Self.maximumTerms - 1) / Self.maximumTerms
        let match = stride(from: 0, to: trigrams.count, by: step).map { Text(bytes: trigrams[$0]).quotedForFTS + " " }
            .reduce("", +)
        return try albums(
            """
            SELECT id FROM album_trigrams CROSS JOIN album_text ON id = album_trigrams.rowid
            WHERE album_trigrams MATCH ? AND instr(album_text.text, ?)
            """, match, Text(bytes: needle))
    }

    private func album(ofSong uri: SongURI) throws -> Set<AlbumID> {
        guard let id = try connection.song(uri)?.id, id >= 0 else { return [] }
        return [SongID.album(of: id)]
    }

    private func albums<each Value: Bindable>(_ sql: StaticString, _ values: repeat each Value) throws -> Set<AlbumID> {
        Set(try connection.rows(sql, repeat each values) { $0.integer(0) })
    }
}

extension Text {
    /// In quotes, FTS5's operators are plain text.
    fileprivate var quotedForFTS: Text { "\"" + Text(bytes: bytes.flatMap { $0 == "\"" ? [$0, $0] : [$0] }) + "\"" }
}

extension WordQuery {
    /// As FTS5 takes it.
    var match: Text { Text(bytes: prefixes.flatMap { ($0.quotedForFTS + "* ").bytes }) }
}

extension Filter {
    fileprivate var isBase: Bool { if case .base = self { true } else { false } }
    fileprivate var isEquality: Bool {
        if case .text(let condition) = self { condition.comparison == .equals } else { false }
    }
}
