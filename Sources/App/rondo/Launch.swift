import Audio
import Configuration
import Cryptography
import Glibc
import Platform

/// What the server takes from the system before it opens any data: sockets, its identity, and the data folder's lock.
struct Launch: Sendable {
    let settings: Settings
    let outputs: [(output: Output, startsEnabled: Bool)]
    let sockets: [ListeningSocket]
    let webSockets: [ListeningSocket]
    let httpsSockets: [ListeningSocket]
    /// Nil unless the settings name a certificate.
    let certificateFiles: CertificateFiles?
    /// Whether systemd chose the addresses.
    let isSocketActivated: Bool
    /// For files that need not outlast the session.
    let runtimeFolder: FilePath
    /// Whether the server lives in a terminal, and so ends with it.
    let endsOnHangUp: Bool
    let pidFile: PIDFile?
    /// Whether an MPD on the same configuration seems to be running still.
    let isBesideMPD: Bool
    private let lock: File

    init(_ settings: Settings, environment: [String: String]) throws {
        self.settings = settings
        endsOnHangUp = Log.isTerminal && settings.logFile == nil
        Log.setVerbose(settings.isVerbose)
        if settings.logFile != nil { Log.expectFile() }
        signal(SIGPIPE, SIG_IGN)
        // Past a limit on file sizes, a write is to fail like any other.
        signal(SIGXFSZ, SIG_IGN)
        let webDescriptors = 2 * FrontEnds.webLimits.connections * FrontEnds.descriptorsPerWebConnection
        Process.raiseDescriptorLimit(to: settings.maximumConnections + webDescriptors + 1024)
        outputs = try settings.outputs.map { (try Output($0, access: settings.access), $0.isEnabled) }

        let inherited = ListeningSocket.inherited(environment: environment)
        isSocketActivated = !inherited.isEmpty
        runtimeFolder = environment["XDG_RUNTIME_DIR"].map { FilePath($0).appending("rondo") } ?? settings.dataFolder
        pidFile = settings.pidFile.map(PIDFile.init)
        isBesideMPD =
            pidFile?.namesRunningMPD == true
            || inherited.isEmpty && settings.overruledListen.contains { (try? ListeningSocket.isTaken($0)) == true }
        let sockets = inherited.isEmpty ? try ListeningSocket.open(settings.listen) : inherited
        do {
            webSockets = try Self.open(settings.webListen, isRequired: settings.webIsRequired, option: "--web-port")
            httpsSockets = try Self.open(
                settings.httpsListen, isRequired: settings.httpsIsRequired, option: "--https-port")
            try Process.dropPrivileges(user: settings.user, group: settings.group)
            // A renewal is read with the server's own rights, so a lack of them had better show now.
            certificateFiles = try settings.certificateFiles()
            lock = try DataFolder(path: settings.dataFolder).lock(
                orElse: "stop that one, or choose another folder with --data")
        } catch {
            for socket in sockets { socket.removeFile() }
            throw error
        }
        self.sockets = sockets + ListeningSocket.forOwner(beside: sockets, dataFolder: settings.dataFolder)
    }

    private static func open(_ addresses: [ListenAddress], isRequired: Bool, option: String) throws -> [ListeningSocket]
    {
        do { return try ListeningSocket.open(addresses) } catch {
            let message = "\(error.cause); choose another port for the web remote with \(option)"
            if isRequired { throw StartError(message) }
            Log.warning(message)
            return []
        }
    }

    func openLog() {
        guard let path = settings.logFile else { return }
        do {
            let file = try File(path, flags: O_WRONLY | O_CREAT | O_APPEND)
            if Log.isTerminal { Log.info("Logging to \(path)") }
            Log.redirect(to: file)
        } catch {
            Log.redirect(to: nil)
            Log.warning("\(error); logging here instead")
        }
    }

    func cleanUp() {
        for socket in sockets { socket.removeFile() }
        pidFile?.remove()
    }
}

extension Settings {
    /// Nil unless HTTPS is served with a certificate of the user's.
    func certificateFiles() throws -> CertificateFiles? {
        guard let tlsCertificate, !httpsListen.isEmpty else { return nil }
        return try CertificateFiles(certificate: tlsCertificate, key: tlsKey)
    }
}
