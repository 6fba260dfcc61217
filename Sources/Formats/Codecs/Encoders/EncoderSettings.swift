import CFFmpeg
import Model

/// What an `Encoder` makes. Its format is fixed, because players cannot follow a change.
public struct EncoderSettings: Sendable {
    public enum Kind: Sendable {
        case mp3, vorbis, opus, aac, flac, wave
    }

    /// Below these bit rates, one channel or half the sample rate sounds better.
    private static let fewestStereoKilobits = 32
    private static let fewestFullRateKilobits = 64
    /// AAC has these too.
    private static let mp3Rates = [8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000]

    public let kind: Kind
    /// The samples that the encoder takes.
    public let format: AudioFormat
    /// For libavcodec.
    public var options: [String: String] = [:]
    /// Icecast takes FLAC only in Ogg.
    public var putsFLACInOgg = false

    /// Takes the format nearest to `wanted` that the codec has.
    public init(_ kind: Kind, near wanted: AudioFormat) {
        var format = wanted
        format.channels = min(format.channels, 2)
        switch kind {
        case .flac, .wave: format.sample = wanted.sample.bits > 16 ? .int24 : .int16
        case .mp3, .vorbis, .opus, .aac: format.sample = .float
        }
        if kind == .opus { format.rate = 48000 }
        if kind == .mp3 { format.rate = Self.mp3Rates.first { $0 >= wanted.rate } ?? 48000 }
        self.kind = kind
        self.format = format
    }

    /// For a transcode. It has no higher rate than the song, but for Opus, which has only one.
    init(_ encoding: Encoding, for source: AudioFormat) {
        let kilobits = encoding.kilobitsPerSecond
        let channels = kilobits < Self.fewestStereoKilobits ? 1 : min(source.channels, 2)
        // Halving a rate is cheaper than any other change.
        var highestRate = source.rate.isMultiple(of: 11025) ? 44100 : 48000
        if kilobits < Self.fewestFullRateKilobits { highestRate /= 2 }
        let rate = Self.mp3Rates.last { $0 <= min(source.rate, highestRate) } ?? Self.mp3Rates[0]
        let kind: Kind =
            switch encoding.codec {
            case .mp3: .mp3
            case .opus: .opus
            case .aac: .aac
            }
        self.init(kind, near: AudioFormat(rate: rate, sample: .float, channels: channels))
        options["b"] = "\(kilobits)k"
        // Left free, Opus goes well over the bit rate on hard passages.
        if kind == .opus { options["vbr"] = "constrained" }
    }

    public var names: (codec: String, muxer: String, mediaType: String) {
        switch kind {
        case .mp3: ("libmp3lame", "mp3", "audio/mpeg")
        case .vorbis: ("libvorbis", "ogg", "audio/ogg")
        case .opus: ("libopus", "ogg", "audio/ogg")
        case .aac: ("aac", "adts", "audio/aac")
        case .flac: putsFLACInOgg ? ("flac", "ogg", "audio/ogg") : ("flac", "flac", "audio/flac")
        case .wave: (format.sample == .int16 ? "pcm_s16le" : "pcm_s24le", "wav", "audio/wav")
        }
    }

    /// How the codec wants its samples.
    var sampleLayout: AVSampleFormat {
        switch kind {
        case .mp3, .vorbis, .aac: AV_SAMPLE_FMT_FLTP
        case .opus: AV_SAMPLE_FMT_FLT
        case .flac, .wave: format.sample == .int16 ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_S32
        }
    }

    /// The options for a variable bit rate, with `quality` on the codec's own scale.
    public static func options(forQuality quality: Double) -> [String: String] {
        ["flags": "+qscale", "global_quality": "\(Int(quality * Double(FF_QP2LAMBDA)))"]
    }
}
