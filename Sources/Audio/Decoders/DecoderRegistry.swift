import Model
import Platform

public enum DecoderRegistry {
    public struct Entry: Sendable {
        public let name: String
        public let suffixes: [Text]
        public let mimeTypes: [Text]
        let containers: [Container]
        let open: @Sendable (InputFile) throws -> any AudioDecoder
    }

    public static let entries = [
        MPEGDecoder.entry, VorbisDecoder.entry, OpusDecoder.entry, FLACDecoder.entry, FFmpegDecoder.entry,
    ]

    /// In lower case.
    public static let suffixes = Set(entries.flatMap(\.suffixes))

    static func open(_ source: AudioSource, cancellation: Cancellation = Cancellation()) throws -> any AudioDecoder {
        switch source {
        case .stream(let address):
            return try FFmpegDecoder(.network(address, cancellation))
        case .file(let path):
            let input = try InputFile(path)
            return try entry(for: input.container, at: path).open(input)
        }
    }

    /// The content decides. The suffix only helps an MP3 that begins with junk; FFmpeg gets to try all else.
    private static func entry(for container: Container?, at path: FilePath) -> Entry {
        if let container { return entries.first { $0.containers.contains(container) } ?? FFmpegDecoder.entry }
        let name = path.text.lowercasedASCII
        return MPEGDecoder.entry.suffixes.contains { name.hasSuffix("." + $0) }
            ? MPEGDecoder.entry : FFmpegDecoder.entry
    }
}
