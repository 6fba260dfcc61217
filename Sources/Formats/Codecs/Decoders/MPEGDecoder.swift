import CMpg123
import Glibc
import Model

/// MP3, and MPEG layers 1 and 2. libmpg123 removes the delay and padding that a LAME header declares.
final class MPEGDecoder: MPG123Decoding {
    static let entry = DecoderRegistry.Entry(
        name: "mpg123", suffixes: ["mp3", "mp2"], mimeTypes: ["audio/mpeg"], containers: [.mpeg],
        open: { try open($0) })

    /// Up to this size, a file with no Xing header is scanned before it plays, so that its length and
    /// its seeks are right.
    private static let quickScanSize = 32 << 20
    static let blockFrames = 4608

    private(set) var format = AudioFormat(rate: 44100, sample: .int16, channels: 2)
    private(set) var length: Duration?
    private(set) lazy var replayGain = readReplayGain()

    private let input: InputFile
    let handle: OpaquePointer
    /// The length in frames, if a Xing header gives it.
    private var declaredFrames: Int?
    private var isLengthExact = false
    /// The offsets at which the sample rate changes, once the frames have been counted.
    private var rateChanges: [Int] = []
    var status = MPG123_OK.rawValue

    /// libmpg123 seeks as if all frames lasted equally long, so each stretch of one rate gets its own decoder.
    private static func open(_ input: InputFile) throws -> any AudioDecoder {
        let whole = try MPEGDecoder(input)
        guard !whole.rateChanges.isEmpty else { return whole }
        let stretches = zip([0] + whole.rateChanges, whole.rateChanges + [input.fileSize]).map { $0..<$1 }
        return try ChainedDecoder(stretches.map { range in { try MPEGDecoder(input.part(range), isStretch: true) } })
    }

    /// A Xing header in a stretch was written for the whole file, and so does not count.
    private init(_ input: InputFile, isStretch: Bool = false) throws {
        guard let handle = mpg123_new(nil, nil) else { throw AudioError("Failed to start libmpg123") }
        self.handle = handle
        self.input = input
        input.includeLeadingTags()
        mpg123_param2(handle, Int32(MPG123_ADD_FLAGS.rawValue), Int(MPG123_QUIET.rawValue | MPG123_GAPLESS.rawValue), 0)
        mpg123_param2(handle, Int32(MPG123_RESYNC_LIMIT.rawValue), 1 << 20, 0)
        // At low bit rates a frame draws on the data of many before it.
        mpg123_param2(handle, Int32(MPG123_PREFRAMES.rawValue), 12, 0)
        mpg123_format_none(handle)
        let monoOrStereo = Int32(MPG123_MONO.rawValue | MPG123_STEREO.rawValue)
        mpg123_format2(handle, 0, monoOrStereo, Int32(MPG123_ENC_SIGNED_16.rawValue))
        mpg123_replace_reader_handle(
            handle, { InputFile.from($0).read(into: $1, count: $2) }, { InputFile.from($0).seek($1, whence: $2) }, nil)
        guard mpg123_open_handle(handle, input.handle) == MPG123_OK.rawValue else { throw libraryError }
        try updateFormat()

        length = format.duration(of: mpg123_length(handle))
        if !isStretch, let xing = try input.xingHeader() {
            declaredFrames = mpg123_length(handle)
            // What lies beyond the declared size is a tag, or sound that was spliced in afterwards.
            isLengthExact = input.size - (xing.size ?? input.size) < InputFile.smallestMP3
        }
        guard !isLengthExact, input.size <= Self.quickScanSize || isStretch, !input.isRemote else { return }
        // On a share that would hold the song up for a second, and the library knows its length.
        length = isStretch || input.isOnLocalDisk ? try measureLength() : nil
    }

    deinit { mpg123_delete(handle) }

    func read(into block: inout PCMBuffer) throws { try decode(into: &block) }

    func seek(to time: Duration) throws {
        if isLengthExact, let length, time >= length {
            declaredFrames = nil
            status = MPG123_DONE.rawValue
            return
        }
        guard mpg123_seek(handle, format.frames(in: time), SEEK_SET) >= 0 else { throw libraryError }
        status = MPG123_OK.rawValue
    }

    func measureLength() throws -> Duration? {
        guard !isLengthExact else { return length }
        let census = MPEGFrameCensus(countingFrom: handle)
        guard mpg123_seek(handle, 0, SEEK_SET) >= 0 else { throw libraryError }
        isLengthExact = true
        rateChanges = census.rateChanges
        // Only the header's count leaves out the encoder's delay and padding, which make up three frames at most.
        if let declaredFrames, census.seconds < format.seconds(of: declaredFrames + 4 * 1152) { return length }
        return Duration(songSeconds: census.seconds)
    }

    private var libraryError: AudioError { AudioError(String(cString: mpg123_strerror(handle))) }

    func updateFormat() throws {
        var rate = 0
        var channels = Int32(0)
        var encoding = Int32(0)
        guard mpg123_getformat(handle, &rate, &channels, &encoding) == MPG123_OK.rawValue else {
            try input.checkReads()
            throw AudioError("The file holds no MPEG audio")
        }
        format = try AudioFormat(checkingRate: rate, sample: .int16, channels: Int(channels))
    }

    func checkEnding() throws {
        try input.checkReads()
        if let declaredFrames {
            // Encoders disagree on whether the header counts itself.
            if mpg123_tell(handle) + 2 * 1152 < declaredFrames { throw AudioError.truncated }
        } else if status == MPG123_ERR.rawValue, input.position < input.size {
            throw libraryError
        }
    }

    private func readReplayGain() -> ReplayGain {
        var gain = ReplayGain()
        var tag: UnsafeMutablePointer<mpg123_id3v2>?
        if mpg123_id3(handle, nil, &tag) == MPG123_OK.rawValue, let tag = tag?.pointee {
            for frame in UnsafeBufferPointer(start: tag.extra, count: tag.extras) {
                guard frame.description.fill > 0, frame.text.fill > 0 else { continue }
                gain.read(name: Text(String(cString: frame.description.p)), value: Text(String(cString: frame.text.p)))
            }
        }
        if !gain.levels.hasGain { gain.readAPETag(of: input) }
        return gain
    }
}
