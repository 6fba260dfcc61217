import Model
import Platform

/// A song as the bytes of a file that a listener's own player can take. Only helper processes may use one.
public protocol Rendition: AnyObject {
    /// Nil if it is not known before the end.
    var size: Int? { get }
    /// Some of the bytes from `offset` on, and none at the end. Without a size they have to be read in order.
    func read(at offset: Int) throws -> [UInt8]
}

/// Which rendition of a song is wanted.
public enum RenditionPlan: Sendable {
    /// The file as it is.
    case original
    /// `duration` is the length of `range` as the library knows it. It fixes the size.
    case wave(TimeRange, duration: Duration)
    case transcode(TimeRange, duration: Duration, Encoding)

    public func open(_ input: AudioInput) throws -> any Rendition {
        switch (input, self) {
        case (.file(let media), _): try open(media)
        case (.stream, .transcode(_, _, let encoding)): try EncodedRendition(input, range: .whole, encoding: encoding)
        case (.stream, _): throw AudioError("A stream can only be transcoded")
        }
    }

    public func open(_ media: MediaFile) throws -> any Rendition {
        switch self {
        case .original: try OriginalRendition(media)
        case .wave(let range, let duration): try WaveRendition(media, range: range, duration: duration)
        case .transcode(let range, let duration, let encoding) where encoding.codec == .mp3:
            try MP3Rendition(media, range: range, duration: duration, kilobitsPerSecond: encoding.kilobitsPerSecond)
        case .transcode(let range, _, let encoding):
            try EncodedRendition(.file(media), range: range, encoding: encoding)
        }
    }
}

private final class OriginalRendition: Rendition {
    private static let blockSize = 128 << 10

    let size: Int?
    private let file: File

    /// Refuses a file that is no sound, since a link to a private one may have taken a song's place.
    init(_ media: MediaFile) throws {
        file = media.file
        size = try file.status().size
        if try Container.identify(reading: file.read).container == nil { _ = try DecoderRegistry.open(.file(media)) }
    }

    func read(at offset: Int) throws -> [UInt8] { try file.read(Self.blockSize, at: offset) }
}
