import Model

/// Removes the differences that a search ignores.
public enum Folding {
    /// What MPD compares in `search`: NFKC case folding, with punctuation made ASCII.
    public static func ignoringCase(_ text: ArraySlice<UInt8>) -> [UInt8] {
        if isASCII(text) { return text.map(\.lowercasedASCII) }
        return rewrite(ICU.fold(String(decoding: text, as: UTF8.self))) { isPunctuation($0) ? ICU.ascii(for: $0) : nil }
    }

    /// Also drops accents, and spells letters such as ø and ł in ASCII. It works character by character, so whatever
    /// matches with accents still matches without them; the index relies on that.
    public static func ignoringAccents(_ text: ArraySlice<UInt8>) -> [UInt8] {
        if isASCII(text) { return text.map(\.lowercasedASCII) }
        return rewrite(ICU.decompose(ICU.fold(String(decoding: text, as: UTF8.self)))) {
            isAccent($0) ? [] : isPunctuation($0) || isLatinLetter($0) ? ICU.ascii(for: $0) : nil
        }
    }

    /// The runs of letters and digits in text that is already folded.
    public static func words(in folded: [UInt8]) -> [ArraySlice<UInt8>] {
        if isASCII(folded[...]) { return folded.split { !$0.isLetter && !$0.isDigit } }
        let spaced = rewrite(String(decoding: folded, as: UTF8.self)) { isPartOfWord($0) ? nil : [0x20] }
        return spaced.split { $0 < 0x80 && !$0.isLetter && !$0.isDigit }
    }

    /// The words, each followed by a space, which is how FTS5 is given them.
    public static func spacedWords(in folded: [UInt8]) -> [UInt8] {
        if isASCII(folded[...]) { return folded.map { $0.isLetter || $0.isDigit ? $0 : 0x20 } + [0x20] }
        return words(in: folded).flatMap { $0 + [0x20] }
    }

    private static func isASCII(_ text: ArraySlice<UInt8>) -> Bool { text.reduce(0, |) < 0x80 }

    /// `replacement` is asked about each character beyond ASCII; nil keeps it.
    private static func rewrite(_ text: String, replacement: (Unicode.Scalar) -> [UInt8]?) -> [UInt8] {
        var result: [UInt8] = []
        result.reserveCapacity(text.utf8.count)
        for scalar in text.unicodeScalars {
            if scalar.isASCII {
                result.append(UInt8(ascii: scalar))
            } else if let bytes = replacement(scalar) {
                result += bytes
            } else {
                UTF8.encode(scalar) { result.append($0) }
            }
        }
        return result
    }

    /// Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points. Marks that make another letter, as in
    /// kana, Indic scripts and Thai, stay.
    private static func isAccent(_ scalar: Unicode.Scalar) -> Bool {
        switch scalar.properties.canonicalCombiningClass.rawValue {
        case 1, 10...36, 200...: true
        default: false
        }
    }

    private static func isLatinLetter(_ scalar: Unicode.Scalar) -> Bool {
        (0xC0...0x2FF).contains(scalar.value) && scalar.properties.isAlphabetic
            || (0x1D00...0x1EFF).contains(scalar.value)
    }

    private static func isPunctuation(_ scalar: Unicode.Scalar) -> Bool {
        switch scalar.properties.generalCategory {
        case .connectorPunctuation, .dashPunctuation, .openPunctuation, .closePunctuation, .initialPunctuation,
            .finalPunctuation, .otherPunctuation:
            true
        default: false
        }
    }

    private static func isPartOfWord(_ scalar: Unicode.Scalar) -> Bool {
        switch scalar.properties.generalCategory {
        case .uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter, .nonspacingMark,
            .spacingMark, .decimalNumber, .letterNumber, .otherNumber:
            true
        default: false
        }
    }
}
