import Model

/// The decoder of a file that holds a score or a program, and no recording. No tag library knows such files.
protocol Synthesizer: AudioDecoder {
    /// Under FFmpeg's names.
    var metadata: [(name: Text, value: Text)] { get }
    var chapters: [Chapter] { get }
}

extension Synthesizer {
    var kilobitsPerSecond: Int { 0 }
    var replayGain: ReplayGain { ReplayGain() }
}

extension InputFile {
    private static let largestScore = 256 << 20

    /// All of a file that a synthesizer needs in memory.
    func wholeScore() throws -> [UInt8] {
        guard size <= Self.largestScore else { throw AudioError("The file is over \(Self.largestScore >> 20) MiB") }
        return try bytes(size)
    }
}
