import Model

/// Makes songs, filters and orders from few words, so that they often meet.
struct Dice {
    static let words = [
        "lumine", "Luminescence", "illumined", "Björk", "bjork", "Bjo\u{308}rk", "Łódź", "ЁЛКА", "елка", "Straße",
        "STRASSE",
        "face", "a", "月光", "ﬁn", "it’s", "it's", "&", "\"q\"", "AC/DC", "10", "2", "Ǆ", "İz", "한국", "…",
    ]
    static let tags: [Model.Tag] = [
        .artist, .albumArtist, .album, .title, .artistSort, .genre, .track, .musicBrainzAlbumID,
    ]
    static let folders: [SongURI] = ["", "a", "a/b", "a b", "É", "E\u{301}"]

    var random: SeededGenerator
    var lastID = 0

    mutating func pick<Item>(_ items: [Item]) -> Item { items[Int.random(in: items.indices, using: &random)] }
    mutating func phrase() -> String {
        (0..<pick([1, 1, 2, 3])).map { _ in pick(Self.words) }.joined(separator: " ")
    }
    mutating func values() -> [TagValue] {
        (0..<pick([0, 1, 2, 3])).map { _ in TagValue(pick(Self.tags), Text(phrase())) }
    }

    mutating func songs(in folder: SongURI) -> [Song] {
        let shared = values() + pick([[], [TagValue(.album, "Dusk")]])
        return (0..<pick([0, 1, 4, 4, 12, 12, 70])).map { index in
            let format = pick([nil, AudioFormat(rate: pick([44100, 96000]), sample: .int16, channels: 2)])
            let metadata = Metadata(tags: shared + values(), length: .seconds(index), format: format)
            var fields = Song.Fields(uri: folder.appending("\(index).flac"), metadata: metadata)
            fields.modified = pick([nil, 1, 2, 3])
            lastID += 1
            fields.id = SongID(rawValue: lastID)
            return Song(fields)
        }
    }

    mutating func order() -> SongOrder {
        let given = Dictionary(uniqueKeysWithValues: (0...lastID).map { (SongID(rawValue: $0), pick([0, 1, 2])) })
        let fields: [SongOrder.Field] = [.modified, .uri, .number(.seconds), .random(seed: 1), .given(given)]
        return SongOrder(
            pick(fields + Self.tags.map { .tag($0) }), isDescending: pick([true, false]), isFolded: pick([true, false]))
    }

    /// A condition that is no plain text.
    mutating func property() -> Filter {
        let ids = (0...lastID).filter { _ in pick([true, false, false]) }.map(SongID.init).prefix(pick([3, 999]))
        let pattern = TextCondition(
            pick([.anyTag, .uri, .tag(.title)]), .regex, pick(["^l", "e$", "", "[0-9]{2}"]),
            folding: pick([.none, .letterCase]))
        return pick([
            .modifiedSince(2), .audioFormat(AudioFormatMask(rate: 96000)), .number(.seconds, 2...9),
            .number(.track, 0...2), .number(.presence(.genre), 0...0), .among(Set(ids)), .text(pattern),
            .text(TextCondition(.suffix, .equals, "flac")), .minimumPriority(0), .not(.base(.root)),
        ])
    }

    mutating func filter(depth: Int = 0) -> Filter {
        switch pick(Array(0..<(depth < 2 ? 11 : 7))) {
        case 6: return property()
        case 10: return .any([filter(depth: depth + 1), filter(depth: depth + 1)])
        case 7: return .not(filter(depth: depth + 1))
        case 8: return .all([filter(depth: depth + 1), filter(depth: depth + 1)])
        case 9: return .all([.base(.root), .base(pick(Self.folders)), filter(depth: depth + 1)])
        default:
            let piece = String(
                String.UnicodeScalarView(
                    phrase().unicodeScalars.dropFirst(pick([0, 0, 1, 2])).prefix(pick([0, 2, 4, 99, 99]))))
            return .text(
                TextCondition(
                    pick([.anyTag, .anyTag, .uri] + Self.tags.map { .tag($0) }),
                    pick([.equals, .contains, .contains, .startsWith, .endsWith]),
                    Text(piece), folding: pick([.none, .letterCase, .accents]),
                    isNegated: pick([false, false, false, true])))
        }
    }
}
