/// An `audio_output` block. The output's type checks the parameters.
public struct OutputSettings: Equatable, Sendable {
    public struct Parameter: Equatable, Sendable {
        public var value: String
        /// File and line, for messages.
        public var origin: String

        public init(value: String, origin: String) {
            self.value = value
            self.origin = origin
        }
    }

    public var type: String
    public var name: String
    public var isEnabled: Bool
    /// Every other line of the block, by its lower-case name.
    public var parameters: [String: Parameter]
    /// Those that its `filters` line names, in order.
    public var filters: [SoundFilter] = []
    /// File and line of the block, for messages.
    public var origin: String

    public init(
        type: String, name: String, isEnabled: Bool = true, parameters: [String: Parameter] = [:], origin: String = ""
    ) {
        self.type = type
        self.name = name
        self.isEnabled = isEnabled
        self.parameters = parameters
        self.origin = origin
    }
}

/// What a `filter` block does to an output's sound.
public struct SoundFilter: Equatable, Sendable {
    public enum Kind: Equatable, Sendable {
        /// In libavfilter's syntax.
        case graph(String)
        case hdcd
        case normalize
        /// For each channel of the result, the one that it is a copy of. Nil for silence.
        case route([Int?])
    }

    public let name: String
    public let kind: Kind

    public init(name: String, _ kind: Kind) {
        self.name = name
        self.kind = kind
    }
}

/// Which of a song's ReplayGain levels to apply. `auto` is `track` in random order, and otherwise `album`.
public enum ReplayGainMode: String, CaseIterable, Sendable {
    case off, track, album, auto
}

/// How loudness is evened out between songs.
public struct ReplayGainSettings: Equatable, Sendable {
    public var mode = ReplayGainMode.off
    /// Decibels added to songs that have ReplayGain tags, and to those that lack them.
    public var preamp = 0.0
    public var missingPreamp = 0.0
    /// Whether the gain is lowered so that the song's peak does not clip.
    public var limitsPeak = true

    public init() {}
}
