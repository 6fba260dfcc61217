import Cataloging
import Matching
import Model

/// Asks the FTS5 tables which albums can hold a text.
struct TextIndex {
    /// More trigrams than this hardly narrow a search, and each costs a look-up.
    static let mostTrigrams = 8

    private let connection: Connection

    init(_ connection: Connection) { self.connection = connection }

    /// Those that may have one of these folded values in one of these tags, whatever its spaces and punctuation.
    func albums(withValues values: [[UInt8]], in tags: [Tag], atMost limit: Int = .max) throws -> [AlbumRowID] {
        var tokens: [UInt8] = []
        for value in values {
            for tag in tags {
                if !tokens.isEmpty { tokens += "OR ".utf8 }
                AlbumDocument.appendToken(for: tag, folded: value, to: &tokens)
            }
        }
        return try connection.integers(
            "SELECT rowid FROM album_values WHERE album_values MATCH ? LIMIT ?", Text(bytes: tokens), limit)
    }

    /// Visits each album in which all these runs of letters and digits may occur, until `goesOn` returns false.
    func visitAlbums(containing runs: [[UInt8]], goesOn: (AlbumRowID, ValueLines) throws -> Bool) throws {
        func visit(_ row: Row) throws -> Bool { try row.withBytes(1) { try goesOn(row.integer(0), ValueLines($0)) } }
        let trigrams = runs.flatMap(Self.trigrams).distinct
        if trigrams.isEmpty { return try connection.visitRows("SELECT id, lines FROM album_text", goesOn: visit) }
        let count = min(trigrams.count, Self.mostTrigrams)
        let terms = (0..<count).map { (step: Int) -> Text in
            let index: Int = step * (trigrams.count - 1) / max(1, count - 1)
            return "\"" + trigrams[index] + "\" "
        }
        try connection.visitRows(
            """
            SELECT id, lines FROM album_trigrams CROSS JOIN album_text ON id = album_trigrams.rowid
            WHERE album_trigrams MATCH ?
            """, terms.reduce("", +), goesOn: visit)
    }

    func withLines(of album: AlbumRowID, _ body: (ValueLines) throws -> Void) throws {
        try connection.forEachRow("SELECT lines FROM album_text WHERE id = ?", album) { row in
            try row.withBytes(0) { try body(ValueLines($0)) }
        }
    }

    /// The songs with this folded text in one of these tags, or with all of `words`. Albums that lack one of `runs` may
    /// be left out. Nil if they are in more than `limit` albums, or if many times that would have to be looked at.
    func songs(
        containing needle: [UInt8], in tags: TagSet, or words: WordQuery?, among runs: [[UInt8]], limit: Int
    ) throws -> Candidates? {
        if limit < .max, runs.allSatisfy({ Self.trigrams(of: $0).isEmpty }) { return nil }
        var visited = 0
        var found = try songs(withIdentifierContaining: needle, in: tags)
        var matcher = words.map(WordMatcher.init)
        try visitAlbums(containing: runs) { album, lines in
            var places = try lines.places(containing: needle, in: tags)
            try matcher?.forEachFit(in: lines) { place, _ in places.insert(Places(place)) }
            found.add(places, of: album)
            visited += 1
            return found.count <= limit && visited / 8 <= limit
        }
        return found.count <= limit && visited / 8 <= limit ? found : nil
    }

    /// MusicBrainz ids would swamp the trigrams, so they are all looked at.
    func songs(withIdentifierContaining needle: [UInt8], in tags: TagSet) throws -> Candidates {
        var found = Candidates()
        guard AlbumDocument.couldBeIdentifier(needle), tags.tags.contains(where: \.isMusicBrainzID) else {
            return found
        }
        try connection.forEachRow("SELECT id, lines FROM album_identifiers") { row in
            found.add(
                try row.withBytes(1) { try ValueLines($0).places(containing: needle, in: tags) }, of: row.integer(0))
        }
        return found
    }

    private static func trigrams(of run: [UInt8]) -> [Text] {
        let bounds = run.indices.filter { run[$0].beginsCharacter } + [run.count]
        return zip(bounds, bounds.dropFirst(3)).map { Text(bytes: run[$0..<$1]) }
    }
}
