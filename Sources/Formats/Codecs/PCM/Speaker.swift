import Model

/// Where a channel is meant to be heard.
public enum Speaker: Int, Sendable {
    case left, right, centre, bass, backLeft, backRight, backCentre, sideLeft, sideRight

    /// The order of FLAC and WAV, which buffers use unless their song names its speakers.
    public static func layout(channels: Int) -> [Speaker] { layouts[channels - 1] }

    /// The speakers in a WAV channel mask. Nil for one or two, which always play as mono or stereo.
    static func layout(mask: UInt64) -> [Speaker]? {
        guard mask.nonzeroBitCount > 2, mask >> maskBits.count == 0 else { return nil }
        return maskBits.indices.filter { mask >> $0 & 1 == 1 }.map { maskBits[$0] }
    }

    /// The WAV channel mask of these speakers. Nil unless it gives them in the same order.
    static func mask(of speakers: [Speaker]) -> UInt64? {
        let bits = speakers.compactMap(maskBits.firstIndex)
        return zip(bits, bits.dropFirst()).allSatisfy(<) ? bits.reduce(0) { $0 | 1 << UInt64($1) } : nil
    }

    /// The mask in a FLAC file's comment, if this is that comment.
    static func layout(comment: UnsafeRawBufferPointer) -> [Speaker]? {
        let prefix = "waveformatextensible_channel_mask=0x".utf8
        guard comment.count < 64, comment.lazy.map(\.lowercasedASCII).starts(with: prefix) else { return nil }
        return UInt64(String(decoding: comment.dropFirst(prefix.count), as: UTF8.self), radix: 16).flatMap(layout)
    }

    /// For each channel of a buffer, its place in a Vorbis or Opus stream.
    static func vorbisOrder(channels: Int) -> [Int] { vorbisOrders[channels - 1] }

    /// Those beside the centre and those overhead count as the nearest speaker at ear level.
    private static let maskBits: [Speaker] = [
        .left, .right, .centre, .bass, .backLeft, .backRight, .left, .right, .backCentre, .sideLeft, .sideRight,
        .centre, .left, .centre, .right, .backLeft, .backCentre, .backRight,
    ]

    private static let layouts: [[Speaker]] = [
        [.centre],
        [.left, .right],
        [.left, .right, .centre],
        [.left, .right, .backLeft, .backRight],
        [.left, .right, .centre, .backLeft, .backRight],
        [.left, .right, .centre, .bass, .backLeft, .backRight],
        [.left, .right, .centre, .bass, .backCentre, .sideLeft, .sideRight],
        [.left, .right, .centre, .bass, .backLeft, .backRight, .sideLeft, .sideRight],
    ]

    private static let vorbisOrders = [
        [0], [0, 1], [0, 2, 1], [0, 1, 2, 3], [0, 2, 1, 3, 4], [0, 2, 1, 5, 3, 4], [0, 2, 1, 6, 5, 3, 4],
        [0, 2, 1, 7, 5, 6, 3, 4],
    ]
}
