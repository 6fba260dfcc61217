import Codecs
import Model

/// The header packets of an Ogg file's first stream.
struct OggHeaders {
    private static let opusRate = 48000
    /// How many bytes come before the comments in their packet.
    private static let commentPrefixes: [Container: Int] = [.oggVorbis: 7, .oggOpus: 8, .oggFLAC: 4]

    let comments: [Field]
    /// The offset of a page of the headers that lies beyond most of their pictures.
    let pastPictures: Int
    private let file: BufferedFile
    private let container: Container?
    private let identification: ArraySlice<UInt8>
    private let serial: Int
    /// Where the page after the comments starts.
    private let rest: Int

    init?(_ file: BufferedFile, start: Int, container: Container?) {
        guard let first = OggPage(file, at: start) else { return nil }
        self.file = file
        self.container = container
        identification = file.bytes(first.body.count, at: first.body.lowerBound)
        serial = first.serial
        var packet = OggPacketReader(file, after: first)
        packet.skip(container.flatMap { Self.commentPrefixes[$0] } ?? 0)
        comments = VorbisComments.fields(from: &packet)
        packet.finish()
        pastPictures = packet.lastLanding ?? start
        rest = packet.page.body.upperBound
    }

    /// Nil for chained, multiplexed and cut-off files, and for the rarer codecs.
    ///
    /// A chain may reuse its serial number. `isChain` is asked if the file's size does not fit its count of pages.
    func properties(isChain: () -> Bool) -> StreamProperties? {
        guard let first = firstAudioPage, let last = OggPage(lastOf: file), last.serial == serial, last.granule > 0
        else { return nil }
        let expectedSize = (last.sequenceNumber - first.sequenceNumber) * first.body.count + last.body.count
        if abs(file.size - first.body.lowerBound - expectedSize) > expectedSize / 8, isChain() { return nil }
        // A recording of a running stream does not count from zero: its first page ends later than its packets allow.
        switch container {
        case .oggOpus:
            let start = max(0, first.granule - opusFrames(in: first))
            let frames = last.granule - start - identification.littleEndian(at: 10, size: 2)
            return StreamProperties(
                rate: Self.opusRate, sample: .float, channels: identification.byte(at: 9), ticks: frames)
        case .oggVorbis:
            let longestPacket = 1 << (identification.byte(at: 28) >> 4) / 2
            guard first.granule <= first.packetSizes.count * longestPacket else { return nil }
            return StreamProperties(
                rate: identification.littleEndian(at: 12, size: 4), sample: .float,
                channels: identification.byte(at: 11), ticks: last.granule)
        default: return nil
        }
    }

    private var firstAudioPage: OggPage? {
        var offset = rest
        while let page = OggPage(file, at: offset), page.serial == serial {
            if page.granule > 0 { return page }
            offset = page.body.upperBound
        }
        return nil
    }

    /// Adds up what the packets' first bytes say (RFC 6716, section 3.1).
    private func opusFrames(in page: OggPage) -> Int {
        var offset = page.body.lowerBound
        return page.packetSizes.reduce(0) { total, size in
            let start = file.bytes(min(size, 2), at: offset)
            offset += size
            let configuration = start.byte(at: 0) >> 3
            let frameSize =
                switch configuration {
                case 0..<12: max(480, 960 * (configuration & 3))
                case 12..<16: 480 << (configuration & 1)
                default: 120 << (configuration & 3)
                }
            return total + frameSize * [1, 2, 2, start.byte(at: 1) & 0x3F][start.byte(at: 0) & 3]
        }
    }
}

/// A page of an Ogg file, without its body.
struct OggPage {
    private static let headerSize = 27
    private static let largestSize = headerSize + 255 + 255 * 255

    /// The number of frames up to the last packet that ends on this page.
    let granule: Int
    let serial: Int
    let sequenceNumber: Int
    let continuesPacket: Bool
    let start: Int
    let body: Range<Int>
    /// Of the packets that end on this page, the parts that lie on it.
    private(set) var packetSizes: [Int] = []

    init?(_ file: BufferedFile, at offset: Int) {
        let header = file.bytes(Self.headerSize, at: offset)
        guard header.count == Self.headerSize, header.has("OggS\0") else { return nil }
        start = offset
        continuesPacket = header.byte(at: 5) & 1 != 0
        granule = header.littleEndian(at: 6, size: 8)
        serial = header.littleEndian(at: 14, size: 4)
        sequenceNumber = header.littleEndian(at: 18, size: 4)
        let segmentCount = header.byte(at: 26)
        var size = 0
        var packetStart = 0
        for segment in file.bytes(segmentCount, at: offset + Self.headerSize) {
            size += Int(segment)
            guard segment < 255 else { continue }
            packetSizes.append(size - packetStart)
            packetStart = size
        }
        let bodyStart = offset + Self.headerSize + segmentCount
        body = bodyStart..<bodyStart + size
    }

    /// The page that ends exactly where the file does.
    init?(lastOf file: BufferedFile) {
        for reach in [Self.largestSize / 4, Self.largestSize] {
            let start = max(0, file.size - reach)
            var tail = file.bytes(reach, at: start)
            while let index = tail.lastIndex(of: UInt8(ascii: "O")) {
                tail = tail[..<index]
                if let page = OggPage(file, at: start + tail.count), page.body.upperBound == file.size {
                    self = page
                    return
                }
            }
        }
        return nil
    }
}
