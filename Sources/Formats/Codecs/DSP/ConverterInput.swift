import Model

/// Some frames of a buffer, and how they are to be played.
public struct PCMSlice: Sendable {
    public let pcm: PCMBuffer
    public var frames: Range<Int>
    public var gain: Float
    /// What the channels are, if the song says.
    public var speakers: [Speaker]?

    public init(pcm: PCMBuffer, frames: Range<Int>, gain: Float = 1, speakers: [Speaker]? = nil) {
        self.pcm = pcm
        self.frames = frames
        self.gain = gain
        self.speakers = speakers
    }

    /// What the channels are: as the song says, or else as usual.
    public var layout: [Speaker] {
        let channels = pcm.format.channels
        return speakers.flatMap { $0.count == channels ? $0 : nil } ?? Speaker.layout(channels: channels)
    }
}

/// The next sound for a `Converter`: frames of a song and, during a crossfade, as many of the next song.
public struct ConverterInput: Sendable {
    public struct Overlay: Sendable {
        let part: PCMSlice
        /// The overlay's share of the mix at the first frame, and its growth with each frame. Nil to add it as it is.
        let fade: (share: Float, step: Float)?

        public init(part: PCMSlice, fade: (share: Float, step: Float)?) {
            self.part = part
            self.fade = fade
        }
    }

    public let main: PCMSlice
    let overlay: Overlay?

    public init(main: PCMSlice, overlay: Overlay? = nil) {
        self.main = main
        self.overlay = overlay
    }

    public var format: AudioFormat { main.pcm.format }

    /// Whether it is to be played as it was decoded.
    public var isUnscaled: Bool { main.gain == 1 && overlay == nil }
}
