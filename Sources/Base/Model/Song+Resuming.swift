// Which songs go on where they were left.
extension Song {
    /// Longer than nearly every song and movement, which people expect to begin at the beginning.
    private static let shortestLongFile = Duration.seconds(30 * 60)
    /// A place this near to either end is not worth keeping.
    private static let margin = Duration.seconds(5)
    /// In lower case.
    public static let spokenGenres: Set<Text> = [
        "audiobook", "audiobooks", "audio book", "audio books", "podcast", "podcasts", "hörbuch", "livre audio",
        "audiolibro",
    ]

    /// Whether this is an audiobook, a podcast or another long file of the library.
    public var resumes: Bool {
        guard id != nil, let duration else { return false }
        if duration >= Self.shortestLongFile || uri.suffix == "m4b" { return true }
        return genres.contains { Self.spokenGenres.contains($0.lowercasedASCII) }
    }

    /// Where to go on after leaving off at `elapsed`. Nil for the beginning.
    public func placeToResume(after elapsed: Duration) -> Duration? {
        elapsed >= Self.margin && elapsed < (duration ?? .zero) - Self.margin ? elapsed : nil
    }
}

/// A named part of a long file.
public struct Chapter: Equatable, Sendable {
    public let title: Text
    public let start: Duration

    public init(title: Text, start: Duration) {
        self.title = title
        self.start = start
    }
}
