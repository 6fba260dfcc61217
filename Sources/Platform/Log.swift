import Glibc
import Model
import Synchronization

/// Writes one line per message to standard error, above the progress line if one is shown.
public enum Log {
    private struct State {
        var isVerbose = false
        var progress: String?
    }

    private static let state = Mutex(State())
    private static let eraseLine = "\r\u{1B}[K"

    public static var isTerminal: Bool { isatty(STDERR_FILENO) == 1 }

    public static func setVerbose(_ isVerbose: Bool) { state.withLock { $0.isVerbose = isVerbose } }

    public static func debug(_ message: @autoclosure () -> String) {
        if state.withLock({ $0.isVerbose }) { info(message()) }
    }

    public static func warning(_ message: String) { info("warning: " + message) }
    public static func error(_ message: String) { info("error: " + message) }

    public static func info(_ message: String) {
        // File names and tags must not forge lines or steer the terminal.
        let line = String(decoding: message.utf8.map { $0.isControl ? 0x20 : $0 }, as: UTF8.self) + "\n"
        state.withLock { state in emit(state.progress.map { eraseLine + line + $0 } ?? line) }
    }

    /// Shows a line that later calls replace, and nil removes. Only for a terminal.
    public static func showProgress(_ line: String?) {
        state.withLock { state in
            if line != state.progress { emit(eraseLine + (line ?? "")) }
            state.progress = line
        }
    }

    private static func emit(_ text: String) {
        _ = write(STDERR_FILENO, text, text.utf8.count)
    }
}
