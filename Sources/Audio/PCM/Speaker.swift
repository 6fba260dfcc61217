enum Speaker {
    case left, right, centre, bass, backLeft, backRight, backCentre, sideLeft, sideRight

    /// The order of FLAC and WAV, which all buffers use.
    static func layout(channels: Int) -> [Speaker] { layouts[channels - 1] }

    /// For each channel of a buffer, its place in a Vorbis or Opus stream.
    static func vorbisOrder(channels: Int) -> [Int] { vorbisOrders[channels - 1] }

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
