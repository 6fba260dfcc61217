import Codecs
import Helpers
import Model
import Platform

/// Where a song's sound comes from.
public enum AudioSource: Hashable, Sendable {
    case file(FileReference)
    /// An http or https address.
    case stream(SongURI)

    public init(_ song: Song) { self = song.uri.isStream ? .stream(song.uri) : .file(FileReference(audioOf: song)) }
}

/// How a player gets from its tracks to their sound.
public struct Decoding: Sendable {
    let decoders: DecoderPool
    private let openFile: @Sendable (FileReference) throws -> MediaFile

    /// `openFile` may block.
    public init(
        decoders: DecoderPool = DecoderPool(), openFile: @escaping @Sendable (FileReference) throws -> MediaFile
    ) {
        self.decoders = decoders
        self.openFile = openFile
    }

    func open(_ source: AudioSource) throws -> AudioInput {
        switch source {
        case .file(let reference): .file(try openFile(reference))
        case .stream(let address): .stream(address)
        }
    }
}

/// A song, or a part of one, as the player is given it.
public struct Track: Equatable, Sendable {
    /// Names one playing of the song in events.
    public let token: UInt64
    public let source: AudioSource
    public let range: TimeRange
    /// Outranks the tags of the source.
    public let gain: GainLevels
    /// Nil for what is not in the library.
    public let song: SongID?
    /// For error messages.
    public let name: String
    public let label: SongLabel

    public init(
        token: UInt64, source: AudioSource, range: TimeRange, gain: GainLevels = GainLevels(), song: SongID? = nil,
        name: String, label: SongLabel = SongLabel()
    ) {
        self.song = song
        self.token = token
        self.source = source
        self.range = range
        self.gain = gain
        self.name = name
        self.label = label
    }
}

/// How the player levels songs, and fades one into the next.
public struct Mixing: Equatable, Sendable {
    public var crossfade: Duration
    public var mixRampDecibels: Double
    public var mixRampDelay: Duration?
    /// The player knows no play order, so it takes `auto` for `track`.
    public var replayGain: ReplayGainSettings
    /// Stands in for the tags that a song lacks.
    public var measured: [SongID: ReplayGain]

    public init(
        crossfade: Duration = .zero, mixRampDecibels: Double = 0, mixRampDelay: Duration? = nil,
        replayGain: ReplayGainSettings = ReplayGainSettings(), measured: [SongID: ReplayGain] = [:]
    ) {
        self.measured = measured
        self.crossfade = crossfade
        self.mixRampDecibels = mixRampDecibels
        self.mixRampDelay = mixRampDelay
        self.replayGain = replayGain
    }

    /// What the track's tags say, and else what has been measured.
    func loudness(of track: Track, tagged: ReplayGain) -> ReplayGain {
        track.song.flatMap { measured[$0] }.map(tagged.completed) ?? tagged
    }
}

/// How far the player has got in the track that is being heard.
public struct Progress: Sendable {
    public let token: UInt64
    /// What is being heard, from the start of the track's range.
    public let elapsed: Duration
    /// The length of the range.
    public let duration: Duration?
    /// The decoder's format. Nil until the song is open.
    public let format: AudioFormat?
    public let kilobitsPerSecond: Int
    /// True until known otherwise.
    public let isSeekable: Bool
}

/// What the player reports by itself. The numbers are the tokens of the tracks concerned.
public enum PlayerEvent: Equatable, Sendable {
    /// The upcoming track has become audible, or waits paused at its start.
    case advanced(from: UInt64, to: UInt64, paused: Bool)
    /// The track has been heard to its end with nothing upcoming, and the player has stopped.
    case finished(UInt64)
    /// The track could not be opened or, after all that could be decoded was heard, broke off. The player has stopped.
    case failed(UInt64, message: String)
    /// No output works. The player has paused where it was, and tries again when it is told to play.
    case outputFailed(UInt64, message: String)
    /// After `outputFailed`, a device that was unplugged is back. The player waits to be told to play.
    case outputRecovered(UInt64)
    /// Why an output is silent while the music goes on. Nil once none is.
    case outputTrouble(String?)
    /// A stream's tags, when they are first known and when they change.
    case tags(UInt64, [TagValue])
    /// Another program has changed the volume.
    case volumeChanged
}
