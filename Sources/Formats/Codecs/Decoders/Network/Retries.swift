import Glibc
import Model
import Platform

/// The attempts that are left to mend a connection.
struct Retries {
    private var pauses: ArraySlice<Duration> = [0, 250, 500, 1000, 2000, 4000, 8000].map { .milliseconds($0) }[...]

    /// Waits for the next attempt's turn. Throws `cause` if there is to be none.
    mutating func wait(after cause: any Error, in session: StreamSession) throws {
        guard !(cause is UnplayableStream), let pause = pauses.popFirst() else { throw cause }
        _ = InputActivity.waiting { usleep(UInt32(pause.microseconds)) }
        session.allowance.restartClock()
    }
}
