import Helpers
import Model
import Platform

/// The state of a player: what its commands and the passing of time do to its music and its outputs. It never blocks;
/// threads ask it what to do next.
struct PlayerState: Sendable {
    /// What is to happen outside the state.
    enum Effect {
        case announce(PlayerEvent)
        case startDecoder(LoadedTrack.ID, DecoderHandle)
        case startOutput(OutputCursor)
    }

    /// Less than a frame at any rate.
    private static let toleranceSeconds = 1e-7

    var timeline = Timeline()
    var effects: [Effect] = []
    private(set) var now = Moment.now
    private(set) var playedSeconds = 0.0
    /// The track that was heard to its end last, and its length.
    private(set) var lastEnded: (token: UInt64, seconds: Double)?

    private let decoders: DecoderPool
    private var outputs: [Output] = []
    /// Those of the outputs that work. There is at least one while playing.
    private var cursors: [OutputCursor] = []
    private var failures: [FailedOutput] = []
    /// The message of the last `outputTrouble`.
    private var trouble: String?
    private var isPaused = false
    private var isPausedForLackOfOutputs = false
    private var lastID = 0

    init(decoders: DecoderPool) { self.decoders = decoders }

    // MARK: Commands

    mutating func play(_ track: Track, from offset: Duration, paused: Bool) {
        let sought = offset > .zero ? timeline.tracks.first.flatMap { $0.canSeek(for: track) ? $0 : nil } : nil
        var loaded = load(track, offset: min(max(.zero, offset), .longestSong), keeping: sought?.decoder)
        if let sought {
            loaded.phase = .opening
            loaded.properties = sought.track.range == track.range ? sought.properties : nil
            loaded.decoder.wakeUp.signal()
        }
        timeline.start(loaded)
        for index in cursors.indices { cursors[index].jump(to: loaded.id, frame: 0) }
        setPaused(paused)
    }

    mutating func setUpcoming(_ track: Track?, after token: UInt64, startsPaused: Bool) {
        let successor = track == nil ? Timeline.Successor.nothing : .track(startsPaused: startsPaused)
        guard let audible = timeline.tracks.first, audible.track.token == token else { return }
        if successor == timeline.successor, track == timeline.tracks.dropFirst().first?.track { return }

        // An output that has begun on the earlier choice goes back to what it is playing now.
        let overlapStart = timeline.overlap?.frames.lowerBound ?? .max
        for index in cursors.indices where cursors[index].track != audible.id || cursors[index].frame > overlapStart {
            cursors[index].jumpToHeardFrame(in: timeline, at: now)
        }
        let upcoming = track.map { load($0, offset: .zero, keeping: nil) }
        timeline.setUpcoming(upcoming, as: successor)
        wakeOutputs()
    }

    mutating func setPaused(_ paused: Bool) {
        guard !timeline.tracks.isEmpty else { return }
        isPaused = paused
        isPausedForLackOfOutputs = false
        for index in cursors.indices { cursors[index].setPaused(paused, at: now) }
        wakeOutputs()
        if !paused { startOutputs() }
    }

    mutating func stop() {
        timeline.removeAll()
        wakeOutputs()
        cursors = []
        forgetFailures { _ in true }
    }

    mutating func setMixing(_ mixing: Mixing) {
        timeline.mixing = mixing
        wakeOutputs()
    }

    mutating func setOutputs(_ outputs: [Output]) {
        self.outputs = outputs.filter(\.isSupported)
        wakeOutputs()
        cursors.removeAll { cursor in !outputs.contains { $0 === cursor.output || $0.standIn === cursor.output } }
        forgetFailures { failure in !outputs.contains { $0 === failure.output } }
        if !timeline.tracks.isEmpty, !isPaused { startOutputs() }
    }

    private mutating func load(_ track: Track, offset: Duration, keeping decoder: DecoderHandle?) -> LoadedTrack {
        LoadedTrack(
            id: makeID(), track: track, offset: offset, decoder: decoder ?? DecoderHandle(decoders.makeDecoder()))
    }

    private mutating func makeID() -> Int {
        lastID += 1
        return lastID
    }

    // MARK: Outputs

    /// Those of the outputs that wait for sound.
    var signalsOfIdleOutputs: [WakeSignal] { isPaused ? [] : cursors.filter(\.isIdle).map(\.wakeSignal) }

    mutating func nextStep(for id: OutputCursor.ID, after report: OutputCursor.Report?) -> OutputCursor.Step {
        if let index = index(of: id) {
            cursors[index].noteStepDone(report, isPaused: isPaused, at: now)
            catchUp(to: now)
        }
        guard let index = index(of: id) else { return .quit }
        let audible = timeline.audible.id
        let circumstances = OutputCursor.Circumstances(
            now: now, isPaused: isPaused, hasOtherOutputs: cursors.count > 1,
            untakenFrame: cursors.reduce(0) { max($0, $1.track == audible ? $1.frame : .max) })
        return cursors[index].nextStep(in: &timeline, circumstances)
    }

    private func index(of id: OutputCursor.ID) -> Int? { cursors.firstIndex { $0.id == id } }

    private func wakeOutputs() { for cursor in cursors { cursor.wakeSignal.send() } }

    private mutating func startOutputs() {
        // With nothing else playing, the music waits for a failed output as it does for a new one.
        if cursors.isEmpty { forgetFailures { _ in true } }
        for index in failures.indices {
            failures[index].isUrgent = true
            failures[index].wakeSignal.send()
        }
        var message = "All audio outputs are disabled"
        let known = cursors.map(\.output) + failures.map(\.output)
        for output in outputs where !known.contains(where: { $0 === output }) {
            do { try start(output) } catch {
                message = FailedOutput.message(of: error, in: output)
                Log.error(message)
            }
        }
        if cursors.isEmpty { pauseForLackOfOutputs(message) }
    }

    private mutating func start(_ output: Output) throws {
        let cursor = cursorAtHeardFrame(id: makeID(), output: output, wakeSignal: try WakeSignal())
        cursors.append(cursor)
        effects.append(.startOutput(cursor))
    }

    private func cursorAtHeardFrame(id: OutputCursor.ID, output: Output, wakeSignal: WakeSignal) -> OutputCursor {
        let frame = timeline.audible.bufferedFrame(at: timeline.heardSeconds)
        return OutputCursor(id: id, output: output, wakeSignal: wakeSignal, track: timeline.audible.id, frame: frame)
    }

    // MARK: Failed outputs

    mutating func outputFailed(_ id: OutputCursor.ID, with error: any Error) {
        guard let index = index(of: id) else { return }
        let failure = FailedOutput(cursors.remove(at: index), error: error, at: now)
        failures.append(failure)
        if let standIn = failure.output.standIn {
            // If that fails too, the player pauses below.
            try? start(standIn)
        } else {
            Log.error(failure.message)
        }
        if cursors.isEmpty, !isPaused { pauseForLackOfOutputs(failure.message) } else { announceTrouble(again: true) }
        wakeOutputs()
    }

    func nextRetry(for id: OutputCursor.ID, isDue: Bool) -> FailedOutput.Step {
        guard let failure = failures.first(where: { $0.id == id }) else { return .quit }
        guard !isPaused || isPausedForLackOfOutputs && failure.mayEndPause(at: now) else { return .rest }
        return isDue || failure.isUrgent ? .attempt : .wait
    }

    mutating func retryFailed(_ id: OutputCursor.ID, with error: any Error) {
        guard let index = failures.firstIndex(where: { $0.id == id }) else { return }
        failures[index].message = FailedOutput.message(of: error, in: failures[index].output)
        let wasUrgent = exchange(&failures[index].isUrgent, with: false)
        if !isPaused { announceTrouble(again: wasUrgent) }
    }

    /// Lets the output join the music where it is now. Returns false if it is no longer wanted.
    mutating func outputRecovered(_ id: OutputCursor.ID) -> Bool {
        guard let index = failures.firstIndex(where: { $0.id == id }) else { return false }
        let failure = failures.remove(at: index)
        Log.info("Output \"\(failure.output.name)\" works again")
        wakeOutputs()
        // That ends its stand-in.
        cursors.removeAll { cursor in !outputs.contains { $0 === cursor.output } }
        cursors.append(cursorAtHeardFrame(id: id, output: failure.output, wakeSignal: failure.wakeSignal))
        if isPausedForLackOfOutputs {
            effects.append(.announce(.outputRecovered(timeline.audible.track.token)))
        } else {
            announceTrouble(again: false)
        }
        return true
    }

    private mutating func forgetFailures(where isForgotten: (FailedOutput) -> Bool) {
        for failure in failures where isForgotten(failure) { failure.wakeSignal.send() }
        failures.removeAll(where: isForgotten)
        if trouble != nil { announceTrouble(again: false) }
    }

    private mutating func announceTrouble(again: Bool) {
        let message = failures.last?.message
        guard again || message != trouble else { return }
        trouble = message
        effects.append(.announce(.outputTrouble(message)))
    }

    private mutating func pauseForLackOfOutputs(_ message: String) {
        isPaused = true
        isPausedForLackOfOutputs = true
        trouble = nil
        effects.append(.announce(.outputFailed(timeline.audible.track.token, message: message)))
    }

    // MARK: Time

    /// Does what the passing of time does: the position moves, the rings empty, tracks end, and decoders start.
    mutating func catchUp(to moment: Moment) {
        now = moment
        while !timeline.tracks.isEmpty, !isPaused, !cursors.isEmpty {
            let heard = pacingCursors.map { $0.heardSeconds(in: timeline, at: now) }.min() ?? timeline.heardSeconds
            playedSeconds += max(0, heard - timeline.heardSeconds)
            for tags in timeline.markHeard(upTo: heard) {
                effects.append(.announce(.tags(timeline.audible.track.token, tags)))
            }
            let isHeardOut = timeline.audible.isComplete && heard >= timeline.audible.endSeconds - Self.toleranceSeconds
            guard isHeardOut, leaveTrack() else { break }
        }
        // A pause does not hide that a song cannot be opened.
        if isPaused, let track = timeline.tracks.first, track.failure != nil, track.ring.endFrame == 0 { finish() }
        for track in timeline.takeTracksToOpen() { effects.append(.startDecoder(track.id, track.decoder)) }
    }

    /// The outputs that the music waits for. A stalled one is left behind, unless all are.
    private var pacingCursors: some Sequence<OutputCursor> {
        let areAllStalled = cursors.allSatisfy { $0.isStalled(at: now) }
        return cursors.lazy.filter { [now] in areAllStalled || !$0.isStalled(at: now) }
    }

    /// Goes on from a track that has been heard to its end. Returns false if it is too early for that.
    private mutating func leaveTrack() -> Bool {
        switch timeline.successor(ofTrackAt: 0) {
        case .unknown:
            return false
        case .nothing:
            guard pacingCursors.allSatisfy({ $0.stage == .closed }) else { return false }
            finish()
        case .track(let startsPaused):
            if startsPaused, pacingCursors.contains(where: { $0.stage == .playing }) { return false }
            advance(startsPaused: startsPaused)
        }
        return true
    }

    private mutating func advance(startsPaused: Bool) {
        let old = timeline.audible
        let next = timeline.tracks[1]
        lastEnded = (old.track.token, old.endSeconds)
        for index in cursors.indices where cursors[index].track == old.id {
            cursors[index].move(to: next.id, frame: timeline.entryFrame)
        }
        timeline.advance()
        effects.append(.announce(.advanced(from: old.track.token, to: next.track.token, paused: startsPaused)))
        if startsPaused { setPaused(true) } else { wakeOutputs() }
    }

    private mutating func finish() {
        let track = timeline.audible.track
        lastEnded = (track.token, timeline.audible.endSeconds)
        if let cause = timeline.audible.failure {
            effects.append(.announce(.failed(track.token, message: "Failed to decode \"\(track.name)\"; \(cause)")))
        } else {
            effects.append(.announce(.finished(track.token)))
        }
        stop()
    }
}

extension LoadedTrack {
    /// A seek keeps the open file. A stream needs a new connection anyway, and the old one may hang.
    fileprivate func canSeek(for other: Track) -> Bool {
        track.source == other.source && !isStream && failure == nil && phase != .queued
    }
}
