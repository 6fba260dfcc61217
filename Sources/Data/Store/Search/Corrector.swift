import Matching
import Model
import SongLists

/// Works out what was meant when a search for words finds nothing as it was typed.
///
/// That takes the library's vocabulary, which is read when it is first needed.
final class Corrector: Sendable {
    /// A vocabulary, and the rows of the songs that it has numbered.
    private struct Words {
        let vocabulary: Vocabulary
        private var albums: [AlbumRowID] = []
        private var songCounts = RunningTotals()

        init(on connection: Connection) throws {
            var builder = Vocabulary.Builder()
            var albums: [AlbumRowID] = []
            var songCounts = RunningTotals()
            try TextIndex(connection).visitAlbums(containing: []) { album, lines in
                let first = songCounts.total
                songCounts.append(
                    try lines.forEach(of: Song.nameTags) { _, name, places in
                        builder.add(name, songs: first + places.lowerBound..<first + places.upperBound)
                    })
                albums.append(album)
                return true
            }
            self.albums = albums
            self.songCounts = songCounts
            vocabulary = Vocabulary(builder)
        }

        func row(ofSong number: Int) -> Int {
            let album = songCounts.index(holding: number)
            return SongRowID.all(in: albums[album]).lowerBound + number - songCounts.start(of: album)
        }
    }

    private let words = Expiring { try Words(on: $0) }

    /// The filter with what was meant in place of its widened terms, if together they match no song of the library.
    func corrected(_ filter: Filter, on connection: Connection) throws -> Filter {
        let terms = filter.conjuncts.filter { $0.widenedText != nil }
        guard let text = try correction(of: terms, on: connection) else { return filter }
        return .all([.words(text)] + filter.conjuncts.filter { $0.widenedText == nil })
    }

    /// Nil if these widened terms match as they are, or if nothing is near.
    func correction(of terms: [Filter], on connection: Connection) throws -> Text? {
        guard let typed = TypedText(terms.compactMap(\.widenedText).joined(by: " ")),
            try !connection.hasSong(matching: terms)
        else { return nil }
        let words = try words.value(on: connection)
        var reader = SongReader(connection)
        // Whoever joins terms with AND wants each of them.
        return try Correction(of: typed, mayLeaveOutWords: terms.count == 1).text(in: words.vocabulary) {
            try reader.song(withID: words.row(ofSong: $0))
        }
    }
}

extension Connection {
    /// Whether a song matches all these widened terms.
    fileprivate func hasSong(matching terms: [Filter]) throws -> Bool {
        let planner = try SearchPlanner(.all(terms), on: self)
        var reader = SongReader(self)
        func hasMatch(_ album: AlbumRowID, _ places: Places) throws -> Bool {
            var isFound = false
            if places.isEmpty { return false }
            try reader.forEachSong(in: Candidate(album: album, places: places), matching: planner.matcher) { _, _ in
                isFound = true
            }
            return isFound
        }
        guard terms.count == 1, let text = terms[0].widenedText, let words = WordQuery(text) else {
            return try planner.candidates()?.contains(where: hasMatch) ?? true
        }
        // For the usual single term, the first album will mostly do.
        let index = TextIndex(self)
        let needle = Folding.searchable(text.bytes.span)
        var matcher = WordMatcher(words)
        var isFound = false
        try index.visitAlbums(containing: words.words) { album, lines in
            try matcher.forEachFit(in: lines) { _, _ in isFound = true }
            if !isFound { isFound = try hasMatch(album, lines.places(containing: needle, in: .all)) }
            return !isFound
        }
        return try isFound || index.songs(withIdentifierContaining: needle, in: .all).contains(where: hasMatch)
    }
}
