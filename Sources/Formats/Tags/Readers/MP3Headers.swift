import Codecs
import Model

enum MP3Headers {
    /// What follows the Xing header's flags, if the flag of the same index is set: frames, bytes, seek table, quality.
    private static let xingFieldSizes = [4, 4, 100, 4]

    /// Reads the Xing and LAME headers in the frame at `start`. Nil if there are none or they no longer fit the file:
    /// then only counting the frames gives the length.
    static func properties(of file: BufferedFile, start: Int) -> StreamProperties? {
        let frame = file.bytes(256, at: start)
        guard let header = MPEGFrameHeader(mp3: frame) else { return nil }
        let xing = frame.dropFirst(header.contentOffset)
        let flags = xing.byte(at: 7)
        guard xing.has("Xing") || xing.has("Info"), flags & 3 == 3 else { return nil }
        // Tags may follow the audio, but a file that was cut or joined differs by more.
        let size = xing.bigEndian(at: 12, size: 4)
        guard abs(file.size - start - size) <= max(size / 200, 512) else { return nil }

        let lame = xing.dropFirst(8 + xingFieldSizes.indices.reduce(0) { $0 + xingFieldSizes[$1] * (flags >> $1 & 1) })
        let gaps = lame.byte(at: 0) == 0 ? 0 : lame.bigEndian(at: 21, size: 3)
        let delay = gaps >> 12
        let padding = gaps & 0xFFF
        let frames = xing.bigEndian(at: 8, size: 4) * header.samples - delay - padding
        return StreamProperties(rate: header.kind.rate, sample: .int16, channels: header.channels, ticks: frames)
    }
}
