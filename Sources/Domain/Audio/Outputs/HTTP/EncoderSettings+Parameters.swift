import Codecs
import Model

// The settings of an output that encodes.
extension EncoderSettings {
    /// MPD's names for its encoders, and the formats' own.
    private static let kinds: [String: Kind] = [
        "lame": .mp3, "shine": .mp3, "mp3": .mp3, "vorbis": .vorbis, "opus": .opus, "flac": .flac, "wave": .wave,
        "wav": .wave, "ogg": .vorbis,
    ]

    init(_ parameters: inout OutputParameters) throws {
        let names = "\"lame\", \"vorbis\", \"opus\", \"flac\" or \"wave\""
        // Older `shout` blocks have the second name.
        let setting = parameters.has("encoder") ? "encoder" : "encoding"
        let kind = try parameters.take(setting, expecting: names) { Self.kinds[$0.lowercased()] } ?? .vorbis
        self.init(kind, near: parameters.mask.applied(to: AudioFormat(rate: 44100, sample: .int16, channels: 2)))

        switch kind {
        case .mp3: try takeRate(from: &parameters, qualities: 0...9, otherwise: ["b": "192k"])
        case .vorbis: try takeRate(from: &parameters, qualities: -1...10, otherwise: Self.options(forQuality: 3))
        case .opus: try takeOpusOptions(from: &parameters)
        case .flac:
            options["compression_level"] = try parameters.takeTuning("compression", in: 0...8).map { "\(Int($0))" }
        case .wave, .aac: break
        }
    }

    private mutating func takeRate(
        from parameters: inout OutputParameters, qualities: ClosedRange<Int>, otherwise: [String: String]
    ) throws {
        // MPD starts with bits where kilobits are due.
        let bitrate = try parameters.takeTuning("bitrate", in: 8...500_000).map {
            min(Int($0 < 8000 ? $0 : $0 / 1000), 500)
        }
        if bitrate != nil {
            _ = try parameters.take("quality", expecting: "either quality or bitrate") { _ in Double?.none }
        }
        let quality = try parameters.takeTuning("quality", in: qualities)
        options = quality.map(Self.options) ?? bitrate.map { ["b": "\($0)k"] } ?? otherwise
    }

    private mutating func takeOpusOptions(from parameters: inout OutputParameters) throws {
        let usual = 64_000 * format.channels
        let highest = 256_000 * format.channels
        // MPD counts bits for Opus alone. No Opus stream has as few as 512 of them, so those are kilobits.
        let bitrate = try parameters.take("bitrate", expecting: "bits per second, \"auto\" or \"max\"") { text in
            ["auto": usual, "max": highest][text.lowercased()]
                ?? Int(text).flatMap { (6...512_000).contains($0) ? min(highest, $0 <= 512 ? $0 * 1000 : $0) : nil }
        }
        options["b"] = "\(bitrate ?? usual)"
        options["compression_level"] = try parameters.takeNumber("complexity", in: 0...10)?.description
        options["packet_loss"] = try parameters.takeNumber("packet_loss", in: 0...100)?.description
        options["vbr"] = try parameters.take("vbr", expecting: "\"yes\", \"no\" or \"constrained\"") {
            ["yes": "on", "no": "off", "constrained": "constrained"][$0.lowercased()]
        }
    }
}
