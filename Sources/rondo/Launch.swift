import Audio
import Configuration
import Glibc
import MPDServer
import Platform

/// What the server takes from the system before it opens any data: sockets, its identity, and the data folder's lock.
struct Launch: Sendable {
    let settings: Settings
    let outputs: [(output: Output, startsEnabled: Bool)]
    let sockets: [ListeningSocket]
    private let lock: File

    init(_ settings: Settings, environment: [String: String]) throws {
        self.settings = settings
        Log.setVerbose(settings.isVerbose)
        signal(SIGPIPE, SIG_IGN)
        // Past a limit on file sizes, a write is to fail like any other.
        signal(SIGXFSZ, SIG_IGN)
        Process.raiseDescriptorLimit(to: settings.maximumConnections + 1024)
        outputs = try settings.outputs.map { (try Output($0), $0.isEnabled) }

        let inherited = ListeningSocket.inherited(environment: environment)
        sockets = inherited.isEmpty ? try ListeningSocket.open(settings.listen) : inherited
        do {
            try Process.dropPrivileges(user: settings.user, group: settings.group)
            lock = try Self.lock(settings.dataFolder)
        } catch {
            for socket in sockets { socket.removeFile() }
            throw error
        }
    }

    /// Called once the start can no longer fail, so that its errors reach the terminal.
    func openLogAndPIDFile() {
        do {
            if let path = settings.pidFile {
                try File(path, flags: O_WRONLY | O_CREAT | O_TRUNC).write(Array("\(getpid())\n".utf8))
            }
        } catch {
            Log.warning("\(error)")
        }
        do {
            guard let path = settings.logFile else { return }
            let file = try File(path, flags: O_WRONLY | O_CREAT | O_APPEND)
            if Log.isTerminal { Log.info("Logging to \(path)") }
            dup2(file.descriptor, STDERR_FILENO)
        } catch {
            Log.warning("\(error); logging here instead")
        }
    }

    func cleanUp() {
        for socket in sockets { socket.removeFile() }
        try? settings.pidFile?.remove()
    }

    private static func lock(_ folder: FilePath) throws -> File {
        do {
            try folder.createFolder(mode: 0o700)
            let file = try File(folder.appending("lock"), flags: O_RDWR | O_CREAT, mode: 0o600)
            try systemCall("cannot lock \(folder)") { flock(file.descriptor, LOCK_EX | LOCK_NB) }
            return file
        } catch  where error.code == EWOULDBLOCK {
            throw StartError(
                "the data folder \(folder) is locked by another rondo; stop that one, or choose another folder with --data"
            )
        } catch {
            throw StartError("\(error); choose a data folder that can be written with --data")
        }
    }
}
