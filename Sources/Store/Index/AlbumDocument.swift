import Matching
import Model

/// Everything that the index derives from an album's songs.
struct AlbumDocument {
    private(set) var text: [UInt8] = []
    private(set) var identifiers: [UInt8] = []
    private(set) var valueTokens: [UInt8] = []
    /// For each song, the columns of `song_words`.
    private(set) var words: [[Text]] = []
    private(set) var varying: TagSet = []
    let summary: Song

    init(_ songs: [Song]) {
        var seen: [TagValue: [UInt8]] = [:]
        var first: [TagValue]?
        for song in songs {
            var columns = [Text](repeating: Text(bytes: []), count: WordQuery.tags.count)
            let values = song.fields.metadata.tags
            for item in values {
                let column = WordQuery.tags.firstIndex(of: item.tag)
                var spaced = seen[item]
                if spaced == nil {
                    let folded = Folding.ignoringAccents(item.value.bytes[...])
                    if item.tag.isMusicBrainzID, Self.couldBeIdentifier(folded) {
                        identifiers += folded + [0x0A]
                    } else {
                        text += folded + [0x0A]
                    }
                    valueTokens += Self.token(for: item.tag, folded: folded) + [0x20]
                    spaced = column == nil ? [] : Folding.spacedWords(in: folded)
                    seen[item] = spaced
                }
                if let column, let spaced { columns[column].bytes += spaced }
            }
            words.append(columns)
            first = first ?? values
            varying.formUnion(Self.differences(first ?? values, values, beyond: varying))
        }
        let shared = (first ?? []).filter { [varying] in !varying.has($0.tag) }
        let length = songs.reduce(Duration.zero) { $0 + ($1.duration ?? .zero) }
        summary = Song(Song.Fields(uri: .root, metadata: Metadata(tags: shared, length: length)))
    }

    /// A word of `album_values`. A collision only costs looking at an album in vain.
    static func token(for tag: Tag, folded: [UInt8]) -> [UInt8] {
        var hash = StableHash(folded)
        hash.add(Int(tag.rawValue))
        return Array(String(hash.value >> 23, radix: 36).utf8)
    }

    static func couldBeIdentifier(_ folded: [UInt8]) -> Bool {
        folded.allSatisfy { $0.isDigit || $0 == "-" || (0x61...0x66).contains($0) }
    }

    private static func differences(_ left: [TagValue], _ right: [TagValue], beyond known: TagSet) -> TagSet {
        if left.lazy.filter({ !known.has($0.tag) }).elementsEqual(right.lazy.filter { !known.has($0.tag) }) {
            return []
        }
        return TagSet(
            tags: Tag.allCases.filter { tag in left.filter { $0.tag == tag } != right.filter { $0.tag == tag } })
    }
}
