import Codecs
import Model

/// Where one output is in the music, and what its thread is to do next.
struct OutputCursor: Sendable {
    typealias ID = Int

    enum Step {
        /// Convert this, for `send`.
        case take(ConverterInput, SongLabel)
        /// Empty the resampler, for `send`.
        case flush
        /// Write. If the device is full, ask again after `patience` seconds at the latest.
        case send(patience: Double?)
        case wait(patience: Double?)
        case pause
        case resume
        case discard
        /// Let the device play out, and close it.
        case close
        case quit
    }

    /// The steps that an output takes at the end of the sound.
    enum Stage {
        case playing
        /// The resampler holds nothing back.
        case flushed
        case closing
        case closed
    }

    /// What an output's thread tells after it has converted or written.
    struct Report {
        let unsentSeconds: Double
        let deviceDelay: Double
        let hasProgressed: Bool
    }

    /// What a step depends on besides the music.
    struct Circumstances {
        let now: Moment
        let isPaused: Bool
        let hasOtherOutputs: Bool
        /// The first frame of the audible track that no output has taken.
        let untakenFrame: Int
    }

    /// Longer than a device that plays in real time keeps a write waiting, and shorter than a ring lasts.
    private static let stallLimit = Duration.milliseconds(1200)
    /// The last moment of sound is left to the device's own drain, which cannot be interrupted.
    private static let drainSeconds = 0.05
    /// How often a thread looks whether another output has stalled.
    private static let watchSeconds = 0.25

    let id: ID
    let output: Output
    let wakeSignal: WakeSignal

    /// The next frame to take, and the track that it belongs to.
    private(set) var track: LoadedTrack.ID
    private(set) var frame: Int
    private(set) var stage = Stage.flushed
    /// The format of the sound that was taken last.
    private var format: AudioFormat?
    /// Whether the thread has yet to drop sound that is no longer wanted. Until then its reports are void.
    private var mustDiscard = false
    private var hasPaused = false

    /// Sound that was taken and is not yet heard: first with the thread, then in the device.
    private var unsentSeconds = 0.0
    private var delay = Countdown()
    /// When the output last got rid of sound. Nil while it has none.
    private var busySince: Moment?

    init(id: ID, output: Output, wakeSignal: WakeSignal, track: LoadedTrack.ID, frame: Int) {
        self.id = id
        self.output = output
        self.track = track
        self.frame = frame
        self.wakeSignal = wakeSignal
    }

    var isIdle: Bool { busySince == nil }

    func isStalled(at now: Moment) -> Bool { busySince.map { now - $0 > Self.stallLimit } ?? false }

    /// What the output is playing now, on the clock of the audible track. It may lie past that track's end.
    func heardSeconds(in timeline: Timeline, at now: Moment) -> Double {
        timeline.seconds(at: frame, of: track) - unsentSeconds - delay.remaining(at: now)
    }

    mutating func setPaused(_ isPaused: Bool, at now: Moment) {
        if isPaused { delay.hold(at: now) } else { delay.resume(at: now) }
    }

    /// Takes in what the thread has done since its last step.
    mutating func noteStepDone(_ report: Report?, isPaused: Bool, at now: Moment) {
        if let report, !mustDiscard {
            unsentSeconds = report.unsentSeconds
            delay = Countdown(report.deviceDelay, from: now)
            if report.hasProgressed { busySince = now }
        }
        if isPaused { delay.hold(at: now) }
        if stage == .closing { stage = .closed }
    }

    /// Goes on at another place, after what was taken.
    mutating func move(to track: LoadedTrack.ID, frame: Int) {
        self.track = track
        self.frame = frame
    }

    /// Starts again from another place, dropping what was taken.
    mutating func jump(to track: LoadedTrack.ID, frame: Int) {
        move(to: track, frame: frame)
        stage = .flushed
        mustDiscard = true
        unsentSeconds = 0
        delay = Countdown()
        wakeSignal.send()
    }

    /// Drops what was taken and is not yet heard, to take it again.
    mutating func jumpToHeardFrame(in timeline: Timeline, at now: Moment) {
        let audible = timeline.audible
        jump(to: audible.id, frame: audible.bufferedFrame(at: heardSeconds(in: timeline, at: now)))
    }

    mutating func nextStep(in timeline: inout Timeline, _ circumstances: Circumstances) -> Step {
        let step = chooseStep(in: &timeline, circumstances)
        switch step {
        case .wait, .pause: busySince = nil
        default: busySince = busySince ?? circumstances.now
        }
        return step
    }

    private mutating func chooseStep(in timeline: inout Timeline, _ circumstances: Circumstances) -> Step {
        if mustDiscard {
            mustDiscard = false
            return .discard
        }
        let hadPaused = exchange(&hasPaused, with: circumstances.isPaused)
        if circumstances.isPaused { return .pause }
        if hadPaused { return .resume }
        if unsentSeconds > 0 { return .send(patience: patience(in: timeline, circumstances)) }

        let index = track == timeline.audible.id ? 0 : 1
        let current = timeline.tracks[index]
        // An output that was stalled catches up.
        if frame < current.ring.startFrame { frame = current.bufferedFrame(at: timeline.heardSeconds) }
        if current.isComplete, frame >= current.ring.endFrame {
            return chooseStep(afterTrackAt: index, in: &timeline, circumstances)
        }
        let sound = timeline.sound(from: frame, ofTrackAt: index, for: output, untakenFrame: circumstances.untakenFrame)
        guard let sound else { return wait(in: timeline, circumstances) }

        if stage == .playing, format?.asFloat != sound.format.asFloat { return flush() }
        stage = .playing
        format = sound.format
        let song = current.label(at: frame)
        frame += sound.main.frames.count
        unsentSeconds = sound.format.seconds(of: sound.main.frames.count)
        return .take(sound, song)
    }

    private mutating func chooseStep(
        afterTrackAt index: Int, in timeline: inout Timeline, _ circumstances: Circumstances
    )
        -> Step
    {
        switch timeline.successor(ofTrackAt: index) {
        case .unknown:
            return wait(in: timeline, circumstances)
        case .track(startsPaused: false):
            move(to: timeline.tracks[1].id, frame: timeline.entryFrame)
            return chooseStep(in: &timeline, circumstances)
        case .track(startsPaused: true):
            return stage == .playing ? flush() : wait(in: timeline, circumstances)
        case .nothing:
            if stage == .playing { return flush() }
            if stage == .closed { return wait(in: timeline, circumstances) }
            let remaining = delay.remaining(at: circumstances.now)
            if remaining > Self.drainSeconds { return .wait(patience: remaining - Self.drainSeconds) }
            stage = .closing
            return .close
        }
    }

    private mutating func flush() -> Step {
        stage = .flushed
        // Holds up the end of the track until the thread reports how much there really is.
        unsentSeconds = 0.001
        return .flush
    }

    /// Waits for sound, but no longer than the device plays: that makes room in the ring.
    private func wait(in timeline: Timeline, _ circumstances: Circumstances) -> Step {
        let patience = patience(in: timeline, circumstances)
        let remaining = delay.remaining(at: circumstances.now)
        guard remaining > 0 else { return .wait(patience: patience) }
        return .wait(patience: min(remaining, patience ?? .infinity))
    }

    /// How long the thread may sleep and still see the track end on time, or another output stall.
    private func patience(in timeline: Timeline, _ circumstances: Circumstances) -> Double? {
        let watch = circumstances.hasOtherOutputs ? Self.watchSeconds : nil
        let left = timeline.audible.endSeconds - heardSeconds(in: timeline, at: circumstances.now)
        guard timeline.audible.isComplete, left > 0, delay.remaining(at: circumstances.now) > 0 else { return watch }
        return min(left, watch ?? .infinity)
    }
}
