import Model

/// A chained Ogg FLAC file, of which libFLAC would play only the first link.
final class FLACChain: AudioDecoder {
    let format: AudioFormat

    private let input: InputFile
    private let links: [(bytes: Range<Int>, length: Duration)]
    private var index = 0
    private var decoder: FLACDecoder

    init(_ input: InputFile, links: [Range<Int>]) throws {
        self.input = input
        self.links = try links.map { ($0, try FLACDecoder(InputFile($0, of: input)).measureLength() ?? .zero) }
        decoder = try FLACDecoder(InputFile(links[0], of: input))
        format = decoder.format
    }

    var length: Duration? { links.map(\.length).reduce(.zero, +) }
    var kilobitsPerSecond: Int { decoder.kilobitsPerSecond }
    var replayGain: ReplayGain { decoder.replayGain }

    func read(into block: inout PCMBuffer) throws {
        try decoder.read(into: &block)
        while block.isEmpty, index + 1 < links.count {
            try enter(index + 1)
            try decoder.read(into: &block)
        }
    }

    func seek(to time: Duration) throws {
        var (link, rest) = (0, time)
        while link + 1 < links.count, rest >= links[link].length {
            rest -= links[link].length
            link += 1
        }
        try enter(link)
        try decoder.seek(to: rest)
    }

    private func enter(_ link: Int) throws {
        decoder = try FLACDecoder(InputFile(links[link].bytes, of: input))
        index = link
    }
}
