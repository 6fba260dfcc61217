/// The first four bytes of a frame of MPEG audio, layer 2 or 3.
public struct MPEGFrameHeader {
    /// What all frames of a stream have in common.
    public struct Kind: Hashable {
        public let layer: Int
        public let rate: Int
    }

    private static let mpeg1Rates = [44100, 48000, 32000, 0]
    private static let mpeg1Layer2Kilobits = [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 0]
    private static let mpeg1Layer3Kilobits = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0]
    private static let mpeg2Kilobits = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0]

    public let kind: Kind
    public let channels: Int
    /// Zero for a free bit rate.
    public let kilobits: Int
    private let isMPEG1: Bool
    /// Some frames have one byte more than others, which keeps the bit rate exact.
    private let padding: Int

    public init?(_ bytes: ArraySlice<UInt8>) {
        let header = bytes.prefix(4).reduce(0) { $0 << 8 | Int($1) }
        let version = (header >> 19) & 3
        let layer = 4 - ((header >> 17) & 3)
        guard header >> 21 == 0x7FF, version != 1, (2...3).contains(layer) else { return nil }
        isMPEG1 = version == 3
        // MPEG 2 has half the rates of MPEG 1, and MPEG 2.5 a quarter.
        let divisor = isMPEG1 ? 1 : version == 2 ? 2 : 4
        kind = Kind(layer: layer, rate: Self.mpeg1Rates[(header >> 10) & 3] / divisor)
        channels = (header >> 6) & 3 == 3 ? 1 : 2
        let mpeg1Kilobits = layer == 2 ? Self.mpeg1Layer2Kilobits : Self.mpeg1Layer3Kilobits
        kilobits = (isMPEG1 ? mpeg1Kilobits : Self.mpeg2Kilobits)[(header >> 12) & 15]
        padding = (header >> 9) & 1
        guard kind.rate > 0 else { return nil }
    }

    /// Nil for another layer.
    public init?(mp3 bytes: ArraySlice<UInt8>) {
        self.init(bytes)
        guard kind.layer == 3 else { return nil }
    }

    public var samples: Int { kind.layer == 3 && !isMPEG1 ? 576 : 1152 }

    /// In layer 3, after the header and the side information.
    public var contentOffset: Int { 4 + (isMPEG1 ? (channels == 1 ? 17 : 32) : (channels == 1 ? 9 : 17)) }

    /// In bytes, over many frames.
    public var meanSize: Double { Double(samples * kilobits * 125) / Double(kind.rate) }
    var size: Int { Int(meanSize) + padding }

    /// Whether both could be frames of one stream with a constant bit rate.
    public func hasSameRates(as other: MPEGFrameHeader) -> Bool {
        (kind, channels, kilobits) == (other.kind, other.channels, other.kilobits)
    }
}
