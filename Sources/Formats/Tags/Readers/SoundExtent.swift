import CZlib
import Codecs
import Model

/// Where a file's coded sound lies, apart from its tags and pictures. It gives the sound key and the bit rate.
///
/// It reads the start of the sound, which the readers of tags have mostly fetched already, and little else: on a network
/// share every further request slows the scan.
struct SoundExtent {
    private static let sampleSize = 2048

    private let file: BufferedFile
    private let container: Container?
    /// Where the container starts, after any ID3v2 tags. For Ogg, any page of the headers will do.
    private let start: Int
    private(set) var range = 0..<0

    init(of file: BufferedFile, container: Container?, start: Int) {
        self.file = file
        self.container = container
        self.start = start
        let found = chunk ?? untagged(from: start)
        range = found.clamped(to: 0..<file.size)
    }

    /// In kbit/s.
    func bitRate(length: Duration?) -> Int? {
        guard let seconds = length?.seconds, seconds > 0 else { return nil }
        return Int(min(Double(range.count) * 8 / seconds / 1000, Double(UInt16.max)).rounded())
    }

    /// Keys are stored, so the way in which they are computed must not change.
    func key(length: Duration?) -> Int {
        var hash = StableHash()
        if let checksum = flacChecksum {
            hash.add(Array(checksum))
        } else if isOgg || container == .matroska {
            // Taggers cut an Ogg stream into other pages, and may put Matroska's tags after the sound.
            hash.add(Int(length?.microseconds ?? 0))
            hash.add(Self.digest(of: isOgg ? oggSample[...] : sample(at: range.lowerBound)))
        } else {
            let first = sample(at: range.lowerBound)
            hash.add(range.count)
            hash.add(Self.digest(of: first))
            if Self.mayBeSilence(first) { hash.add(Self.digest(of: sample(at: range.lowerBound + range.count / 2))) }
        }
        return max(1, Int(hash.value >> 1))
    }

    private var isOgg: Bool { container?.isOgg == true }

    private func sample(at offset: Int) -> ArraySlice<UInt8> {
        file.bytes(min(Self.sampleSize, range.upperBound - offset), at: offset)
    }

    /// zlib takes several bytes at a time, and `StableHash` one. Two halves give a checksum of 64 bits.
    private static func digest(of sample: ArraySlice<UInt8>) -> Int {
        let halves = [sample.prefix(sample.count / 2), sample.dropFirst(sample.count / 2)]
        return halves.reduce(0) { digest, half in
            digest &<< 32 | Int(half.withUnsafeBufferPointer { crc32_z(0, $0.baseAddress, $0.count) })
        }
    }

    /// Coded music uses nearly all values of a byte.
    private static func mayBeSilence(_ sample: ArraySlice<UInt8>) -> Bool {
        var isUsed = [Bool](repeating: false, count: 256)
        for byte in sample { isUsed[Int(byte)] = true }
        return isUsed.count { $0 } < 200
    }

    /// The format, the length and the MD5 of the samples, unless the encoder has left that out.
    private var flacChecksum: ArraySlice<UInt8>? {
        guard container == .flac else { return nil }
        let info = file.bytes(24, at: start + 18)
        return info.dropFirst(8).contains { $0 != 0 } ? info : nil
    }

    /// The first bytes of the packets of sound, without the pages' headers. Silence takes so few that this gets past it.
    private var oggSample: [UInt8] {
        var bytes: [UInt8] = []
        var offset = range.lowerBound
        while bytes.count < 2 * Self.sampleSize, let page = OggPage(file, at: offset) {
            bytes += file.bytes(min(page.body.count, 2 * Self.sampleSize - bytes.count), at: page.body.lowerBound)
            offset = page.body.upperBound
        }
        return bytes
    }

    /// Nil for a format that has tags only around its sound, and for a file in which the sound is not to be found.
    private var chunk: Range<Int>? {
        switch container {
        case .flac: untagged(from: flacFrames)
        case .oggVorbis, .oggOpus, .oggFLAC, .oggSpeex: rest(from: oggSound)
        case .wav: iffChunk("data", from: 12, sizeBytes: 4, isBigEndian: file.bytes(4, at: start).has("RIFX"))
        case .aiff: iffChunk("SSND", from: 12, sizeBytes: 4, isBigEndian: true)
        case .dsdiff:
            ["DSD ", "DST "].lazy.compactMap { iffChunk($0, from: 16, sizeBytes: 8, isBigEndian: true) }.first
        case .dsf: span(file.bytes(8, at: start + 84).littleEndian(at: 0, size: 8), at: start + 80)
        case .mp4: MP4Box(file: file, content: start..<file.size)["mdat"]?.content
        case .asf: asfData
        case .matroska: rest(from: matroskaCluster)
        case .mpeg, .adts, .wavPack, .ape, .musepack, .trueAudio, nil: nil
        }
    }

    private func rest(from offset: Int?) -> Range<Int>? { offset.flatMap { span(file.size, at: $0) } }

    /// Sizes come from the file, and may be anything.
    private func span(_ size: Int, at offset: Int) -> Range<Int>? {
        size > 0 && offset < file.size ? offset..<offset + min(size, file.size - offset) : nil
    }

    private var flacFrames: Int {
        var offset = start + 4
        while offset < file.size {
            let header = file.bytes(4, at: offset)
            offset += 4 + header.bigEndian(at: 1, size: 3)
            // Zeros are no block, but a download that has not come this far.
            if header.byte(at: 0) & 0x80 != 0 || header.allSatisfy({ $0 == 0 }) { break }
        }
        return offset
    }

    /// The headers' pages have no granule.
    private var oggSound: Int? {
        var offset = start
        while let page = OggPage(file, at: offset) {
            if page.granule > 0 { return offset }
            offset = page.body.upperBound
        }
        return nil
    }

    private func iffChunk(_ name: StaticString, from first: Int, sizeBytes: Int, isBigEndian: Bool) -> Range<Int>? {
        var offset = start + first
        while case let header = file.bytes(4 + sizeBytes, at: offset), header.byte(at: 0) != 0 {
            let size =
                isBigEndian ? header.bigEndian(at: 4, size: sizeBytes) : header.littleEndian(at: 4, size: sizeBytes)
            offset += 4 + sizeBytes
            if header.has(name) { return span(size, at: offset) }
            guard (0...file.size).contains(size) else { break }
            offset += size + size % 2
        }
        return nil
    }

    /// The data object follows the header object, which holds the tags. Its own header takes 50 bytes.
    private var asfData: Range<Int>? {
        guard let header = span(file.bytes(8, at: start + 16).littleEndian(at: 0, size: 8), at: start) else {
            return nil
        }
        let size = file.bytes(8, at: header.upperBound + 16).littleEndian(at: 0, size: 8)
        return span(size, at: header.upperBound)?.dropFirst(50)
    }

    private var matroskaCluster: Int? {
        let segment = 0x1853_8067
        let cluster = 0x1F43_B675
        var offset = start
        while case let header = file.bytes(12, at: offset), let first = header.first, first >= 0x10 {
            let idSize = first.leadingZeroBitCount + 1
            let sizeSize = min(UInt8(header.byte(at: idSize)).leadingZeroBitCount + 1, 8)
            let id = header.bigEndian(at: 0, size: idSize)
            if id == cluster { return offset }
            offset += idSize + sizeSize
            if id != segment { offset += header.bigEndian(at: idSize, size: sizeSize) & (1 << (7 * sizeSize) - 1) }
        }
        return nil
    }

    /// Up to the ID3v1, APE, Lyrics3 and ID3v2 tags at the end, which come in any order.
    private func untagged(from offset: Int) -> Range<Int> {
        var end = file.size
        // FLAC's checksum spares the look at its end, where tags do not belong anyway.
        let looksAtEnd = flacChecksum == nil
        while looksAtEnd, let size = sizeOfTag(endingAt: end), size > 0, end - size >= offset { end -= size }
        return min(offset, end)..<end
    }

    private func sizeOfTag(endingAt end: Int) -> Int? {
        let footer = file.bytes(32, at: end - 32)
        if footer.has("APETAGEX") {
            return footer.littleEndian(at: 12, size: 4) + (footer.byte(at: 23) >= 0x80 ? 32 : 0)
        }
        if footer.has("3DI", at: 22) { return 20 + footer.suffix(4).reduce(0) { $0 << 7 | Int($1 & 0x7F) } }
        if footer.has("LYRICS200", at: 23) {
            return Int(String(decoding: footer.dropFirst(17).prefix(6), as: UTF8.self)).map { $0 + 15 }
        }
        return file.bytes(3, at: end - 128).has("TAG") ? 128 : nil
    }
}
