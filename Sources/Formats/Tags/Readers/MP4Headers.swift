import Model

/// The audio track of an MP4 file. TagLib goes by its sample entry, which often misstates the rate and channels of AAC,
/// and counts the encoder's padding into the length.
enum MP4Headers {
    private static let aacRates = [96000, 88200, 64000, 48000, 44100, 32000]
    private static let aacLowComplexity = 2

    /// Nil for all but plain AAC and ALAC in a whole, unfragmented file. `gapless` is the value of iTunSMPB.
    static func properties(of file: BufferedFile, gapless: Text?) -> StreamProperties? {
        let root = MP4Box(file: file, content: 0..<file.size)
        guard let movie = root["moov"], root["mdat"] != nil, movie["mvex"] == nil, let track = movie["trak"],
            let media = track["mdia"], let clock = media["mdhd"].map(clock), clock.rate > 0,
            let entries = media["minf"]?["stbl"]?["stsd"]?.skipping(8),
            let format = entries["mp4a"].flatMap(aacFormat) ?? entries["alac"].flatMap(alacFormat)
        else { return nil }

        var length = clock
        if let frames = gapless.flatMap(frames), fits(frames, clock) {
            length.ticks = frames
        } else if let edits = track["edts"]?["elst"]?.bytes(20), let movieClock = movie["mvhd"].map(Self.clock) {
            let isOneShortEdit = edits.bigEndian(at: 0, size: 8) == 1
            guard isOneShortEdit else { return nil }
            // The edit skips the encoder's delay, and may end before its padding.
            length.ticks = max(0, clock.ticks) - edits.bigEndian(at: 12, size: 4)
            let edit = (ticks: edits.bigEndian(at: 8, size: 4), rate: movieClock.rate)
            if Double(edit.ticks) / Double(edit.rate) < Double(length.ticks) / Double(length.rate) { length = edit }
        }
        return StreamProperties(
            rate: format.rate, sample: format.sample, channels: format.channels, ticks: length.ticks,
            ticksPerSecond: length.rate)
    }

    /// Where the covers lie, after the header of the first.
    static func pictureBytes(in file: BufferedFile) -> Range<Int>? {
        let tags = MP4Box(file: file, content: 0..<file.size)["moov"]?["udta"]?["meta"]?.skipping(4)["ilst"]
        return tags?["covr"]?.skipping(16).content
    }

    /// Reads a movie or media header.
    private static func clock(_ header: MP4Box) -> (ticks: Int, rate: Int) {
        let bytes = header.bytes(32)
        let width = bytes.byte(at: 0) == 1 ? 8 : 4
        return (bytes.bigEndian(at: 8 + 2 * width, size: width), bytes.bigEndian(at: 4 + 2 * width, size: 4))
    }

    /// Converters copy iTunSMPB to files that it does not describe.
    private static func fits(_ ticks: Int, _ clock: (ticks: Int, rate: Int)) -> Bool {
        ticks > 0 && ticks <= clock.ticks && clock.ticks - ticks < clock.rate / 2
    }

    private static func frames(gapless: Text) -> Int? {
        gapless.string.split(separator: " ").dropFirst(3).first.flatMap { Int($0, radix: 16) }
    }

    private static func alacFormat(_ entry: MP4Box) -> AudioFormat? {
        guard let setup = entry.skipping(28)["alac"]?.bytes(28), let sample = SampleFormat(plainBits: setup.byte(at: 9))
        else { return nil }
        return AudioFormat(rate: setup.bigEndian(at: 24, size: 4), sample: sample, channels: setup.byte(at: 13))
    }

    /// Low rates are left to the decoder: such a stream may turn out to be HE-AAC, of twice the rate.
    private static func aacFormat(_ entry: MP4Box) -> AudioFormat? {
        guard var rest = entry.skipping(28)["esds"]?.bytes(64).dropFirst(4) else { return nil }
        // The stream's descriptor holds the decoder's, which holds the AudioSpecificConfig.
        for (type, fixedSize) in [(3, 3), (4, 13), (5, 0)] {
            guard rest.byte(at: 0) == type else { return nil }
            rest = rest.dropFirst().drop { $0 >= 0x80 }.dropFirst(1 + fixedSize)
        }
        let setup = rest.bigEndian(at: 0, size: 2)
        let rateIndex = (setup >> 7) & 15
        let channels = (setup >> 3) & 15
        guard setup >> 11 == aacLowComplexity, rateIndex < aacRates.count, (1...6).contains(channels) else {
            return nil
        }
        return AudioFormat(rate: aacRates[rateIndex], sample: .float, channels: channels)
    }
}

/// The content of a box of an MP4 file, which may be more boxes.
struct MP4Box {
    let file: BufferedFile
    let content: Range<Int>

    func bytes(_ count: Int) -> ArraySlice<UInt8> { file.bytes(min(count, content.count), at: content.lowerBound) }
    func skipping(_ count: Int) -> MP4Box { MP4Box(file: file, content: content.dropFirst(count)) }

    /// The first box of that type inside this one, if it is whole.
    subscript(type: StaticString) -> MP4Box? {
        var rest = self
        while rest.content.count >= 8 {
            let header = rest.bytes(16)
            let (size, headerSize) =
                switch header.bigEndian(at: 0, size: 4) {
                case 0: (rest.content.count, 8)
                case 1: (header.bigEndian(at: 8, size: 8), 16)
                case let size: (size, 8)
                }
            guard size >= headerSize, size <= rest.content.count else { return nil }
            if header.has(type, at: 4) {
                return MP4Box(file: file, content: rest.content.prefix(size).dropFirst(headerSize))
            }
            rest = rest.skipping(size)
        }
        return nil
    }
}
