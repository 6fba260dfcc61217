/// Where each initial first comes in a sorted list.
public struct LetterIndex: Sendable {
    /// The lists that have one.
    public enum List: Sendable {
        case albumsByTitle, albumsByArtist, albumArtists, composers
        /// In the order of that tag, without regard to letter case and accents.
        case songs(by: Tag)
    }

    public private(set) var entries: [(letter: Text, position: Int)] = []

    /// `letters` has one for each item of the list.
    public init(_ letters: some Sequence<Text>) {
        var seen: Set<Text> = []
        for (position, letter) in letters.enumerated() where seen.insert(letter).inserted {
            entries.append((letter, position))
        }
    }
}

extension Text {
    /// The capital of the first letter. Digits, symbols and scripts without capitals get "#".
    public static func initial(of text: ArraySlice<UInt8>) -> Text {
        let start = String(decoding: text.prefix(4), as: UTF8.self)
        guard let first = start.unicodeScalars.first, first.properties.isCased else { return "#" }
        return Text(first.properties.uppercaseMapping)
    }
}
