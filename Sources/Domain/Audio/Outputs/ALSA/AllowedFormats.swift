import Model

/// The setting `allowed_formats`. An empty list allows all.
struct AllowedFormats: Sendable, CustomStringConvertible {
    private struct Entry {
        let mask: AudioFormatMask
        let usesDoP: Bool
    }

    private static let dopSuffix = "=dop"

    private var entries: [Entry] = []

    init() {}

    init?(parsing text: String) {
        for word in text.split(whereSeparator: \.isWhitespace) {
            let usesDoP = word.hasSuffix(Self.dopSuffix)
            guard let mask = AudioFormatMask(parsing: word.dropLast(usesDoP ? Self.dopSuffix.count : 0)),
                mask.rate.map(AudioFormat.playableRates.contains) ?? true
            else { return nil }
            entries.append(Entry(mask: mask, usesDoP: usesDoP))
        }
    }

    var description: String {
        entries.map { $0.mask.description + ($0.usesDoP ? Self.dopSuffix : "") }.joined(separator: " ")
    }

    /// The format itself if it is allowed, and otherwise the first of PCM.
    func choice(for format: AudioFormat) -> AudioFormat {
        let masks = entries.map(\.mask).filter { $0.sample != .dsd }
        return (masks.first { $0.matches(format) } ?? masks.first)?.applied(to: format) ?? format
    }

    /// Nil if that DSD has to be converted to PCM.
    func usesDoP(for format: AudioFormat) -> Bool? {
        entries.isEmpty ? false : entries.first { $0.mask.matches(format) }?.usesDoP
    }
}
