import CMpg123
import Model

/// A station's MP3, with libmpg123. Loading FFmpeg would take longer than all the rest of its start.
final class MP3StationDecoder: MPG123Decoding {
    static let blockFrames = 1152
    private static let mostJunk = 1 << 20
    /// The first frames draw on bytes from before the connection, and so are silent. After a break they would be a gap.
    private static let settlingBlocks = 3

    private(set) var format = AudioFormat(rate: 44100, sample: .float, channels: 2)
    let length: Duration? = nil
    let isSeekable = false
    let replayGain = ReplayGain()

    private let connection: HTTPConnection
    let handle: OpaquePointer
    var status = MPG123_OK.rawValue
    /// Callbacks cannot throw.
    private var failure: (any Error)?

    init(_ connection: HTTPConnection) throws {
        guard let handle = mpg123_new(nil, nil) else { throw AudioError("Failed to start libmpg123") }
        self.handle = handle
        self.connection = connection
        // A song's own header may be on the air too, and the length in it is not the station's.
        let flags = MPG123_QUIET.rawValue | MPG123_SKIP_ID3V2.rawValue | MPG123_IGNORE_STREAMLENGTH.rawValue
        mpg123_param2(handle, Int32(MPG123_FLAGS.rawValue), Int(flags), 0)
        mpg123_param2(handle, Int32(MPG123_RESYNC_LIMIT.rawValue), Self.mostJunk, 0)
        mpg123_format_none(handle)
        let monoOrStereo = Int32(MPG123_MONO.rawValue | MPG123_STEREO.rawValue)
        mpg123_format2(handle, 0, monoOrStereo, Int32(MPG123_ENC_FLOAT_32.rawValue))
        mpg123_replace_reader_handle(
            handle, { Unmanaged<MP3StationDecoder>.fromOpaque($0!).takeUnretainedValue().receive(into: $1, count: $2) },
            { _, _, _ in -1 }, nil)
        mpg123_open_handle(handle, Unmanaged.passUnretained(self).toOpaque())
        try updateFormat()
        var unsettled = PCMBuffer()
        for _ in 0..<Self.settlingBlocks { try read(into: &unsettled) }
    }

    deinit { mpg123_delete(handle) }

    func read(into block: inout PCMBuffer) throws {
        try decode(into: &block)
        if !block.isEmpty { connection.session.earn(by: block) }
    }

    func seek(to time: Duration) throws { throw AudioError("Not seekable") }

    private func receive(into target: UnsafeMutableRawPointer?, count: Int) -> Int {
        guard let target, count > 0, failure == nil else { return 0 }
        do { return try connection.read(into: target, count: count) } catch {
            failure = error
            return 0
        }
    }

    func updateFormat() throws {
        var rate = 0
        var channels = Int32(0)
        var encoding = Int32(0)
        guard mpg123_getformat(handle, &rate, &channels, &encoding) == MPG123_OK.rawValue else {
            try checkEnding()
            throw AudioError.connectionLost
        }
        format = try AudioFormat(checkingRate: rate, sample: .float, channels: Int(channels))
    }

    func checkEnding() throws {
        if let failure { throw failure }
        guard mpg123_errcode(handle) == MPG123_RESYNC_FAIL.rawValue else { return }
        throw UnplayableStream("The server sent \(Self.mostJunk >> 20) MiB that hold no sound")
    }
}
