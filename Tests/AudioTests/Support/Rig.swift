import Foundation
import Helpers
import Model
import Synchronization
import Testing

@testable import Audio
@testable import Codecs

/// A player, its events, and a studio for its files.
final class Rig {
    let studio: Studio
    let player: Player
    private var events: AsyncStream<PlayerEvent>.Iterator

    init() throws {
        studio = try Studio()
        let (stream, continuation) = AsyncStream<PlayerEvent>.makeStream()
        events = stream.makeAsyncIterator()
        player = Player(decoding: Decoding(decoders: DecoderPool(helper: Studio.rondo), openFile: Studio.open)) {
            continuation.yield($0)
        }
    }

    deinit { player.shutDown() }

    func nextEvent() async -> PlayerEvent? { await events.next(isolation: #isolation) }

    func track(_ token: UInt64, _ signal: Signal, _ recipe: String = "flac -sample_fmt s16") throws -> Track {
        Track(token, try studio.encode(signal, "\(token).\(recipe)"))
    }

    /// A pipe into a file. A gated one reads nothing until `openGate`.
    func pipe(_ name: String = "capture", isGated: Bool = false, _ parameters: [String: String] = [:]) throws -> Output
    {
        let gate =
            isGated ? "while [ -d \(studio.path("")) -a ! -e \(studio.path("gate")) ]; do sleep 0.02; done; " : ""
        let command = "\(gate)cat >> \(studio.path(name)); echo >> \(studio.path(name)).ended"
        return try Output("pipe", parameters.merging(["command": command]) { first, _ in first })
    }

    func openGate() throws { try studio.write(Data(), to: "gate") }

    /// What a pipe has received, once its command has ended.
    func captured(_ name: String = "capture", as format: AudioFormat = .cd) async throws -> Signal {
        try await until { (try? studio.read(name + ".ended")) != nil }
        return Signal(raw: try studio.read(name), format: format)
    }

    /// Plays tracks as a queue would, and expects no failure.
    func play(_ tracks: [Track], from offset: Duration = .zero) async throws {
        player.play(tracks[0], from: offset, paused: false)
        for (track, next) in zip(tracks, tracks.dropFirst()) {
            player.setUpcoming(next, after: track.token, startsPaused: false)
            try #require(await nextEvent() == .advanced(from: track.token, to: next.token, paused: false))
        }
        try await finish(tracks[tracks.count - 1])
    }

    func finish(_ track: Track) async throws {
        player.setUpcoming(nil, after: track.token, startsPaused: false)
        try #require(await nextEvent() == .finished(track.token))
    }
}

/// The suite's time limit ends a wait for what never comes.
func until(_ condition: () throws -> Bool) async throws {
    while try !condition() { try await Task.sleep(for: .milliseconds(5)) }
}

extension Track {
    init(_ token: UInt64, _ source: AudioSource, range: TimeRange = .whole) {
        self.init(token: token, source: source, range: range, name: "song \(token)")
    }
}

extension AudioFormat {
    static let cd = AudioFormat(rate: 44100, sample: .int16, channels: 2)
}

extension Output {
    convenience init(_ type: String, _ parameters: [String: String] = [:]) throws {
        let parameters = parameters.mapValues { OutputSettings.Parameter(value: $0, origin: "rondo.conf:7") }
        try self.init(OutputSettings(type: type, name: "out", parameters: parameters, origin: "rondo.conf:5"))
    }
}

/// A sound card that plays in real time and, like ALSA's dmix, cannot pause. It records what was heard.
final class SimulatedCard: OutputDriver {
    private struct State {
        var written = Signal()
        var buffered = Countdown()
        var openings = 0
    }

    private final class Device: OutputDevice {
        let card: SimulatedCard
        let format: AudioFormat
        let readiness = Readiness.after(seconds: 0.05)

        init(card: SimulatedCard, format: AudioFormat) {
            self.card = card
            self.format = format
        }

        var delay: Double { card.state.withLock { $0.buffered.remaining(at: .now) } }

        func write(_ pcm: PCMBuffer, from frame: Int) -> Int {
            guard delay < 0.5 else { return 0 }
            card.state.withLock { state in
                state.written.append(pcm, from: frame)
                let now = Moment.now
                let seconds = state.buffered.remaining(at: now) + format.seconds(of: pcm.frames - frame)
                state.buffered = Countdown(seconds, from: now)
            }
            return pcm.frames - frame
        }

        func pause() -> Bool {
            card.state.withLock { $0.buffered.hold(at: .now) }
            return false
        }

        func discard() {
            card.state.withLock { state in
                let unheard = format.frames(inSeconds: state.buffered.remaining(at: .now))
                state.written = state.written[..<(state.written.frames - unheard)]
                state.buffered = Countdown()
            }
        }

        func resume() -> Bool { true }
        func drain() {}
    }

    private let state = Mutex(State())

    var written: Signal { state.withLock { $0.written } }
    var openings: Int { state.withLock { $0.openings } }
    var output: Output { Output(name: "card", type: "simulated", driver: self) }

    func open(_ format: AudioFormat) -> any OutputDevice {
        state.withLock { $0.openings += 1 }
        return Device(card: self, format: format)
    }
}
