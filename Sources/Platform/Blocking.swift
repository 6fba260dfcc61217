import Dispatch

/// Runs file access or long computation on a thread of its own, so that a hung disk stalls only the caller.
public func runBlocking<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
        DispatchQueue(label: "rondo.blocking").async { continuation.resume(with: Result(catching: work)) }
    }
}
