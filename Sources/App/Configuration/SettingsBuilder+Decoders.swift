import Model

// The `decoder` blocks of tracker modules and game music.
extension SettingsBuilder {
    private static let synthesizers: [String: [SynthesizerSettings.Name]] = [
        "gme": [.accuracy, .fadeSeconds],
        "openmpt": [
            .repeatCount, .stereoSeparation, .interpolation, .overridesInterpolation, .volumeRamping, .syncsSamples,
            .emulatesAmiga, .amigaType,
        ],
    ]
    /// Stands for "for ever", since a song needs a length.
    private static let mostRepeats = 99

    /// Returns false for the block of any other decoder.
    mutating func setSynthesizer(_ block: SettingBlock) throws(ConfigurationError) -> Bool {
        guard let names = Self.synthesizers[block["plugin"]?.value.trimmed.lowercased() ?? ""] else { return false }
        ignoreSettings(of: block, besides: ["plugin"] + names.map(\.rawValue))
        for name in names {
            if let line = block[name.rawValue] { settings.synthesis[name] = try Self.value(of: line, as: name) }
        }
        return true
    }

    /// MPD starts with any number, so one that is out of range gives way to the nearest inside.
    private static func value(of line: Setting, as name: SynthesizerSettings.Name) throws(ConfigurationError) -> Int {
        func number(in range: ClosedRange<Int>) throws(ConfigurationError) -> Int {
            min(max(try line.number(in: Int.min...Int.max), range.lowerBound), range.upperBound)
        }
        switch name {
        case .accuracy, .overridesInterpolation, .syncsSamples, .emulatesAmiga: return try line.boolean() ? 1 : 0
        case .fadeSeconds: return try number(in: 0...600)
        case .stereoSeparation: return try number(in: 0...200)
        case .interpolation: return try number(in: 0...8)
        case .volumeRamping: return try number(in: -1...10)
        case .repeatCount:
            let count = try number(in: -1...mostRepeats)
            return count < 0 ? mostRepeats : count
        case .amigaType:
            let types = SynthesizerSettings.amigaTypes
            return types.firstIndex(of: try line.keyword(among: types)) ?? 0
        }
    }
}
