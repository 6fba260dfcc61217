import Codecs
import Model

/// Plays to nowhere, at the pace of the clock unless `sync` is off.
struct NullDriver: OutputDriver {
    static let entry = OutputRegistry.Entry(type: "null") { NullDriver(isPaced: try $0.takeFlag("sync") ?? true) }

    var isPaced = true

    func open(_ format: AudioFormat) -> any OutputDevice { NullDevice(format: format, isPaced: isPaced) }
}

/// Behaves like a sound card with a buffer.
private final class NullDevice: OutputDevice {
    private static let bufferSeconds = 0.5

    let format: AudioFormat
    private let isPaced: Bool
    private var buffered = Countdown()

    init(format: AudioFormat, isPaced: Bool) {
        self.format = format
        self.isPaced = isPaced
    }

    var delay: Double { buffered.remaining(at: .now) }
    var readiness: Readiness { .after(seconds: Self.bufferSeconds / 2) }

    func write(_ pcm: PCMBuffer, from frame: Int) -> Int {
        let frames = pcm.frames - frame
        guard isPaced else { return frames }
        let now = Moment.now
        let seconds = buffered.remaining(at: now)
        guard seconds < Self.bufferSeconds else { return 0 }
        buffered = Countdown(seconds + format.seconds(of: frames), from: now)
        return frames
    }

    func pause() -> Bool {
        buffered.hold(at: .now)
        return true
    }

    func resume() -> Bool {
        buffered.resume(at: .now)
        return true
    }

    func discard() { buffered = Countdown() }
    func drain() { Thread.sleep(seconds: delay) }
}
