import Model
import Platform

/// The decoders, and which of them gets a file.
public enum DecoderRegistry {
    public struct Entry: Sendable {
        public let name: String
        public let suffixes: [Text]
        public let mimeTypes: [Text]
        let containers: [Container]
        let open: @Sendable (InputFile) throws -> any AudioDecoder
        /// As `open`, where DSD yields its own bits.
        var openKeepingDSD: (@Sendable (InputFile) throws -> any AudioDecoder)?
        /// Whether its formats are too many to be told by their content, so that the suffix decides.
        var goesBySuffix = false
    }

    public static let entries = [
        MPEGDecoder.entry, VorbisDecoder.entry, OpusDecoder.entry, FLACDecoder.entry, WavPackDecoder.entry,
        MusepackDecoder.entry, ModuleDecoder.entry, GameMusicDecoder.entry, FFmpegDecoder.entry,
    ]

    /// In lower case.
    public static let suffixes = Set(entries.flatMap(\.suffixes))

    /// Only the player `keepsDSD`, since only a sound card can use it.
    static func open(_ input: AudioInput, keepsDSD: Bool = false) throws -> any AudioDecoder {
        switch input {
        case .stream(let address): try NetworkSource.open(address, keepsDSD: keepsDSD)
        case .file(let media): try open(InputFile(media), suffix: media.suffix, keepsDSD: keepsDSD)
        }
    }

    /// For reading a whole song where the last bit of each sample does not matter. FFmpeg decodes Vorbis twice as fast as
    /// libvorbis does, but refuses some files that libvorbis plays.
    static func openQuickest(_ input: AudioInput) throws -> any AudioDecoder {
        guard case .file(let media) = input else { return try open(input) }
        let file = try InputFile(media)
        guard file.container == .oggVorbis, try file.oggLinkStarts().count <= 1 else { return try open(input) }
        return try (try? FFmpegDecoder.entry.open(file)) ?? open(input)
    }

    static func open(_ input: InputFile, suffix: Text, keepsDSD: Bool = false) throws -> any AudioDecoder {
        func open(link: InputFile) throws -> any AudioDecoder {
            let entry = entry(for: link.container, suffix: suffix)
            let opener = keepsDSD ? entry.openKeepingDSD : nil
            return try opener?(link) ?? entry.open(link)
        }
        let starts = try input.container == .mpeg ? input.mp3LinkStarts() : input.oggLinkStarts()
        guard starts.count > 1 else { return try open(link: input) }
        let links = zip(starts, starts.dropFirst() + [input.fileSize]).map { $0..<$1 }
        return try ChainedDecoder(links.map { range in { try open(link: input.part(range)) } })
    }

    /// The decoder of a file that is a program for making sound rather than a recording. Nil for any other.
    static func openSynthesizer(_ input: InputFile, suffix: Text) throws -> (any Synthesizer)? {
        let entry = entry(for: input.container, suffix: suffix)
        return entry.goesBySuffix ? try entry.open(input) as? any Synthesizer : nil
    }

    /// The content decides. Where it tells nothing the suffix may, and FFmpeg gets to try all else.
    private static func entry(for container: Container?, suffix: Text) -> Entry {
        if let container { return entries.first { $0.containers.contains(container) } ?? FFmpegDecoder.entry }
        // An MP3 may begin with junk.
        if MPEGDecoder.entry.suffixes.contains(suffix) { return MPEGDecoder.entry }
        return entries.first { $0.goesBySuffix && $0.suffixes.contains(suffix) } ?? FFmpegDecoder.entry
    }
}
