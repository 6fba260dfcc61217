import Model

/// The words that someone typed, each of which must begin a word of the song.
public struct WordQuery: Sendable {
    /// The tags whose words are searched, in the order of the index's columns.
    public static let tags: [Tag] = [.artist, .title, .album, .albumArtist]
    private static let tagSet = TagSet(tags: tags)

    public let prefixes: [Text]

    /// Nil if the text has no letter or digit.
    public init?(_ text: Text) {
        var seen: Set<Text> = []
        prefixes = Folding.words(in: Folding.ignoringAccents(text.bytes[...]))
            .map(Text.init(bytes:)).filter { seen.insert($0).inserted }
        if prefixes.isEmpty { return nil }
    }

    func matches(_ song: Song) -> Bool {
        var words: [ArraySlice<UInt8>] = []
        for (tag, value) in song.tags where Self.tagSet.has(tag) {
            words += Folding.words(in: Folding.ignoringAccents(value))
        }
        return prefixes.allSatisfy { prefix in words.contains { $0.starts(with: prefix.bytes) } }
    }
}
