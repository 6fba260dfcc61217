import Codecs
import Model
import Platform

/// What the server asks of a helper. Files travel beside the message, as descriptors.
struct Request {
    enum Question: Int {
        case metadata, comments, picture, thumbnail, fingerprint, playlist, survey, silence, lyrics, chapters, analysis
    }

    enum Command {
        /// Has one reply for each input. `edge` is a thumbnail's, and `range` is the part to decode.
        case ask(Question, edge: Int = 0, range: TimeRange = .whole)
        /// Opens the input for playing. Without an input, it seeks in the song that is open.
        case startTrack(TimeRange, offset: Duration)
        case readChunk
        case openRendition(RenditionPlan)
        case readBytes(offset: Int)
        /// Lets go of the track or the rendition. It has no reply.
        case close
    }

    /// Each may have a companion.
    static let mostInputs = Channel.mostFiles / 2

    let command: Command
    var inputs: [AudioInput] = []

    var replyCount: Int {
        switch command {
        case .ask: inputs.count
        case .close: 0
        default: 1
        }
    }

    var files: [File] {
        inputs.flatMap { input -> [File] in
            guard case .file(let media) = input else { return [] }
            return [media.file, media.companion].compactMap(\.self)
        }
    }

    var message: [UInt8] {
        var writer = ByteWriter()
        command.write(to: &writer)
        for input in inputs {
            switch input {
            case .stream(let address):
                writer.write(0)
                writer.write(address.text)
            case .file(let media):
                writer.write(media.companion == nil ? 1 : 2)
                writer.write(media.suffix)
                media.synthesis.write(to: &writer)
            }
        }
        return writer.bytes
    }
}

extension Request {
    init(message: [UInt8], files: [File]) throws(MalformedRecord) {
        var reader = ByteReader(message)
        var files = files[...]
        self.init(command: try Command(from: &reader))
        while !reader.isAtEnd {
            let fileCount = try reader.integer()
            let text = try reader.text()
            if fileCount == 0 {
                inputs.append(.stream(SongURI(text)))
                continue
            }
            guard files.count >= fileCount else { throw MalformedRecord() }
            let file = files.removeFirst()
            let companion = fileCount > 1 ? files.removeFirst() : nil
            let synthesis = try SynthesizerSettings(from: &reader)
            inputs.append(.file(MediaFile(file, suffix: text, companion: companion, synthesis: synthesis)))
        }
    }
}

extension Request.Command {
    private enum Kind: Int { case ask, startTrack, readChunk, openRendition, readBytes, close }

    fileprivate init(from reader: inout ByteReader) throws(MalformedRecord) {
        switch try reader.member(of: Kind.self) {
        case .ask: self = .ask(try reader.member(), edge: try reader.integer(), range: try reader.range())
        case .startTrack: self = .startTrack(try reader.range(), offset: try reader.duration() ?? .zero)
        case .readChunk: self = .readChunk
        case .openRendition: self = .openRendition(try RenditionPlan(from: &reader))
        case .readBytes: self = .readBytes(offset: try reader.integer())
        case .close: self = .close
        }
    }

    fileprivate func write(to writer: inout ByteWriter) {
        switch self {
        case .ask(let question, let edge, let range):
            writer.write(Kind.ask.rawValue)
            writer.write(question.rawValue)
            writer.write(edge)
            writer.write(range)
        case .startTrack(let range, let offset):
            writer.write(Kind.startTrack.rawValue)
            writer.write(range)
            writer.write(offset)
        case .readChunk:
            writer.write(Kind.readChunk.rawValue)
        case .openRendition(let plan):
            writer.write(Kind.openRendition.rawValue)
            plan.write(to: &writer)
        case .readBytes(let offset):
            writer.write(Kind.readBytes.rawValue)
            writer.write(offset)
        case .close:
            writer.write(Kind.close.rawValue)
        }
    }
}

extension RenditionPlan {
    private enum Kind: Int { case original, wave, transcode }

    fileprivate init(from reader: inout ByteReader) throws(MalformedRecord) {
        switch try reader.member(of: Kind.self) {
        case .original: self = .original
        case .wave: self = .wave(try reader.range(), duration: try reader.duration() ?? .zero)
        case .transcode:
            self = .transcode(
                try reader.range(), duration: try reader.duration() ?? .zero,
                Encoding(try reader.member(), atMost: try reader.integer()))
        }
    }

    func write(to writer: inout ByteWriter) {
        switch self {
        case .original:
            writer.write(Kind.original.rawValue)
        case .wave(let range, let duration):
            writer.write(Kind.wave.rawValue)
            writer.write(range)
            writer.write(duration)
        case .transcode(let range, let duration, let encoding):
            writer.write(Kind.transcode.rawValue)
            writer.write(range)
            writer.write(duration)
            writer.write(encoding.codec.rawValue)
            writer.write(encoding.kilobitsPerSecond)
        }
    }
}

extension ByteWriter {
    fileprivate mutating func write(_ range: TimeRange) {
        write(range.start)
        write(range.end)
    }
}

extension ByteReader {
    /// The case of an enum, by its raw value.
    mutating func member<Value: RawRepresentable>(of _: Value.Type = Value.self) throws(MalformedRecord) -> Value
    where Value.RawValue: BinaryInteger {
        guard let value = Value.RawValue(exactly: try integer()).flatMap(Value.init) else { throw MalformedRecord() }
        return value
    }

    fileprivate mutating func range() throws(MalformedRecord) -> TimeRange {
        TimeRange(start: try duration() ?? .zero, end: try duration())
    }
}
