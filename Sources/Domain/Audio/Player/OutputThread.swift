import Codecs
import Model

/// Converts sound for one output and writes it, step by step as the player's state says. After a failure it keeps trying
/// to open the device.
final class OutputThread {
    private static let retrySeconds = 2.0
    /// A device that opens and then fails at once, as a pipe with a wrong command does, is tried ever more rarely.
    private static let longestRetrySeconds = 60.0
    private static let provenTime = Duration.seconds(1)

    private let player: SharedPlayerState
    private let cursor: OutputCursor.ID
    private let output: Output
    private let wakeSignal: WakeSignal
    private let feed: DeviceFeed
    private var filters: FilterChain
    private var converter = Converter()

    init(player: SharedPlayerState, cursor: OutputCursor) {
        self.player = player
        self.cursor = cursor.id
        output = cursor.output
        wakeSignal = cursor.wakeSignal
        feed = DeviceFeed(output: output)
        filters = FilterChain(output.filters)
        converter.equalizer = output.equalizer.map(Equalizer.init)
    }

    func run() {
        output.deviceLock.wait()
        defer {
            feed.close()
            output.deviceLock.signal()
        }
        var interval = Self.retrySeconds / 2
        repeat {
            let start = Moment.now
            do { return try play() } catch {
                let hasWorked = Moment.now - start > Self.provenTime || error is AbsentDevice
                interval = hasWorked ? Self.retrySeconds : min(2 * interval, Self.longestRetrySeconds)
                player.update { $0.outputFailed(cursor, with: error) }
                feed.close()
                discard()
            }
        } while recover(tryingEvery: interval)
    }

    private func play() throws {
        var report: OutputCursor.Report?
        while true {
            let step = player.update { $0.nextStep(for: cursor, after: report) }
            if case .quit = step { return }
            report = try perform(step)
        }
    }

    /// Returns false once the output is no longer wanted.
    private func recover(tryingEvery seconds: Double) -> Bool {
        var due = Moment.now + .seconds(seconds)
        while true {
            switch player.update({ $0.nextRetry(for: cursor, isDue: due <= .now) }) {
            case .quit: return false
            case .rest: wakeSignal.wait(seconds: nil)
            case .wait: wakeSignal.wait(seconds: max(0, (due - .now).seconds))
            case .attempt:
                do {
                    try feed.reopen()
                    return player.update { $0.outputRecovered(cursor) }
                } catch {
                    player.update { $0.retryFailed(cursor, with: error) }
                    due = .now + .seconds(seconds)
                }
            }
        }
    }

    private func perform(_ step: OutputCursor.Step) throws -> OutputCursor.Report? {
        switch step {
        case .take(let sound, let song):
            guard let filtered = output.filters.isEmpty ? sound : try filters.process(sound) else {
                return report(hasProgressed: true)
            }
            let device = try feed.device(for: request(for: filtered))
            try feed.begin(song)
            try feed.load { try convert(filtered, for: device, into: &$0) }
            return try send()
        case .flush:
            try flush()
            return try send()
        case .send(let patience):
            // After a wait the player's state is asked again, because the sound may no longer be wanted.
            guard feed.isFull else { return try send() }
            waitForRoom(patience: patience)
        case .wait(let patience):
            wakeSignal.wait(seconds: patience)
        case .pause:
            wakeSignal.wait(seconds: feed.holdStill())
        case .resume:
            feed.resume()
            return report(hasProgressed: false)
        case .discard:
            discard()
        case .close:
            feed.drainAndClose()
            return report(hasProgressed: true)
        case .quit:
            break
        }
        return nil
    }

    private func request(for sound: ConverterInput) -> DeviceFeed.Request {
        let source = sound.format
        guard source.sample == .dsd else { return DeviceFeed.Request(format: output.mask.applied(to: source)) }
        let dsd =
            sound.isUnscaled && output.mayPass(source) ? DSDSound(format: source, speakers: sound.main.layout) : nil
        return DeviceFeed.Request(format: output.mask.applied(to: source.asFloat), dsd: dsd)
    }

    private func convert(_ sound: ConverterInput, for device: any OutputDevice, into result: inout PCMBuffer) throws {
        converter.equalizer?.isOn = output.isEqualizerOn
        try converter.convert(
            sound, volume: output.volumeFactor, to: device.format, speakers: device.speakers, into: &result)
    }

    /// Loads what the filters and the resampler have held back.
    private func flush() throws {
        var rest = PCMBuffer()
        if let held = try filters.flush() {
            try convert(held, for: feed.device(for: request(for: held)), into: &rest)
        } else {
            try feed.reopen()
        }
        try feed.load { sound in
            try converter.flush(as: feed.device?.format.sample ?? .float, into: &sound)
            guard !rest.isEmpty else { return }
            if !sound.isEmpty { rest.append(sound, 0..<sound.frames) }
            sound = rest
        }
    }

    private func send() throws -> OutputCursor.Report { report(hasProgressed: try feed.send() > 0) }

    private func report(hasProgressed: Bool) -> OutputCursor.Report {
        OutputCursor.Report(
            unsentSeconds: feed.unsentSeconds, deviceDelay: feed.device?.delay ?? 0, hasProgressed: hasProgressed)
    }

    private func waitForRoom(patience: Double?) {
        switch feed.device?.readiness {
        case .writable(let descriptor): wakeSignal.wait(seconds: patience, orUntilWritable: descriptor)
        case .after(let seconds): wakeSignal.wait(seconds: min(seconds, patience ?? seconds))
        case nil: break
        }
        feed.noteRoom()
    }

    private func discard() {
        feed.discard()
        filters.reset()
        converter.reset()
    }
}
