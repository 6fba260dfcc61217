import Model

/// A filter at work on floats of one format.
protocol FilterStage: AnyObject {
    var input: AudioFormat { get }
    /// Those of the result, if it names them.
    var speakers: [Speaker]? { get }
    /// Returns what it has ready. Nil ends the sound, and yields what was held back.
    func process(_ part: PCMSlice?) throws -> PCMBuffer
}

extension SoundFilter {
    /// Only the samples of a CD hold HDCD's codes, and the decoder would cut any others to 16 bits.
    func applies(toSongOf sample: SampleFormat) -> Bool {
        guard case .hdcd = kind else { return true }
        return sample == .int16
    }

    /// Nil if it leaves such sound alone.
    func stage(for part: PCMSlice) throws -> (any FilterStage)? {
        let format = part.pcm.format
        switch kind {
        case .graph(let graph):
            return try FilterGraph(graph, for: part)
        case .hdcd:
            guard format.rate == 44100, format.channels == 2 else { return nil }
            // Floats hold the samples of a CD exactly, so converting them back loses none of the codes.
            return try FilterGraph("aformat=sample_fmts=s16,hdcd=disable_autoconvert=0", for: part)
        case .normalize:
            // Short windows hold back less sound, so that a seek is heard soon.
            return try FilterGraph("dynaudnorm=framelen=150:gausssize=7", for: part)
        case .route(let origins):
            return ChannelRouter(input: format, origins: origins)
        }
    }
}

/// Copies channels to other places. FFmpeg's `pan` gets that wrong when one of them is to stay silent.
private final class ChannelRouter: FilterStage {
    let input: AudioFormat
    let speakers: [Speaker]? = nil
    private let origins: [Int?]

    init(input: AudioFormat, origins: [Int?]) {
        self.input = input
        self.origins = origins.map { $0.flatMap { $0 < input.channels ? $0 : nil } }
    }

    func process(_ part: PCMSlice?) -> PCMBuffer {
        var result = PCMBuffer()
        if let part { result.copyWords(of: part, origins: origins) }
        return result
    }
}
