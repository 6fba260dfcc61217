/// One value of one tag, fit to be sent as a line of a reply.
public struct TagValue: Hashable, Sendable {
    /// Keeps the line under the 4,096 bytes that libmpdclient can read.
    public static let maximumSize = 3960

    public let tag: Tag
    public let value: Text

    public init(_ tag: Tag, _ value: Text) {
        self.tag = tag
        self.value = value.asLine(limit: Self.maximumSize)
    }
}

extension Text {
    /// The most that fits into a line of a reply, whatever its key.
    public static let longestValue = TagValue.maximumSize

    /// With spaces for control characters, and cut at a character boundary if it has more than `limit` bytes.
    public func asLine(limit: Int) -> Text {
        var bytes = bytes
        if bytes.count > limit { bytes.removeSubrange((bytes[...limit].lastIndex { $0 & 0xC0 != 0x80 } ?? 0)...) }
        if bytes.contains(where: \.isControl) { bytes = bytes.map { $0.isControl ? 0x20 : $0 } }
        return Text(bytes: bytes)
    }
}

extension UInt8 {
    @inlinable public var isControl: Bool { self < 0x20 || self == 0x7F }
}

/// What a file or a stream says about itself.
public struct Metadata: Equatable, Sendable {
    public var tags: [TagValue]
    public var length: Duration?
    public var format: AudioFormat?
    /// The mean of the sound alone, in kbit/s.
    public var bitRate: Int?
    /// A positive hash of the sound, which no change to tags or pictures alters. Different songs may share one.
    public var soundKey: Int?
    /// The compilation flag, for which the protocol has no tag.
    public var isCompilation = false
    public var sideTrack: SideTrack?
    /// What its ReplayGain tags say, rounded. The player has the exact values from its decoder.
    public var gain = GainLevels()
    /// Two for each star; zero is no rating.
    public var rating = 0
    public var beatsPerMinute: Int?

    public init(tags: [TagValue] = [], length: Duration? = nil, format: AudioFormat? = nil) {
        self.tags = tags
        self.length = length
        self.format = format
    }
}

/// The bytes of an image that a song holds, or that lies beside it.
public struct Picture: Equatable, Sendable {
    public var mimeType: Text?
    public var data: [UInt8]
    /// False if its tag marks it as something else, such as the back or the artist.
    public var mayBeFrontCover = true
    /// The image file that it is the content of. Nil for one inside a song.
    public var file: SongURI?

    public init(mimeType: Text?, data: [UInt8]) {
        self.mimeType = mimeType
        self.data = data
    }
}
