import Model

/// Every format that has no decoder of its own, and streams that cannot be read like files.
///
/// FFmpeg removes the encoder's delay. Trimming the padding at the end and landing a seek on its sample is done here.
final class FFmpegDecoder: AudioDecoder {
    static let entry = DecoderRegistry.Entry(
        name: "ffmpeg",
        suffixes: [
            "aac", "ac3", "aif", "aifc", "aiff", "amr", "ape", "asf", "au", "caf", "dff", "dsf", "dts", "eac3", "m4a",
            "m4b", "mka", "mp4", "oma", "rf64", "shn", "spx", "tak", "tta", "w64", "wav", "webm", "wma",
        ],
        mimeTypes: [
            "audio/aac", "audio/aacp", "audio/ac3", "audio/aiff", "audio/mp4", "audio/wav", "audio/webm",
            "audio/x-aiff",
            "audio/x-ape", "audio/x-dsf", "audio/x-m4a", "audio/x-matroska", "audio/x-ms-wma",
            "audio/x-tta", "audio/x-wav",
        ],
        containers: [], open: { try FFmpegDecoder(.file($0)) },
        openKeepingDSD: { try FFmpegDecoder(.file($0), keepsDSD: true) })

    /// How long before its target a seek starts to decode, so that lossy codecs have settled.
    private static let runUpSeconds = 0.5
    /// Headers round the length, or count the encoder's delay. A file that falls shorter than this is cut.
    private static let lengthToleranceSeconds = 0.25

    let format: AudioFormat
    let length: Duration?
    private(set) var replayGain = ReplayGain()
    var speakers: [Speaker]? { codec.speakers }

    private var codec: Codec
    /// A block that was decoded early, to learn the format or where a seek landed.
    private var lookahead = PCMBuffer()
    /// The timestamp of the song's first sample, and the size of its first block.
    private let origin: Double
    private let firstBlockFrames: Int
    private var largestBlockFrames = 1
    /// The number of the next frame, of the first that is wanted, and of the first that is padding.
    private var position = 0
    private var target = 0
    private let paddingStart: Int?

    init(_ input: Demuxer.Input, keepsDSD: Bool = false) throws {
        codec = try Codec(input, keepsDSD: keepsDSD)
        try codec.read(into: &lookahead)
        format = try lookahead.isEmpty ? codec.declaredFormat : lookahead.format
        origin = codec.timestamp ?? 0
        firstBlockFrames = lookahead.frames
        let exactLength = codec.demuxer.gaplessLength
        paddingStart = exactLength.map(format.frames)
        length = exactLength ?? codec.demuxer.length
        for (name, value) in codec.demuxer.metadata { replayGain.read(name: name, value: value) }
    }

    var isSeekable: Bool { codec.demuxer.isSeekable }
    var kilobitsPerSecond: Int { codec.demuxer.kilobitsPerSecond }
    var metadata: [(name: Text, value: Text)] { codec.demuxer.metadata }

    func read(into block: inout PCMBuffer) throws {
        block.removeAll()
        while block.isEmpty, max(position, target) < paddingStart ?? .max {
            if lookahead.isEmpty { try codec.read(into: &block) } else { swap(&block, &lookahead) }
            if block.isEmpty { return try checkEnding() }
            largestBlockFrames = max(largestBlockFrames, block.frames)
            let decoded = position..<position + block.frames
            let wanted = (target..<(paddingStart ?? .max)).clamped(to: decoded)
            block.trim(to: wanted.lowerBound - position..<wanted.upperBound - position)
            position = decoded.upperBound
        }
        if block.isEmpty, codec.isDamaged { throw AudioError.damaged }
    }

    func seek(to time: Duration) throws {
        target = format.frames(in: time)
        let runUp = format.frames(inSeconds: Self.runUpSeconds)
        let isAhead = target >= position
        if isAhead, target - position <= 2 * runUp || !isSeekable { return }

        let start = min(time, length ?? time).seconds - Self.runUpSeconds
        if start > 0, try codec.jump(toSeconds: origin + start, readingInto: &lookahead), let landing = landingFrame(),
            landing <= target
        {
            position = landing
            return
        }
        // Decoding from the beginning is slow, but needs no timestamps.
        codec = try Codec(codec.demuxer.input, keepsDSD: codec.keepsDSD)
        lookahead.removeAll()
        position = 0
    }

    func measureLength() throws -> Duration? {
        guard length == nil || codec.demuxer.isLengthGuessed else { return length }
        let demuxer = try Demuxer(codec.demuxer.input)
        var ticks = 0.0
        while try demuxer.readPacket() { ticks += Double(demuxer.packet.pointee.duration) }
        return ticks > 0 ? Duration(songSeconds: ticks * demuxer.tick) : length
    }

    /// The number of the first frame of `lookahead`, from its timestamp.
    private func landingFrame() -> Int? {
        guard let timestamp = codec.timestamp, abs(timestamp - origin) < Duration.longestSong.seconds else {
            return nil
        }
        let estimate = format.frames(inSeconds: timestamp - origin)
        // Matroska and ASF count milliseconds, but blocks begin only at multiples of their size.
        let uncertainty = format.frames(inSeconds: min(1, 2 * codec.demuxer.tick))
        let grid = codec.isVorbis ? 64 : max(largestBlockFrames, lookahead.frames)
        let blocks = (Double(estimate - firstBlockFrames) / Double(grid)).rounded()
        let aligned = firstBlockFrames + Int(blocks) * grid
        return uncertainty > 2 && abs(aligned - estimate) <= uncertainty ? aligned : estimate
    }

    private func checkEnding() throws {
        guard let file = codec.demuxer.file else { return }
        if let length, !codec.demuxer.isLengthGuessed,
            format.seconds(of: position) + Self.lengthToleranceSeconds < length.seconds
        {
            throw AudioError.truncated
        }
        if codec.isLastPacketCut, try !Self.isOpenEndedWAV(file) { throw AudioError.truncated }
        if codec.isDamaged { throw AudioError.damaged }
    }

    /// A WAV file that was written to a pipe declares a size of about 2 or 4 GiB.
    private static func isOpenEndedWAV(_ file: InputFile) throws -> Bool {
        try file.container == .wav && [0x7F, 0x80, 0xFF].contains(file.bytes(8).last ?? 0)
    }
}
