/// A mode that may switch itself off after one song. Raw values are those of the protocol, and are stored.
public enum OneShotMode: String, Sendable {
    case off = "0"
    case on = "1"
    case once = "oneshot"
}

/// Whether a room is playing. The raw values are stored, and are those of MPD.
public enum Transport: String, Sendable {
    case stop, play, pause
}

/// What a room adds to its queue when that runs out. Raw values are those of the protocol, and are stored.
public enum Autoplay: String, Sendable {
    case off
    /// Songs that go well after the last ones.
    case radio
    /// Whole albums, at random.
    case albums
}

/// The settings of a room that decide which song comes next, and how the two join.
public struct PlaybackOptions: Equatable, Sendable {
    public var repeats = false
    public var isRandom = false
    public var single = OneShotMode.off
    public var consume = OneShotMode.off
    public var autoplay = Autoplay.off
    public var crossfadeSeconds = 0
    public var mixRampDecibels = 0.0
    public var mixRampDelay: Duration?
    /// Nil until a client overrides the configuration.
    public var replayGainMode: ReplayGainMode?

    public init() {}
}

/// An output's line in a partition's list.
public struct OutputSlot: Equatable, Sendable {
    public struct Attribute: Equatable, Sendable {
        public let value: String
        /// What the configuration said at the time. Once that is changed, it counts again.
        public let configured: String

        public init(value: String, configured: String) {
            self.value = value
            self.configured = configured
        }
    }

    public var name: Text
    /// False once the output has moved to another partition. The slot stays, so that other outputs keep their ids.
    public var isPresent = true
    public var isEnabled: Bool
    /// Nil for an output without a mixer.
    public var volume: Int?
    /// What `outputset` has changed, by name.
    public var attributes: [String: Attribute] = [:]

    public init(name: Text, isEnabled: Bool, volume: Int?) {
        self.name = name
        self.isEnabled = isEnabled
        self.volume = volume
    }
}
