import Model

/// Finds the values that a song has for the subject of a condition.
struct SubjectReader: Sendable {
    private let subject: TextCondition.Subject
    /// The first of these that a song has a value in counts.
    private let choices: [TagSet]

    init(_ subject: TextCondition.Subject) {
        self.subject = subject
        switch subject {
        case .tag(let tag): choices = tag.withFallbacks.map(TagSet.init(tag:))
        case .anyTag: choices = [.all]
        case .uri, .suffix: choices = []
        }
    }

    /// The tags that it reads, or nil if it reads anything else.
    var tags: TagSet? { choices.isEmpty ? nil : choices.reduce([]) { $0.union($1) } }

    /// Stops at the first value that matches. Nil if the song has none at all.
    @inline(__always)
    func hasValue<Failure>(in song: Song, where matches: (Span<UInt8>) throws(Failure) -> Bool) throws(Failure) -> Bool?
    {
        switch subject {
        case .uri:
            return try matches(song.packed.span.extracting(song.uriRange))
        case .suffix:
            let suffix = song.audioFile.suffix
            return try matches(suffix.bytes.span)
        case .tag, .anyTag:
            for tags in choices {
                var hasAny = false
                let hasMatch = try song.hasValue(of: tags) { (_, value) throws(Failure) in
                    hasAny = true
                    return try matches(value)
                }
                if hasAny { return hasMatch }
            }
            return nil
        }
    }
}
