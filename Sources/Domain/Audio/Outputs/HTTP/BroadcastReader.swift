import Codecs
import Dispatch
import Model

/// One listener's share of a broadcast, with silence wherever no sound comes. Players and Icecast hang up on a stream
/// that stops.
final class BroadcastReader {
    /// How late sound may be before silence takes its place.
    private static let graceSeconds = 0.5
    private static let silenceSeconds = 0.1

    private let broadcast: Broadcast
    private let subscription: Broadcast.Subscription
    private let silence: PCMBuffer
    private var silenceIsDue = DispatchTime.now() + graceSeconds

    /// Nil if the broadcast is full.
    init?(joining broadcast: Broadcast, format: AudioFormat) {
        guard let subscription = broadcast.join() else { return nil }
        self.broadcast = broadcast
        self.subscription = subscription
        silence = .silence(format, frames: format.frames(inSeconds: Self.silenceSeconds))
    }

    deinit { broadcast.leave(subscription) }

    /// Blocks until something is due. Nil at the end.
    func next() -> Broadcast.Slice? {
        switch broadcast.receive(at: subscription, by: silenceIsDue) {
        case .sound(let slice):
            silenceIsDue = .now() + Self.graceSeconds
            return slice
        case .nothing(let title, let tags):
            silenceIsDue = max(silenceIsDue, .now() - Self.graceSeconds) + Self.silenceSeconds
            return Broadcast.Slice(pcm: silence, title: title, tags: tags)
        case .end:
            return nil
        }
    }
}
