import CMpg123
import Model

/// What the decoders of MP3 files and of MP3 stations have in common.
protocol MPG123Decoding: AudioDecoder {
    static var blockFrames: Int { get }
    var handle: OpaquePointer { get }
    /// What libmpg123 has said last.
    var status: Int32 { get set }

    func updateFormat() throws
    /// Throws unless the sound has ended as it should.
    func checkEnding() throws
}

extension MPG123Decoding {
    var kilobitsPerSecond: Int {
        var frame = mpg123_frameinfo2()
        return mpg123_info2(handle, &frame) == MPG123_OK.rawValue ? Int(frame.bitrate) : 0
    }

    /// Leaves the block empty at the end.
    func decode(into block: inout PCMBuffer) throws {
        block.removeAll()
        // Samples come together with the status that follows them, so the status waits for the next call.
        while block.isEmpty {
            switch status {
            case MPG123_OK.rawValue: break
            case MPG123_NEW_FORMAT.rawValue: try updateFormat()
            default: return try checkEnding()
            }
            block.fill(format, capacity: Self.blockFrames, as: UInt8.self) { bytes in
                var size = 0
                status = mpg123_read(handle, bytes, Self.blockFrames * format.frameSize, &size)
                return size / format.frameSize
            }
        }
    }
}
