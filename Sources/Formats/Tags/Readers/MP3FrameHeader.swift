/// The first four bytes of a frame of MPEG layer 3.
struct MP3FrameHeader: Equatable {
    private static let mpeg1Rates = [44100, 48000, 32000, 0]
    private static let mpeg1Kilobits = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0]
    private static let mpeg2Kilobits = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0]

    let rate: Int
    let channels: Int
    /// Zero for a free bit rate.
    let kilobits: Int
    private let isMPEG1: Bool

    init?(_ bytes: ArraySlice<UInt8>) {
        let header = bytes.bigEndian(at: 0, size: 4)
        let version = (header >> 19) & 3
        let isLayer3 = (header >> 17) & 3 == 1
        guard header >> 21 == 0x7FF, version != 1, isLayer3 else { return nil }
        isMPEG1 = version == 3
        rate = Self.mpeg1Rates[(header >> 10) & 3] / (isMPEG1 ? 1 : version == 2 ? 2 : 4)
        channels = (header >> 6) & 3 == 3 ? 1 : 2
        kilobits = (isMPEG1 ? Self.mpeg1Kilobits : Self.mpeg2Kilobits)[(header >> 12) & 15]
        guard rate > 0 else { return nil }
    }

    var samples: Int { isMPEG1 ? 1152 : 576 }

    /// After the header and the side information.
    var contentOffset: Int { 4 + (isMPEG1 ? (channels == 1 ? 17 : 32) : (channels == 1 ? 9 : 17)) }

    /// In bytes. Some frames have one more than others, which keeps the bit rate exact.
    var meanSize: Double { Double(samples * kilobits * 125) / Double(rate) }
}
