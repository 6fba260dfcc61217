import Codecs
import Model

/// Lets sound through in small slices at the pace of the clock, for outputs whose readers cannot be waited for.
struct Pacer {
    static let readiness = Readiness.after(seconds: sliceSeconds)

    private static let sliceSeconds = 0.025
    private static let lead = Duration.milliseconds(50)
    /// A thread that was kept waiting makes up for this much, which still fits a pipe at usual rates.
    private static let longestCatchUp = Duration.milliseconds(250)

    /// When the sound so far has been played.
    private(set) var due = Moment.now

    /// How many of `frames` may go now.
    mutating func admit(_ frames: Int, of format: AudioFormat, at now: Moment = .now) -> Int {
        due = max(due, now - Self.longestCatchUp)
        guard due < now + Self.lead - .seconds(Self.sliceSeconds / 2) else { return 0 }
        let count = min(frames, format.frames(in: now + Self.lead - due))
        due += .seconds(format.seconds(of: count))
        return count
    }

    /// A pause is not made up for.
    mutating func resume() { due = max(due, .now) }
}

/// A device that hands sound on as it is due, and so has nothing to pause, drop or drain.
final class PacedDevice: OutputDevice {
    let format: AudioFormat
    let hasFixedFormat: Bool
    let delay = 0.0
    let readiness = Pacer.readiness

    private var pacer = Pacer()
    private let deliver: (PCMBuffer, Range<Int>) throws -> Void
    private let announce: (SongLabel) -> Void

    init(
        format: AudioFormat, hasFixedFormat: Bool = false, announce: @escaping (SongLabel) -> Void = { _ in },
        deliver: @escaping (PCMBuffer, _ frames: Range<Int>) throws -> Void
    ) {
        self.format = format
        self.hasFixedFormat = hasFixedFormat
        self.announce = announce
        self.deliver = deliver
    }

    func begin(_ song: SongLabel) { announce(song) }

    func write(_ pcm: PCMBuffer, from frame: Int) throws -> Int {
        let count = pacer.admit(pcm.frames - frame, of: format)
        if count > 0 { try deliver(pcm, frame..<frame + count) }
        return count
    }

    func pause() -> Bool { true }

    func resume() -> Bool {
        pacer.resume()
        return true
    }

    func discard() {}
    func drain() {}
}
