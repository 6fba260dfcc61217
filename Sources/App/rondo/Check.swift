import Audio
import Configuration
import Glibc
import Library
import MPDImport
import Platform
import Store

/// `rondo check`: tries what a start would need, and changes nothing.
struct Check {
    private let settings: Settings
    private var isSound = true

    init(_ settings: Settings) { self.settings = settings }

    /// Returns whether all is well.
    mutating func run() async throws -> Bool {
        for notice in settings.notices { say("note", notice) }
        await checkAddresses()
        if geteuid() == 0 {
            try Process.dropPrivileges(user: settings.user, group: settings.group)
        } else if let user = settings.user, getpwnam(user)?.pointee.pw_uid != geteuid() {
            say("note", "the server would run as \(user); run this as root to check what that user may do")
        }
        await checkFiles()
        await checkOutputs()
        let devices = ALSADeviceName.all
        print(devices.isEmpty ? "\nALSA knows no devices." : "\nALSA devices, for the setting `device`:")
        for device in devices { print("  \(device.name)" + (device.about.isEmpty ? "" : "\n      \(device.about)")) }
        return isSound
    }

    /// One that is taken passes, since the server may be running.
    private mutating func checkAddresses() async {
        await check("addresses") { [settings] in
            for address in settings.listen + settings.webListen + settings.httpsListen {
                _ = try ListeningSocket.isTaken(address)
                guard case .socket(let name) = address, FilePath(name).isAbsolute, !FilePath(name).exists else {
                    continue
                }
                // Rewrapped so that the line names the folder, which its subject does not.
                do { try FilePath(name).checkCanBeCreated() } catch { throw StartError("\(error)") }
            }
        }
    }

    private mutating func checkFiles() async {
        await check("music folder \(settings.musicFolder)") { [settings] in _ = try Folder(settings.musicFolder) }
        var music = SourceMap(root: settings.musicFolder, dataFolder: settings.dataFolder)
        for (name, folder) in settings.sources.sorted(by: { $0.key < $1.key }) {
            await check("source \(name) in \(folder)") {
                try await music.trySource(named: name, in: folder)
                _ = try Folder(folder)
            }
        }
        // The start creates the data folder with all above it.
        let nearest = sequence(first: settings.dataFolder, next: \.parent).first(where: \.exists) ?? "/"
        await check("data folder \(settings.dataFolder)") { try nearest.checkIsWritableFolder() }
        if let certificate = settings.tlsCertificate {
            await check("certificate \(certificate)") { [settings] in _ = try settings.certificateFiles() }
        }
        if let folder = settings.playlistFolder {
            await check("playlist folder \(folder)") { try folder.checkIsWritableFolder() }
        }
        for case (let role, let file?) in [("log file", settings.logFile), ("pid file", settings.pidFile)] {
            await check("\(role) \(file)") { try file.exists ? file.checkIsWritable() : file.checkCanBeCreated() }
        }
        let files: [(TakeoverRepository.Part, FilePath?)] = [
            (.state, settings.stateFile), (.stickers, settings.stickerFile), (.dates, settings.databaseFile),
        ]
        for case (let part, let file?) in files {
            if case .failure(let error) = Result(catching: file.status), error.isMissingFile { continue }
            await check("MPD's \(file)") { try Takeover.check(part, in: file) }
        }
    }

    private mutating func checkOutputs() async {
        if settings.outputs.isEmpty {
            let output = Output.standard()
            await check("output \"\(output.name)\" (\(output.type))", output.probe)
        }
        for wanted in settings.outputs {
            await check(
                "output \"\(wanted.name)\" (\(wanted.type))" + (wanted.isEnabled ? "" : ", which starts disabled")
            ) {
                let output = try Output(wanted)
                guard wanted.isEnabled else { return }
                guard output.isSupported else { throw StartError("rondo has no such type") }
                try output.probe()
            }
        }
    }

    private mutating func check(_ subject: String, _ test: () async throws -> Void) async {
        do {
            try await test()
            say("ok", subject)
        } catch {
            isSound = false
            say("FAIL", "\(subject): \((error as? SystemError)?.reason ?? "\(error)")")
        }
    }

    private func say(_ verdict: String, _ message: String) {
        print(verdict + String(repeating: " ", count: 6 - verdict.count) + message)
    }
}
