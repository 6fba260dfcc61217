import Synchronization

/// Lets one task at a time through, in order of arrival. Actors alone do not: they are re-entrant at every `await`.
public final class Turn: Sendable {
    /// Nil while nobody has the turn.
    private let waiting = Mutex<[CheckedContinuation<Void, Never>]?>(nil)

    public init() {}

    public func take() async {
        let isFree = waiting.withLock { waiting in
            defer { waiting = waiting ?? [] }
            return waiting == nil
        }
        if isFree { return }
        await withCheckedContinuation { continuation in
            waiting.withLock { waiting in
                if waiting == nil {
                    waiting = []
                    continuation.resume()
                } else {
                    waiting?.append(continuation)
                }
            }
        }
    }

    public func pass() {
        waiting.withLock { waiting in
            if waiting?.isEmpty == false { waiting?.removeFirst().resume() } else { waiting = nil }
        }
    }

    public func run<Result>(_ body: () async throws -> Result) async rethrows -> Result {
        await take()
        defer { pass() }
        return try await body()
    }
}
