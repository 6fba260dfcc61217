import Model
import SongLists

/// Why an edit of the queue, or a command to play, was refused.
public enum PlaybackError: Error, Equatable {
    case badPosition, unknownEntry, queueIsFull, notPlaying, notSeekable, badStart, entryIsPlaying, entryIsLocal
    case unknownOutput, noMixer
}

/// All that clients can see of a partition. It has no clock, lock or I/O: commands edit a copy, and the partition
/// stores that copy, publishes it and brings the player in line with it.
public struct PartitionState: Sendable {
    /// One playing of the current song. Each start and each seek has a new token.
    public struct Start: Equatable, Sendable {
        var token: UInt64 = 0
        public internal(set) var offset = Duration.zero
        /// False if a place in the song was asked for.
        var mayResume = false
    }

    /// How a song can end without a command.
    enum Ending { case finished, failed }

    public internal(set) var queue = PlayQueue()
    public internal(set) var options = PlaybackOptions()
    public internal(set) var transport = Transport.stop
    /// The position of the current song, which a stop keeps.
    public internal(set) var current: Int?
    /// The position of the song that follows when the current one ends.
    public private(set) var next: Int?
    public internal(set) var start = Start()
    public internal(set) var error: String?
    public internal(set) var lastPlaylist: Text = ""
    public internal(set) var outputs: [OutputSlot] = []
    public let maximumLength: Int

    var order: RandomOrder?
    var random: SeededGenerator
    /// Songs that have failed since one last played through.
    var failures = 0
    /// Songs with next to no sound that have ended since a longer one did.
    var emptySongs = 0
    /// What to announce once this state is published.
    var changes: Changes = []
    /// Whether this state must not take effect unless it is stored. Playback and volume go on with a full disk.
    var mustBeStored = false
    /// Whether this state is the first with the queue that was taken from MPD.
    var endsTakeover = false
    /// How the song of the published state has ended, if by itself.
    var ending: Ending?
    /// Whether playback has stopped only because autoplay had yet to add the next song.
    public internal(set) var awaitsAutoplay = false

    public init(maximumLength: Int, seed: UInt64) {
        self.maximumLength = maximumLength
        random = SeededGenerator(seed: seed)
    }

    public var currentEntry: QueueEntry? { current.map { queue[$0] } }

    /// How many songs are still to come before the queue has been played through.
    public var songsAhead: Int {
        guard let current else { return queue.count }
        return queue.count - 1 - (order?.index(of: queue.id(at: current)) ?? current)
    }

    /// Whether song after song fails, as when their disk is away.
    public var keepsFailing: Bool { failures >= 5 }

    /// Runs one command. What it did before it threw stays done.
    public mutating func perform<Result>(_ command: (inout PartitionState) throws -> Result) rethrows -> Result {
        defer {
            if options.autoplay == .off { awaitsAutoplay = false }
            if queue.closeVersion() { changes.insert(.queue) }
            next = current.flatMap { successor(of: $0, honoringSingle: true) }
        }
        return try command(&self)
    }

    public func position(of id: QueueEntry.ID) throws(PlaybackError) -> Int {
        guard let position = queue.position(of: id) else { throw .unknownEntry }
        return position
    }

    /// A range may begin at the end of the queue, and reach past it.
    public func clipped(_ range: Range<Int>) throws(PlaybackError) -> Range<Int> {
        guard range.lowerBound <= queue.count else { throw .badPosition }
        return range.clamped(to: queue.entries.indices)
    }

    func successor(of position: Int, honoringSingle: Bool) -> Int? {
        if honoringSingle, repeatsOneSong { return position }
        let wraps = options.repeats && (queue.count > 1 || options.consume == .off)
        guard let order, let index = order.index(of: queue.id(at: position)) else {
            return position + 1 < queue.count ? position + 1 : wraps ? 0 : nil
        }
        let id = index + 1 < queue.count ? order.id(at: index + 1) : wraps ? order.firstOfNextRound : nil
        return id.flatMap(queue.position)
    }

    var repeatsOneSong: Bool { options.single != .off && options.repeats && options.consume == .off }

    /// Whether the next song waits at its start.
    var pausesAfterSong: Bool { options.single != .off && !options.repeats }
}
