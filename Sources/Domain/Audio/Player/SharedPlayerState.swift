import Dispatch
import Synchronization

/// The lock around a player's state, which its callers and threads share. Nothing slow happens under it.
final class SharedPlayerState: Sendable {
    let decoding: Decoding
    private let state: Mutex<PlayerState>
    private let onEvent: @Sendable (PlayerEvent) -> Void
    private let events = DispatchQueue(label: "rondo.player.events")
    private let outputThreads = DispatchGroup()

    init(decoding: Decoding, onEvent: @escaping @Sendable (PlayerEvent) -> Void) {
        self.decoding = decoding
        self.onEvent = onEvent
        state = Mutex(PlayerState(decoders: decoding.decoders))
    }

    /// Brings the state up to the present, changes it, and carries out what follows from that.
    func update<Result: Sendable>(_ change: (inout PlayerState) -> Result) -> Result {
        state.withLock { state in
            state.catchUp(to: .now)
            let result = change(&state)
            state.catchUp(to: state.now)
            while !state.effects.isEmpty { perform(state.effects.removeFirst(), in: &state) }
            return result
        }
    }

    func waitForOutputs() { _ = outputThreads.wait(timeout: .now() + 2) }

    private func perform(_ effect: PlayerState.Effect, in state: inout PlayerState) {
        switch effect {
        case .announce(let event):
            events.async { [onEvent] in onEvent(event) }
        case .startDecoder(let track, let handle):
            do {
                try Thread.start(name: "decoder") { DecoderThread(player: self, handle: handle).run() }
            } catch {
                state.timeline.changeTrack(track) { $0.phase = .failed("\(error)") }
                state.catchUp(to: state.now)
            }
        case .startOutput(let cursor):
            outputThreads.enter()
            do {
                try Thread.start(name: "output") { [self] in
                    OutputThread(player: self, cursor: cursor).run()
                    outputThreads.leave()
                }
            } catch {
                outputThreads.leave()
                state.outputFailed(cursor.id, with: error)
            }
        }
    }
}
