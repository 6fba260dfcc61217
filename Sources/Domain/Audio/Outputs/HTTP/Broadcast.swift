import Codecs
import Dispatch
import Model
import Synchronization

/// Hands an output's sound to its listeners. Each has a bounded backlog, so none can hold up the sound.
final class Broadcast: Sendable {
    struct Slice {
        let pcm: PCMBuffer
        let title: Text
        let tags: [TagValue]
    }

    enum Delivery {
        case sound(Slice)
        case nothing(title: Text, tags: [TagValue])
        case end
    }

    /// Stands for one listener, and wakes its thread.
    final class Subscription: Sendable {
        fileprivate let arrivals = DispatchSemaphore(value: 0)
    }

    private struct Backlog {
        let subscription: Subscription
        var slices: [Slice] = []
        var frames = 0
    }

    private struct State {
        var backlogs: [Backlog] = []
        var title: Text = ""
        var tags: [TagValue] = []
        var isOpen = true
    }

    /// A listener that falls further behind skips ahead.
    private static let longestBacklog = Duration.seconds(5)

    private let capacity: Int
    private let state = Mutex(State())

    init(capacity: Int) { self.capacity = capacity }

    func setTitle(_ title: Text, tags: [TagValue] = []) {
        state.withLock { state in
            state.title = title
            state.tags = tags
        }
    }

    /// Ends every listener's stream after the sound that it has yet to get.
    func finish() {
        state.withLock { state in
            state.isOpen = false
            for backlog in state.backlogs { backlog.subscription.arrivals.signal() }
        }
    }

    /// Closing ends every listener's stream.
    func setOpen(_ isOpen: Bool) {
        state.withLock { state in
            state.isOpen = isOpen
            if !isOpen { state.backlogs = [] }
        }
    }

    /// Nil if there is no room.
    func join() -> Subscription? {
        state.withLock { state in
            guard state.isOpen, state.backlogs.count < capacity else { return nil }
            state.backlogs.append(Backlog(subscription: Subscription()))
            return state.backlogs.last?.subscription
        }
    }

    func leave(_ subscription: Subscription) {
        state.withLock { $0.backlogs.removeAll { $0.subscription === subscription } }
    }

    func send(_ pcm: PCMBuffer, _ frames: Range<Int>) {
        state.withLock { state in
            if state.backlogs.isEmpty { return }
            var copy = PCMBuffer()
            copy.append(pcm, frames)
            for index in state.backlogs.indices {
                state.backlogs[index].slices.append(Slice(pcm: copy, title: state.title, tags: state.tags))
                state.backlogs[index].frames += copy.frames
                if state.backlogs[index].frames > pcm.format.frames(in: Self.longestBacklog) {
                    state.backlogs[index].frames -= state.backlogs[index].slices.removeFirst().pcm.frames
                } else {
                    state.backlogs[index].subscription.arrivals.signal()
                }
            }
        }
    }

    /// Blocks until there is sound or `deadline` has passed.
    func receive(at subscription: Subscription, by deadline: DispatchTime) -> Delivery {
        let hasArrived = subscription.arrivals.wait(timeout: deadline) == .success
        return state.withLock { state in
            guard let index = state.backlogs.firstIndex(where: { $0.subscription === subscription }) else {
                return .end
            }
            guard hasArrived else { return .nothing(title: state.title, tags: state.tags) }
            if state.backlogs[index].slices.isEmpty { return .end }
            let slice = state.backlogs[index].slices.removeFirst()
            state.backlogs[index].frames -= slice.pcm.frames
            return .sound(slice)
        }
    }
}
