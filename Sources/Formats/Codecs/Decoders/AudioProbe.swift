import Model
import Platform

/// What the decoders know about a file, for those cases where its tags do not tell.
public struct AudioProbe: Sendable {
    public let format: AudioFormat
    public let length: Duration?

    /// Reads the whole file if no header gives its length. Throws if it cannot be played.
    public init(_ file: MediaFile) throws {
        let decoder = try DecoderRegistry.open(InputFile(file), suffix: file.suffix)
        format = decoder.format
        length = try decoder.measureLength()
    }

    public static func isOggChain(_ file: MediaFile) throws -> Bool { try InputFile(file).oggLinkStarts().count > 1 }

    /// FFmpeg's names and values: those of the file, then those of its audio track.
    public static func metadata(of file: MediaFile) throws -> [(name: Text, value: Text)] {
        try synthesizer(of: file)?.metadata ?? Demuxer(.file(InputFile(file))).metadata
    }

    /// In order of time.
    public static func chapters(of file: MediaFile) throws -> [Chapter] {
        try synthesizer(of: file)?.chapters ?? Demuxer(.file(InputFile(file))).chapters
    }

    /// The attached picture that FFmpeg finds, the front cover first.
    public static func picture(of file: MediaFile) throws -> Picture? {
        try synthesizer(of: file) == nil ? Demuxer(.file(InputFile(file))).picture : nil
    }

    private static func synthesizer(of file: MediaFile) throws -> (any Synthesizer)? {
        try DecoderRegistry.openSynthesizer(InputFile(file), suffix: file.suffix)
    }
}
