/// A song's place in the queue.
public struct QueueEntry: Equatable, Sendable {
    public typealias ID = UInt32

    /// What was set on this entry, and so outlasts an update of the library's song.
    public struct Overrides: OptionSet, Sendable {
        public let rawValue: UInt8
        public init(rawValue: UInt8) { self.rawValue = rawValue }

        public static let range = Overrides(rawValue: 1)
        public static let tags = Overrides(rawValue: 2)
    }

    public var song: Song
    /// Given by the queue.
    public var id: ID = 0
    public var priority: UInt8 = 0
    public var overrides: Overrides

    public init(_ song: Song, overrides: Overrides = []) {
        self.song = song
        self.overrides = overrides
    }

    /// This entry with what the library now knows about its song.
    public func refreshed(with known: Song) -> QueueEntry {
        var entry = self
        entry.song =
            overrides.isEmpty
            ? known
            : known.changing {
                if overrides.contains(.range) {
                    $0.range = song.range
                    $0.gain = song.gain
                }
                if overrides.contains(.tags) { $0.metadata.tags = song.fields.metadata.tags }
            }
        return entry
    }
}
