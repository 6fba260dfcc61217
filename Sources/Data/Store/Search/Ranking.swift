import Matching
import Model

/// The candidates of a search for words, with the best first.
struct Ranking {
    /// The rows of the songs that are named exactly, which come before all albums. They are among those too.
    var namedSongs: [Int] = []
    /// Each ranks as its best song. Those that match no words follow, and ties are in library order.
    var albums: [Candidate]
    /// Those of `albums` that have several songs, all with the words.
    var wholeAlbums: Set<AlbumRowID> = []
    /// So many of the first albums are known to have a song that matches.
    var sureCount = 0
}

/// Makes a `Ranking` from the albums' lines, without reading their songs.
struct Ranker {
    private let index: TextIndex
    private let words: WordQuery
    private var matcher: WordMatcher
    private var candidates = Candidates()
    private var costs: [AlbumRowID: Int] = [:]
    private var wholeAlbums: Set<AlbumRowID> = []
    private var named: [(row: Int, cost: Int)] = []

    init(_ words: WordQuery, on connection: Connection) {
        self.words = words
        index = TextIndex(connection)
        matcher = WordMatcher(words)
    }

    /// Adds what matches a widened term that stands alone. Only the first `count` songs of the result are needed.
    mutating func addMatches(of text: Text, count: Int, order: Derived<AlbumOrder>, on connection: Connection) throws {
        let needle = Folding.searchable(text.bytes.span)
        if words.isShort, count < .max { return try addFirst(count, of: needle, in: order.value(on: connection)) }
        candidates = try index.songs(withIdentifierContaining: needle, in: .all)
        try index.visitAlbums(containing: words.words) { album, lines in
            try add(album, lines, places: lines.places(containing: needle, in: .all))
            return true
        }
    }

    /// Adds what other indexes have found. A song lends its album no rank unless it `matches` the whole filter.
    mutating func add(_ found: Candidates, matches: (_ row: Int) throws -> Bool) throws {
        for (album, places) in found {
            try index.withLines(of: album) { try add(album, $0, places: places, matches: matches) }
        }
    }

    func finish(order: Derived<AlbumOrder>, on connection: Connection) throws -> Ranking {
        let albums = try order.sorted(candidates, on: connection).map { (cost: costs[$0.album] ?? .max, candidate: $0) }
            .sorted { $0.cost < $1.cost }
        let best = Dictionary(grouping: named.filter { $0.cost == albums.first?.cost }.map(\.row), by: SongRowID.album)
        return Ranking(
            namedSongs: albums.prefix { $0.cost == albums.first?.cost }.flatMap { best[$0.candidate.album] ?? [] },
            albums: albums.map(\.candidate), wholeAlbums: wholeAlbums, sureCount: albums.count { $0.cost < .max })
    }

    /// One or two letters are in nearly every album. But after the whole names, which an index knows, nothing beats a
    /// title that begins with them. So this goes through the library only until it has enough of those.
    private mutating func addFirst(_ count: Int, of needle: [UInt8], in order: AlbumOrder) throws {
        let word = words.words[0]
        let whole = Set(try index.albums(withValues: [word, "the".utf8 + word], in: Song.nameTags.tags))
        let mayBeInIdentifiers = AlbumDocument.couldBeIdentifier(needle)
        /// Returns how many songs it adds that no later album can come before.
        func add(_ album: AlbumRowID, settledUpTo cost: Int) throws -> Int {
            var songs = 0
            try index.withLines(of: album) { lines in
                let places = mayBeInIdentifiers ? .all : try lines.places(containing: needle, in: .all)
                songs = try self.add(album, lines, places: places)
            }
            return costs[album] ?? .max <= cost ? songs : 0
        }
        var settled = 0
        for album in whole { settled += try add(album, settledUpTo: Fit.costOfBeginningTitle - 1) }
        for album in order.albums where !whole.contains(album) {
            if settled >= count { break }
            settled += try add(album, settledUpTo: Fit.costOfBeginningTitle)
        }
    }

    /// Returns how many songs have the words.
    @discardableResult
    private mutating func add(
        _ album: AlbumRowID, _ lines: ValueLines, places: Places, matches: (_ row: Int) throws -> Bool = { _ in true }
    ) throws -> Int {
        var places = places
        var best = Int.max
        var fitting = 0
        let all = try matcher.forEachFit(in: lines) { place, fit in
            let row = SongRowID.all(in: album).lowerBound + place
            guard try matches(row) else { return }
            places.insert(Places(place))
            best = min(best, fit.cost)
            fitting += 1
            if fit.namesSong { named.append((row, fit.cost)) }
        }
        candidates.add(places, of: album)
        if fitting > 0 { costs[album] = best }
        if fitting == all, all > 1 { wholeAlbums.insert(album) }
        return fitting
    }
}
