import Model

/// Plays one track and then the upcoming one, with no gap, to any number of outputs.
///
/// Each track has a helper process that decodes it and a thread that fetches the sound into a bounded ring. Each
/// output has a thread that reads from the rings. They exist only while there is something to play. Only `shutDown` ever waits for them.
public final class Player: Sendable {
    private let state: SharedPlayerState

    /// Events arrive in order, on any thread, with no lock held.
    public init(decoding: Decoding, onEvent: @escaping @Sendable (PlayerEvent) -> Void) {
        state = SharedPlayerState(decoding: decoding, onEvent: onEvent)
    }

    deinit { stop() }

    /// Drops what is buffered and forgets the upcoming track. This is also how to seek. An offset past the end ends
    /// the track.
    public func play(_ track: Track, from offset: Duration, paused: Bool) {
        state.update { $0.play(track, from: offset, paused: paused) }
    }

    /// Returns once the audible track's file is open or has failed to open. A stream is not waited for.
    public func waitUntilOpen(atMost patience: Duration) async {
        let decoder = state.update { $0.timeline.tracks.first.flatMap { $0.isStream ? nil : $0.decoder } }
        await decoder?.opening.wait(atMost: patience)
    }

    /// Says what follows the audible track, and is ignored unless that is `token`. After `play` and after each
    /// `advanced` event, the player waits for this call at the end of the track.
    public func setUpcoming(_ track: Track?, after token: UInt64, startsPaused: Bool) {
        state.update { $0.setUpcoming(track, after: token, startsPaused: startsPaused) }
    }

    public func setPaused(_ paused: Bool) { state.update { $0.setPaused(paused) } }
    public func stop() { state.update { $0.stop() } }

    /// Nil when stopped.
    public var progress: Progress? { state.update { $0.timeline.progress } }

    /// All that has been heard since the player was made.
    public var playTime: Duration { state.update { .seconds($0.playedSeconds) } }

    /// How long the track was that has just been heard to its end. Nil if that was another.
    public func length(ofEnded token: UInt64) -> Duration? {
        state.update { $0.lastEnded.flatMap { $0.token == token ? .seconds($0.seconds) : nil } }
    }

    public func setMixing(_ mixing: Mixing) { state.update { $0.setMixing(mixing) } }

    /// The enabled outputs. One that is left out may be given to another player at once.
    public func setOutputs(_ outputs: [Output]) { state.update { $0.setOutputs(outputs) } }

    /// Stops, and waits briefly for devices and pipes to close.
    public func shutDown() {
        stop()
        state.waitForOutputs()
    }
}
