import Codecs
import Model
import PlaylistFormats

// The replies about sound and streams.

extension TrackProperties: Reply {
    static var sizeLimit: Int { 1 << 20 }

    init(from reader: inout ByteReader) throws(MalformedRecord) {
        self.init(
            format: try reader.playableFormat(), duration: try reader.duration(), isSeekable: try reader.integer() != 0,
            loudness: try ReplayGain(from: &reader))
    }

    func write(to writer: inout ByteWriter) {
        writer.write(format)
        writer.write(duration)
        writer.write(isSeekable ? 1 : 0)
        loudness.write(to: &writer)
    }
}

extension DecodedChunk: Reply {
    static var sizeLimit: Int { 10 << 20 }
    private static let mostLogLines = 4

    init(from reader: inout ByteReader) throws(MalformedRecord) {
        self.init()
        let format = try reader.playableFormat()
        guard let pcm = PCMBuffer(format, bytes: Array(try reader.data())), pcm.frames <= Self.mostFrames(of: format)
        else {
            throw MalformedRecord()
        }
        self.pcm = pcm
        replayGain = try ReplayGain(from: &reader)
        kilobitsPerSecond = min(max(0, try reader.integer()), 1_000_000)
        speakers = try reader.list(limit: AudioFormat.channelCounts.upperBound) { reader throws(MalformedRecord) in
            try reader.member()
        }
        newTags = try reader.tags()
        let lines = try reader.list(limit: Self.mostLogLines) { reader throws(MalformedRecord) in try reader.text() }
        logLines = (lines ?? []).map { $0.asLine(limit: Text.longestValue) }
    }

    func write(to writer: inout ByteWriter) {
        writer.write(pcm.format)
        writer.write(pcm.bytes)
        replayGain.write(to: &writer)
        writer.write(kilobitsPerSecond)
        writer.write(speakers, limit: AudioFormat.channelCounts.upperBound) { $0.write($1.rawValue) }
        writer.write(tags: newTags)
        writer.write(logLines, limit: Self.mostLogLines) { $0.write($1) }
    }
}

/// The reply to the opening of a rendition.
struct RenditionHeader: Reply {
    static var sizeLimit: Int { smallestReplyLimit }
    private static let largestSize = 1 << 48

    let size: Int?
    /// Changes when the song's file does.
    let stamp: Int

    init(size: Int?, stamp: Int) {
        self.size = size
        self.stamp = stamp
    }

    init(from reader: inout ByteReader) throws(MalformedRecord) {
        let size = try reader.integer()
        guard size <= Self.largestSize else { throw MalformedRecord() }
        self.init(size: size < 0 ? nil : size, stamp: try reader.integer())
    }

    func write(to writer: inout ByteWriter) {
        writer.write(size ?? -1)
        writer.write(stamp)
    }
}

struct RenditionBytes: Reply {
    static var sizeLimit: Int { 1 << 20 }

    let bytes: [UInt8]

    init(_ bytes: [UInt8]) { self.bytes = bytes }
    init(from reader: inout ByteReader) throws(MalformedRecord) { bytes = Array(try reader.data()) }

    func write(to writer: inout ByteWriter) { writer.write(bytes[...]) }
}

struct Chromaprint: Answer {
    static var question: Request.Question { .fingerprint }
    static var sizeLimit: Int { 1 << 20 }

    let text: Text

    init(_ text: String) { self.text = Text(text) }

    init(from reader: inout ByteReader) throws(MalformedRecord) {
        text = try reader.text()
        guard text.bytes.allSatisfy({ $0.isLetter || $0.isDigit || $0 == "-" || $0 == "_" }) else {
            throw MalformedRecord()
        }
    }

    func write(to writer: inout ByteWriter) { writer.write(text) }
}

/// The streams that a playlist on a web server names. Nil if the address is no playlist.
struct StreamList: Answer {
    static var question: Request.Question { .playlist }
    static var sizeLimit: Int { 32 << 20 }
    private static let mostEntries = 1 << 20

    let entries: [PlaylistEntry]?

    init(_ entries: [PlaylistEntry]?) { self.entries = entries }

    init(from reader: inout ByteReader) throws(MalformedRecord) {
        entries = try reader.list(limit: Self.mostEntries) { reader throws(MalformedRecord) in
            let location = try reader.text()
            // A path here would put a file of the helper's choosing into the queue.
            guard SongURI(location).isStream, !location.bytes.contains(where: \.isControl) else {
                throw MalformedRecord()
            }
            return PlaylistEntry(location: location, tags: try reader.tags() ?? [], length: try reader.duration())
        }
    }

    func write(to writer: inout ByteWriter) {
        writer.write(entries, limit: Self.mostEntries) { writer, entry in
            writer.write(entry.location)
            writer.write(tags: entry.tags)
            writer.write(entry.length)
        }
    }
}

private let mostStreamTags = 1000

extension ByteWriter {
    fileprivate mutating func write(_ format: AudioFormat) {
        write(format.rate)
        write(Int(format.sample.rawValue))
        write(format.channels)
    }

    fileprivate mutating func write<Item>(_ list: [Item]?, limit: Int, item writeItem: (inout ByteWriter, Item) -> Void)
    {
        guard let items = list?.prefix(limit) else { return write(-1) }
        write(items.count)
        for item in items { writeItem(&self, item) }
    }

    fileprivate mutating func write(tags: [TagValue]?) {
        write(tags, limit: mostStreamTags) { writer, tag in
            writer.write(Int(tag.tag.rawValue))
            writer.write(tag.value)
        }
    }
}

extension ByteReader {
    fileprivate mutating func playableFormat() throws(MalformedRecord) -> AudioFormat {
        let format = AudioFormat(rate: try integer(), sample: try member(), channels: try integer())
        guard AudioFormat.playableRates.contains(format.rate), AudioFormat.channelCounts.contains(format.channels)
        else { throw MalformedRecord() }
        return format
    }

    fileprivate mutating func list<Item>(limit: Int, item readItem: (inout ByteReader) throws(MalformedRecord) -> Item)
        throws(MalformedRecord) -> [Item]?
    {
        let count = try integer()
        if count < 0 { return nil }
        guard count <= limit else { throw MalformedRecord() }
        var items: [Item] = []
        for _ in 0..<count { items.append(try readItem(&self)) }
        return items
    }

    fileprivate mutating func tags() throws(MalformedRecord) -> [TagValue]? {
        try list(limit: mostStreamTags) { reader throws(MalformedRecord) in
            TagValue(try reader.member(), try reader.text())
        }
    }
}
