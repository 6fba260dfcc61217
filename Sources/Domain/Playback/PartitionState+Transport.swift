import Audio
import Model
import SongLists

// Which song plays, by command and as songs end.
extension PartitionState {
    private static let shortestSong = Duration.milliseconds(50)

    /// Resumes, or starts the current song, or else the first.
    public mutating func play() {
        if queue.count == 0 { return }
        clearError()
        guard transport == .stop else { return setPaused(false) }
        begin(current ?? order.flatMap { queue.position(of: $0.id(at: 0)) } ?? 0)
    }

    public mutating func play(at position: Int) throws(PlaybackError) {
        try select(position)
        begin(position)
    }

    /// Starts playing if stopped, and stays paused if paused.
    public mutating func seek(at position: Int, to offset: Duration) throws(PlaybackError) {
        try select(position)
        current = position
        restart(from: offset, as: transport == .pause ? .pause : .play)
    }

    public mutating func setPaused(_ isPaused: Bool) {
        let wanted: Transport = isPaused ? .pause : .play
        guard transport != .stop, transport != wanted else { return }
        transport = wanted
        changes.insert(.player)
    }

    public mutating func stop() {
        awaitsAutoplay = false
        if transport == .stop { return }
        halt()
        let first = currentEntry?.id
        order?.reshuffle(first: first)
    }

    public mutating func skipForward() throws(PlaybackError) {
        let position = try playingPosition()
        clearError()
        leaveSong(for: successor(of: position, honoringSingle: false))
        awaitAutoplayIfStopped()
    }

    public mutating func skipBack() throws(PlaybackError) {
        let position = try playingPosition()
        clearError()
        let index = order?.index(of: queue.id(at: position)) ?? position
        let previous = index > 0 ? index - 1 : options.repeats ? queue.count - 1 : index
        begin(order.flatMap { queue.position(of: $0.id(at: previous)) } ?? previous)
    }

    public mutating func clearError() {
        if error != nil { changes.insert(.player) }
        error = nil
        failures = 0
        emptySongs = 0
    }

    public func playingPosition() throws(PlaybackError) -> Int {
        guard let current, transport != .stop else { throw .notPlaying }
        return current
    }

    /// Appends autoplay's songs, as far as they fit, and plays them if they were waited for. That leaves the count of
    /// failures as it is, so that songs which all fail are not added without end.
    public mutating func feed(_ songs: [Song]) throws(PlaybackError) {
        let first = queue.count
        let wasWaiting = awaitsAutoplay
        awaitsAutoplay = false
        let fitting = QueueEntries(songs.prefix(max(0, maximumLength - first)).map { QueueEntry($0) })
        guard let id = try insert(fitting), wasWaiting else { return }
        order?.bringForward(id, current: nil, hasCurrentPlayed: false)
        begin(first)
    }

    /// Goes on where an earlier run left off.
    mutating func resume(at position: Int?, elapsed: Duration, as transport: Transport) {
        current = position.flatMap { queue.entries.indices.contains($0) ? $0 : nil }
        resetOrder()
        guard let song = currentEntry?.song, transport != .stop else { return }
        // A live stream has no position to return to.
        restart(from: song.uri.isStream && song.duration == nil ? .zero : min(elapsed, .longestSong), as: transport)
    }

    // MARK: What the player reports

    /// `heardLength` is what the decoder has found, which a header need not tell.
    mutating func songEnded(heardLength: Duration? = nil) {
        failures = 0
        ending = .finished
        // Under repeat, songs with nothing in them would go round for ever, as fast as the processor allows.
        let length = heardLength ?? currentEntry?.song.duration ?? .longestSong
        emptySongs = length < Self.shortestSong ? emptySongs + 1 : 0
        if emptySongs > (repeatsOneSong ? 1 : queue.count) {
            emptySongs = 0
            error = "Stopped, because what is to be repeated holds next to no sound"
            return halt()
        }
        let pauses = pausesAfterSong && next != nil
        let wasPaused = transport == .pause
        leaveSong(for: next)
        if options.single == .off, !wasPaused { awaitAutoplayIfStopped() }
        if pauses || wasPaused { setPaused(true) }
        if pauses, options.single == .once { setOptions { $0.single = .off } }
        mustBeStored = false
    }

    /// The song stays in the queue even under `consume`, or a missing disk would empty it.
    mutating func songFailed(_ message: String) {
        guard let current else { return }
        error = message
        ending = .failed
        failures += 1
        let wasPaused = transport == .pause
        if failures >= queue.count {
            halt()
        } else if let following = successor(of: current, honoringSingle: false) {
            moveOn(to: following)
            setPaused(wasPaused)
        } else {
            halt()
            self.current = nil
        }
        if !wasPaused { awaitAutoplayIfStopped() }
    }

    mutating func outputFailed(_ message: String) {
        error = message
        setPaused(true)
        changes.insert(.player)
    }

    /// An output is silent while the music goes on. Nil withdraws the `earlier` message, if that still stands.
    mutating func outputTroubleChanged(to message: String?, from earlier: String?) {
        guard message != error, message != nil || error == earlier else { return }
        error = message
        changes.insert(.player)
    }

    mutating func streamTagsChanged(to tags: [TagValue]) {
        guard let current, queue[current].song.uri.isStream else { return }
        let song = queue[current].song.changing { $0.metadata.tags = $0.metadata.tags.updated(byStream: tags) }
        if song == queue[current].song { return }
        queue.update(at: current) { $0.song = song }
        changes.insert(.player)
    }

    // MARK: Steps

    var isLastOfRound: Bool { current.map { order?.lastID == queue.id(at: $0) } ?? false }

    mutating func halt() {
        if transport != .stop { changes.insert(.player) }
        transport = .stop
        awaitsAutoplay = false
    }

    /// Plays the successor of the current song.
    mutating func moveOn(to position: Int) {
        let id = queue.id(at: position)
        if isLastOfRound, position != current { order?.reshuffle(first: id) }
        begin(position)
    }

    mutating func restart(from offset: Duration, as transport: Transport) {
        start = Start(token: random.next(), offset: offset)
        self.transport = transport
        awaitsAutoplay = false
        changes.insert(.player)
    }

    private mutating func awaitAutoplayIfStopped() {
        awaitsAutoplay = transport == .stop && options.autoplay != .off && !options.repeats && !keepsFailing
    }

    private mutating func select(_ position: Int) throws(PlaybackError) {
        guard queue.entries.indices.contains(position) else { throw .badPosition }
        clearError()
        let id = queue.id(at: position)
        let currentID = currentEntry?.id
        let isPlaying = transport != .stop
        order?.bringForward(id, current: currentID, hasCurrentPlayed: isPlaying)
    }

    private mutating func begin(_ position: Int) {
        current = position
        restart(from: .zero, as: .play)
        start.mayResume = true
        guard queue[position].priority != 0 else { return }
        queue.update(at: position) { $0.priority = 0 }
        order?.update(queue.entries.label(at: position))
    }

    private mutating func leaveSong(for following: Int?) {
        guard let leaving = current else { return }
        if let following {
            moveOn(to: following)
        } else {
            stop()
            current = nil
        }
        if options.consume == .off { return }
        discard(leaving..<leaving + 1)
        if options.consume == .once {
            options.consume = .off
            changes.insert(.options)
        }
    }
}
