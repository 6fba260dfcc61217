import Codecs
import Model
import Platform

/// The lines of an `audio_output` block. Each is taken once; what is left over is logged.
struct OutputParameters {
    /// The server's rules on who gets in.
    let access: AccessRules
    /// The block's `format`.
    private(set) var mask = AudioFormatMask()
    private let settings: OutputSettings
    private var remaining: [String: OutputSettings.Parameter]

    init(_ settings: OutputSettings, access: AccessRules) throws {
        self.settings = settings
        self.access = access
        remaining = settings.parameters
        let expected = "rate:bits:channels, such as \"48000:16:2\" or \"*:24:*\""
        mask = try take("format", expecting: expected) { AudioFormatMask(parsingPlayable: $0) } ?? mask
    }

    var outputName: String { settings.name }

    func has(_ name: String) -> Bool { remaining[name] != nil }

    /// `expected` tells the user what to write if `parse` gives nil.
    mutating func take<Value>(_ name: String, expecting expected: String, _ parse: (String) -> Value?) throws -> Value?
    {
        guard let parameter = remaining.removeValue(forKey: name) else { return nil }
        guard let value = parse(parameter.value) else {
            throw AudioError("\(parameter.origin): \(name) cannot be \"\(parameter.value)\"; use \(expected)")
        }
        return value
    }

    mutating func takeText(_ name: String, expecting expected: String) throws -> String? {
        try take(name, expecting: expected) { $0.isEmpty || $0.utf8.contains(0) ? nil : $0 }
    }

    mutating func takeNumber(_ name: String, in range: ClosedRange<Int>) throws -> Int? {
        try take(name, expecting: "a whole number from \(range.lowerBound) to \(range.upperBound)") { text in
            Int(text).flatMap { range.contains($0) ? $0 : nil }
        }
    }

    /// For a number that only tunes, such as a buffer's size. MPD starts with nearly any, so one that lies outside
    /// `range` gives way to the nearest inside.
    mutating func takeTuning(_ name: String, in range: ClosedRange<Int>) throws -> Double? {
        guard let origin = remaining[name]?.origin else { return nil }
        let expected = "a number from \(range.lowerBound) to \(range.upperBound)"
        return try take(name, expecting: expected) { text in
            guard let number = Double(text), !number.isNaN else { return nil }
            let nearest = min(max(number, Double(range.lowerBound)), Double(range.upperBound))
            if nearest != number { Log.info("\(origin): \(name) \"\(text)\" is read as \"\(Int(nearest))\"") }
            return nearest
        }
    }

    mutating func takeFlag(_ name: String) throws -> Bool? {
        try take(name, expecting: "\"yes\" or \"no\"", Bool.init(setting:))
    }

    /// Names between commas.
    mutating func takeList(_ name: String, atMost limit: Int) throws -> [String]? {
        try take(name, expecting: "up to \(limit) names between commas") { text in
            let names = text.split(separator: ",").map { $0.split(separator: " ").joined(separator: " ") }
            return (1...limit).contains(names.count) && !names.contains("") ? names : nil
        }
    }

    /// The lines `bind_to_address` and `port`.
    mutating func takeAddress(usually usualHost: String, port usualPort: Int) throws -> ListenAddress {
        let port = UInt16(try takeNumber("port", in: 1...65535) ?? usualPort)
        let host = try take("bind_to_address", expecting: "\"any\" or one address, with no port") { text in
            let host = text.hasPrefix("[") && text.hasSuffix("]") ? String(text.dropFirst().dropLast()) : text
            let isHost = !host.contains { $0.isWhitespace || "[],/".contains($0) } && host.count { $0 == ":" } != 1
            return isHost && !host.isEmpty ? host : nil
        }
        return ListenAddress(host: host ?? usualHost, port: port)
    }

    mutating func takeEqualizer() throws -> EqualizerProfile? {
        guard let parameter = remaining.removeValue(forKey: "equalizer") else { return nil }
        do {
            return try EqualizerProfile(parsing: File(reading: FilePath(parameter.value)).readAll(limit: 1 << 20))
        } catch {
            throw AudioError("\(parameter.origin): equalizer cannot be \"\(parameter.value)\"; \(error)")
        }
    }

    mutating func takeChoice(_ name: String, of choices: [String]) throws -> String? {
        let expected = "one of " + choices.map { "\"\($0)\"" }.joined(separator: ", ")
        return try take(name, expecting: expected) { value in choices.first { $0 == value.lowercased() } }
    }

    func missing(_ name: String, example: String) -> AudioError {
        refusal("has no \(name); add one, such as \(name) \(example)")
    }

    func refusal(_ fault: String) -> AudioError {
        AudioError("\(settings.origin): output \"\(settings.name)\" \(fault)")
    }

    /// As in MPD, a line that nothing has taken does not stop the start.
    func logUnused() {
        for (name, parameter) in remaining.sorted(by: { $0.key < $1.key }) {
            Log.info("\(parameter.origin): \(name) is ignored: this \(settings.type) output has no use for it")
        }
    }
}

extension Bool {
    /// As a setting or `outputset` spells it.
    init?(setting text: String) {
        let word = text.lowercased()
        guard ["yes", "true", "on", "1", "no", "false", "off", "0"].contains(word) else { return nil }
        self = ["yes", "true", "on", "1"].contains(word)
    }
}

extension ListeningSocket {
    /// As `open`, with the advice that suits an output.
    static func openForOutput(_ address: ListenAddress) throws -> [ListeningSocket] {
        do { return try open([address]) } catch {
            throw AudioError("\(error.cause); check this output's port and bind_to_address")
        }
    }
}
