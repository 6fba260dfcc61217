import CLinux
import Synchronization

/// Something large that is worked out from the whole index. It is kept until the songs change, or until it has not been
/// needed for a while. So it costs a scan nothing, and no memory at rest.
final class Expiring<Value: Sendable>: Sendable {
    private struct State {
        var kept: (generation: Int, value: Value)?
        var lastUse = ContinuousClock.now
        var timer: Task<Void, any Error>?
    }

    private static var idleTime: Duration { .seconds(300) }

    private let state = Mutex(State())
    private let derive: @Sendable (Connection) throws -> Value

    init(_ derive: @escaping @Sendable (Connection) throws -> Value) { self.derive = derive }

    deinit { state.withLock { $0.timer?.cancel() } }

    /// Readers that come meanwhile wait at the lock, rather than each making the value.
    func value(on connection: Connection) throws -> Value {
        let generation = try connection.generation
        return try state.withLock { state in
            state.lastUse = .now
            if let kept = state.kept, kept.generation == generation { return kept.value }
            state.kept = nil
            let value = try derive(connection)
            state.kept = (generation, value)
            if state.timer == nil { state.timer = startTimer() }
            return value
        }
    }

    private func startTimer() -> Task<Void, any Error> {
        Task { [weak self] in
            while let expiry = self?.releaseIfIdle() { try await Task.sleep(until: expiry) }
            // The allocator would keep the pages.
            rondo_trim_heap()
        }
    }

    /// Returns when to look again, or nil if the value is gone.
    private func releaseIfIdle() -> ContinuousClock.Instant? {
        // If the lock is taken, the value is in use again.
        let lastUse = state.withLockIfAvailable { state -> ContinuousClock.Instant? in
            if state.lastUse + Self.idleTime > .now { return state.lastUse }
            state = State()
            return nil
        }
        return (lastUse ?? .now).map { $0 + Self.idleTime }
    }
}
