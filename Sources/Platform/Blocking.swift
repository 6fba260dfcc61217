import Dispatch
import Glibc

/// Runs file access or long computation on a thread of its own, so that a hung disk stalls only the caller.
public func runBlocking<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
        DispatchQueue(label: "rondo.blocking").async { continuation.resume(with: Result(catching: work)) }
    }
}

/// Gives up on work that takes too long, and leaves it to finish unheeded. `subject` is for the message.
public func runBlocking<Value: Sendable>(
    on subject: FilePath, atMost patience: Duration, _ work: @escaping @Sendable () throws -> Value
) async throws -> Value {
    let outcome = Latch<Result<Value, any Error>>()
    DispatchQueue(label: "rondo.blocking").async { outcome.open(with: Result(catching: work)) }
    guard let result = await outcome.wait(atMost: patience) else {
        throw SystemError("Failed to access \(subject)", code: ETIMEDOUT)
    }
    return try result.get()
}
