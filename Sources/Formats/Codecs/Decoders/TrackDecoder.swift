import Model

/// What is known of a track once its file or stream is open.
public struct TrackProperties: Sendable {
    public let format: AudioFormat
    /// The length of the range that is played.
    public let duration: Duration?
    public let isSeekable: Bool
    public let loudness: ReplayGain

    public init(format: AudioFormat, duration: Duration?, isSeekable: Bool, loudness: ReplayGain) {
        self.format = format
        self.duration = duration
        self.isSeekable = isSeekable
        self.loudness = loudness
    }
}

/// Up to a sixth of a second of sound, with what was true of the song at that point. It is empty at the end.
public struct DecodedChunk: Sendable {
    /// A frame of DSD has a quarter of the size of one of floats, and far more of them make a second.
    public static func mostFrames(of format: AudioFormat) -> Int { format.sample == .dsd ? 1 << 19 : 1 << 17 }

    public var pcm = PCMBuffer()
    public var replayGain = ReplayGain()
    public var speakers: [Speaker]?
    public var kilobitsPerSecond = 0
    /// A stream's tags, if they are new.
    public var newTags: [TagValue]?
    public var logLines: [Text] = []

    public init() {}
}

/// Decodes a song for the player. Only helper processes may use this.
public final class TrackDecoder {
    private let decoder: any AudioDecoder
    private var reader: RangeReader?
    private var chunk = DecodedChunk()

    public init(_ input: AudioInput) throws { decoder = try DecoderRegistry.open(input, keepsDSD: true) }

    /// Goes to `offset` within `range`. It may be called again, to seek.
    public func start(_ range: TimeRange, from offset: Duration) throws -> TrackProperties {
        let reader = try RangeReader(decoder, range: range, from: offset, isFresh: reader == nil)
        self.reader = reader
        return TrackProperties(
            format: decoder.format, duration: reader.duration, isSeekable: decoder.isSeekable,
            loudness: decoder.replayGain)
    }

    public func nextChunk() throws -> DecodedChunk {
        try reader?.read(into: &chunk.pcm)
        chunk.replayGain = decoder.replayGain
        chunk.speakers = decoder.speakers
        chunk.kilobitsPerSecond = decoder.kilobitsPerSecond
        chunk.newTags = decoder.takeNewTags()
        chunk.logLines = decoder.takeLogLines()
        return chunk
    }
}
