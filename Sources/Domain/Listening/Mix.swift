import Model

/// Fifty songs of a kind, drawn afresh each day. Its name says all that it is, so none is stored.
public enum Mix: Equatable, Sendable {
    case favourites
    case unheard
    case genre(Text)
    /// By its first year.
    case decade(Int)

    private static let prefix: Text = "smart://mix/"
    private static let length = 50
    /// A longer one is a book or a whole concert.
    private static let longestSong = 20 * 60

    public init?(named name: Text) {
        guard name.bytes.starts(with: Self.prefix.bytes) else { return nil }
        let parts = name.bytes.dropFirst(Self.prefix.bytes.count).split(separator: UInt8(ascii: "/"), maxSplits: 1)
        let argument = parts.dropFirst().first.map { Text(bytes: $0) }
        switch (parts.first.map { Text(bytes: $0) }, argument) {
        case ("favourites", nil): self = .favourites
        case ("unheard", nil): self = .unheard
        case ("genre", let genre?): self = .genre(genre)
        case ("decade", let year?):
            guard let year = Int(year.string), (0...9990).contains(year) else { return nil }
            self = .decade(year)
        default: return nil
        }
    }

    public var name: Text {
        switch self {
        case .favourites: Self.prefix + "favourites"
        case .unheard: Self.prefix + "unheard"
        case .genre(let genre): Self.prefix + "genre/" + genre
        case .decade(let year): Self.prefix + "decade/\(year)"
        }
    }

    /// Whether its songs tell what the user has played or loves.
    public var isPersonal: Bool { self == .favourites || self == .unheard }

    public var rules: SmartRules {
        let (title, comment, rule) = description
        let isWanted: [SmartRules.Rule] =
            [
                rule, .song(.number(.seconds, 0...Self.longestSong)), .not(.opinion(.init(.stars), in: 1...1)),
            ] + Song.spokenGenres.sorted().map { .not(Self.hasGenre($0)) }
        var rules = SmartRules(.all(isWanted), order: [.random], limit: .count(Self.length))
        rules.name = title
        rules.comment = comment
        rules.secondsPerShuffle = Timestamp.secondsPerDay
        return rules
    }

    private static func hasGenre(_ genre: Text) -> SmartRules.Rule {
        .song(.text(TextCondition(.tag(.genre), .hasItem, genre, folding: .accents)))
    }

    private var description: (title: Text, comment: Text, rule: SmartRules.Rule) {
        switch self {
        case .favourites:
            return ("Favourites Mix", "Songs that you love", .opinion(.init(.isLoved), in: 1...1))
        case .unheard:
            let isPlayed = SmartRules.Rule.opinion(.init(.playCount), in: 1...Int.max)
            return ("Discovery Mix", "Songs that you have never played", .not(isPlayed))
        case .genre(let genre):
            return ("\(genre) Mix", "New every day", Self.hasGenre(genre))
        case .decade(let year):
            return ("\(year)s Mix", "From \(year) to \(year + 9)", .song(.number(.year, year...year + 9)))
        }
    }
}
