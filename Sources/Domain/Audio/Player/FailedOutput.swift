import Model

/// An output that has dropped out of the music. Its thread keeps trying to open it.
struct FailedOutput: Sendable {
    /// What that thread is to do next.
    enum Step {
        case attempt
        /// Until the next attempt is due.
        case wait
        /// Until it is woken.
        case rest
        case quit
    }

    /// Whoever replugs a cable wants the music back. Whoever switches an amplifier on the next morning may not.
    private static let longestAbsence = Duration.seconds(60)

    let id: OutputCursor.ID
    let output: Output
    let wakeSignal: WakeSignal
    var message: String
    /// Whether a command has asked for sound since the last attempt. That command has cleared the error, too.
    var isUrgent = false
    private let isUnplugged: Bool
    private let time: Moment

    init(_ cursor: OutputCursor, error: any Error, at time: Moment) {
        id = cursor.id
        output = cursor.output
        wakeSignal = cursor.wakeSignal
        message = Self.message(of: error, in: output)
        isUnplugged = error is AbsentDevice
        self.time = time
    }

    static func message(of error: any Error, in output: Output) -> String {
        if output.standIn != nil, error is AbsentDevice { return Output.noCardWarning }
        return "Failed to play on \"\(output.name)\" (\(output.type)); \(error)"
    }

    /// Whether its return is to end the pause that its loss has caused.
    func mayEndPause(at now: Moment) -> Bool { isUnplugged && now - time < Self.longestAbsence }
}
