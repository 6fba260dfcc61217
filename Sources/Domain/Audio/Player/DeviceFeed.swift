import Codecs
import Model

/// An output's device, and the converted sound on its way there.
///
/// It keeps what the device has yet to play. So the device can be emptied or closed during a pause, and the sound goes on
/// at the same sample, whatever filters it has passed.
final class DeviceFeed {
    /// What a device is opened for.
    struct Request: Equatable {
        let format: AudioFormat
        /// Is preferred, if the device takes it.
        var dsd: DSDSound?
    }

    private struct Pause {
        /// How much of what was sent is in the device.
        var heldSeconds: Double
        let releaseTime: Moment?
    }

    /// A device's delay may grow between two looks at it.
    private static let spareSeconds = 0.25

    private(set) var device: (any OutputDevice)?
    private(set) var isFull = false

    private let output: Output
    /// What the device was opened for last. It outlasts the device, which can thus be opened again.
    private var request: Request?
    private var hasOpened = false
    private var refusedDSD: DSDSound?
    private var song: SongLabel?
    private var pause: Pause?
    /// Earlier sound that may still be in the device, oldest first.
    private var history: [PCMBuffer] = []
    /// The device has taken `sentFrames` of it.
    private var sound = PCMBuffer()
    private var sentFrames = 0

    init(output: Output) { self.output = output }

    var unsentSeconds: Double { sound.format.seconds(of: sound.frames - sentFrames) }

    /// The device stays open until another format is needed.
    func device(for wanted: Request) throws -> any OutputDevice {
        if let device, suits(wanted) { return device }
        drainAndClose()
        request = wanted
        return try open(wanted)
    }

    /// Opens the device as it was opened last, if it ever was.
    func reopen() throws { if device == nil, let request { _ = try open(request) } }

    func begin(_ song: SongLabel) throws {
        guard song != self.song else { return }
        self.song = song
        try device?.begin(song)
    }

    /// Replaces the sound, all of which must have been sent.
    func load(_ fill: (inout PCMBuffer) throws -> Void) rethrows {
        remember()
        sentFrames = 0
        sound.removeAll()
        try fill(&sound)
    }

    /// Returns how many frames the device has taken.
    func send() throws -> Int {
        isFull = false
        guard sentFrames < sound.frames else { return 0 }
        try reopen()
        // Another card may have taken the place of the one that was freed.
        guard let device, device.format == sound.format else { return dropUnsent() }
        let frames = try device.write(sound, from: sentFrames)
        sentFrames += frames
        isFull = sentFrames < sound.frames
        return frames
    }

    func noteRoom() { isFull = false }

    /// Call it again when the seconds that it returns have passed.
    func holdStill() -> Double? {
        guard let device else { return nil }
        if pause == nil {
            let canHold = device.pause()
            pause = Pause(heldSeconds: device.delay, releaseTime: device.releaseSeconds.map { .now + .seconds($0) })
            if !canHold {
                takeBack()
                device.discard()
            }
        }
        guard let releaseTime = pause?.releaseTime else { return nil }
        if case let left = (releaseTime - .now).seconds, left > 0 { return left }
        takeBack()
        close()
        return nil
    }

    func resume() {
        if pause != nil, device?.resume() == false {
            takeBack()
            close()
        }
        pause = nil
        isFull = false
    }

    /// Drops all that has not been heard.
    func discard() {
        device?.discard()
        pause?.heldSeconds = 0
        history = []
        _ = dropUnsent()
    }

    func drainAndClose() {
        device?.drain()
        close()
    }

    func close() {
        device = nil
        pause = nil
        history = []
    }

    private func open(_ request: Request) throws -> any OutputDevice {
        let opened = try output.openDevice(request.format, or: request.dsd)
        if request.dsd != nil, opened.format.sample != .dsd { refusedDSD = request.dsd }
        if exchange(&hasOpened, with: true) { opened.noteReopening() }
        device = opened
        song = nil
        return opened
    }

    private func suits(_ wanted: Request) -> Bool {
        guard let device, let request else { return false }
        if device.hasFixedFormat { return true }
        if device.format.sample == .dsd { return wanted.dsd == request.dsd }
        return wanted.format == request.format && (wanted.dsd == nil || wanted.dsd == refusedDSD)
    }

    private func dropUnsent() -> Int {
        defer {
            sound.removeAll()
            sentFrames = 0
        }
        return sound.frames - sentFrames
    }

    private func remember() {
        guard let device, sound.format == device.format, case let delay = device.delay, delay > 0 else {
            history = []
            return
        }
        history.append(sound)
        var excess = history.reduce(0) { $0 + $1.frames } - sound.format.frames(inSeconds: delay + Self.spareSeconds)
        while let oldest = history.first, oldest.frames <= excess { excess -= history.removeFirst().frames }
    }

    /// Counts what the paused device holds as unsent.
    private func takeBack() {
        guard let seconds = pause?.heldSeconds, seconds > 0 else { return }
        var whole = PCMBuffer()
        for part in history + [sound] where !part.isEmpty { whole.append(part, 0..<part.frames) }
        let sent = whole.frames - (sound.frames - sentFrames)
        sentFrames = max(0, sent - whole.format.frames(inSeconds: seconds))
        sound = whole
        history = []
        pause?.heldSeconds = 0
    }
}
