import CCurl
import Model
import Platform

/// What all requests for one song share: cookies, connections, and the allowance of its server.
final class StreamSession {
    /// Whoever waits for the server calls `checkWait` more often than this. A longer gap was a pause.
    private static let longestWaitStep = 0.25
    private static let mostLogLines = 16

    let handle: UnsafeMutableRawPointer
    var allowance = StreamAllowance()
    /// The cause of the last piece of HLS that was left out.
    private(set) var skippedPiece: String?

    private let deadline: ContinuousClock.Instant?
    private var lastCheck = ContinuousClock.now
    private var logLines: [Text] = []

    /// With a `timeLimit`, all must have arrived by then.
    init(timeLimit: Duration? = nil) throws {
        guard let handle = InputActivity.waiting({ rondo_fetch_session_open() }) else {
            throw AudioError("Failed to load libcurl (install libcurl4)")
        }
        self.handle = handle
        deadline = timeLimit.map { .now + $0 }
    }

    deinit { rondo_fetch_session_close(handle) }

    /// Counts the time since the last call as waiting, and throws if there has been too much of that.
    func checkWait() throws {
        InputActivity.noteProgress()
        let now = ContinuousClock.now
        allowance.spend(seconds: min((now - lastCheck).seconds, Self.longestWaitStep))
        lastCheck = now
        if let deadline, deadline < now { throw AudioError.timedOut }
        if allowance.isOutOfTime { throw AudioError("The server sends its sound too slowly, or none at all") }
    }

    func earn(by block: PCMBuffer) { allowance.earn(secondsOfSound: block.format.seconds(of: block.frames)) }

    func noteSkipped(_ piece: SongURI, after error: any Error) {
        skippedPiece = "\(error)"
        log("Skipped \(piece.withoutCredentials), a piece of a stream: \(error)")
    }

    func log(_ line: Text) { if logLines.count < Self.mostLogLines { logLines.append(line) } }

    func takeLogLines() -> [Text] { exchange(&logLines, with: []) }
}
