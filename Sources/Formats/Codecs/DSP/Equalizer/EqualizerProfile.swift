import Glibc
import Model

/// The bands of an equaliser, from a file in Equalizer APO's syntax, such as AutoEq's ParametricEQ.txt.
public struct EqualizerProfile: Equatable, Sendable {
    struct Band: Equatable, Sendable {
        enum Shape { case peak, lowShelf, highShelf, lowPass, highPass, notch }

        let shape: Shape
        let hertz: Double
        let decibels: Double
        let quality: Double
    }

    private static let mostBands = 64
    private static let shapes: [String: Band.Shape] = [
        "pk": .peak, "peq": .peak, "modal": .peak, "ls": .lowShelf, "lsc": .lowShelf, "lsq": .lowShelf,
        "hs": .highShelf, "hsc": .highShelf, "hsq": .highShelf, "lp": .lowPass, "lpq": .lowPass, "hp": .highPass,
        "hpq": .highPass, "no": .notch,
    ]
    /// Leaving one of these out would give another sound than the file means.
    private static let unsupportedCommands = ["graphiceq", "channel", "include", "convolution", "copy", "delay", "if"]

    private(set) var preampDecibels = 0.0
    private(set) var bands: [Band] = []

    /// As in Equalizer APO, lines that are no commands are comments.
    public init(parsing bytes: [UInt8]) throws(AudioError) {
        var hasCommands = false
        let lines = Self.text(of: bytes).split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        for (index, line) in lines.enumerated() {
            do {
                if try read(line) { hasCommands = true }
            } catch {
                throw AudioError("line \(index + 1): \(error)")
            }
        }
        guard hasCommands else {
            throw AudioError(#"it has no line such as "Filter 1: ON PK Fc 105 Hz Gain -2.5 dB Q 0.70""#)
        }
    }

    /// Returns false for a comment.
    private mutating func read(_ line: Substring) throws(AudioError) -> Bool {
        let words = Self.words(in: line)
        switch words.first {
        case "preamp":
            preampDecibels += try Self.number(after: "preamp", in: words, within: -60...60)
            guard abs(preampDecibels) <= 60 else { throw AudioError("the preamps add up to more than 60 dB") }
        case "filter":
            // Room EQ Wizard begins with "Filter Settings file".
            if words.dropFirst().first == "settings" { return false }
            try addBand(words.dropFirst().drop { Int($0) != nil })
        case let command? where Self.unsupportedCommands.contains(command) && line.contains(":"):
            if words == ["channel", "all"] { return false }
            throw AudioError("only Preamp and Filter are supported; use the file ParametricEQ.txt")
        default:
            return false
        }
        return true
    }

    private mutating func addBand(_ words: ArraySlice<String>) throws(AudioError) {
        let type = words.dropFirst().first ?? ""
        if words.first == "off" || type == "none" { return }
        guard words.first == "on" else { throw AudioError("a filter must be ON or OFF") }
        guard let shape = Self.shapes[type] else {
            throw AudioError("the type \"\(type.uppercased())\" is none of PK, LSC, HSC, LPQ, HPQ and NO")
        }
        let settings = Array(words.dropFirst(2))
        guard settings.first?.first?.isNumber != true else { throw AudioError("give the slope as Q, not in dB") }
        guard bands.count < Self.mostBands else { throw AudioError("there are over \(Self.mostBands) filters") }
        let hasGain = [.peak, .lowShelf, .highShelf].contains(shape)
        let decibels = hasGain ? try Self.number(after: "gain", in: settings, within: -60...60) : 0
        let quality = try Self.quality(in: settings, of: shape)
        bands.append(Band(shape: shape, hertz: try Self.hertz(in: settings), decibels: decibels, quality: quality))
    }

    private static func hertz(in words: [String]) throws(AudioError) -> Double {
        let value = try number(after: "fc", in: words, within: 0.001...200_000)
        // Room EQ Wizard writes a thousand as "1,000" or "1.000".
        let decimals = words.drop { $0 != "fc" }.dropFirst().first?.split(separator: ".").dropFirst().first
        let isThousands = words.contains("khz") || decimals?.count == 3 && value <= 20
        let hertz = isThousands ? (value * 1000).rounded() : value
        guard hertz >= 1 else { throw AudioError("Fc must be at least 1 Hz") }
        return hertz
    }

    private static func quality(in words: [String], of shape: Band.Shape) throws(AudioError) -> Double {
        if words.contains("oct") {
            let ratio = pow(2, try number(after: "oct", in: words, within: 0.01...10))
            return ratio.squareRoot() / (ratio - 1)
        }
        if shape == .peak || words.contains("q") { return try number(after: "q", in: words, within: 0.01...1000) }
        return shape == .notch ? 30 : 0.5.squareRoot()
    }

    private static func number(after name: String, in words: [String], within range: ClosedRange<Double>)
        throws(AudioError) -> Double
    {
        let word = words.drop { $0 != name }.dropFirst().first
        guard let number = word.flatMap({ Double($0) }), range.contains(number) else {
            let label = name.prefix(1).uppercased() + name.dropFirst()
            throw AudioError("\(label) needs a number from \(range.lowerBound) to \(range.upperBound)")
        }
        return number
    }

    /// In lower case, with numbers apart from their units, and spelled as Swift reads them.
    private static func words(in line: Substring) -> [String] {
        var spaced = ""
        for typed in line.prefix(while: { $0 != "#" }).lowercased() {
            let character: Character = typed == "," ? "." : "−–".contains(typed) ? "-" : typed
            if let last = spaced.last, last.isLetter != character.isLetter { spaced.append(" ") }
            spaced.append(character)
        }
        return spaced.split { $0.isWhitespace || ":\"\u{FEFF}".contains($0) }.map { String($0) }
    }

    /// Windows saves text as UTF-16 too.
    private static func text(of bytes: [UInt8]) -> String {
        let isLittleEndian = bytes.starts(with: [0xFF, 0xFE])
        guard isLittleEndian || bytes.starts(with: [0xFE, 0xFF]) else { return String(decoding: bytes, as: UTF8.self) }
        let units = stride(from: 2, to: bytes.count - 1, by: 2).map { UInt16(bytes[$0]) << 8 | UInt16(bytes[$0 + 1]) }
        return String(decoding: isLittleEndian ? units.map(\.byteSwapped) : units, as: UTF16.self)
    }
}
