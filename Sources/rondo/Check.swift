import Audio
import Configuration
import Glibc
import Platform

/// `rondo check`: tries what a start would need, and changes nothing.
struct Check {
    private let settings: Settings
    private var isSound = true

    init(_ settings: Settings) { self.settings = settings }

    /// Returns whether all is well.
    mutating func run() throws -> Bool {
        for notice in settings.notices { say("note", notice) }
        if geteuid() == 0 {
            try Process.dropPrivileges(user: settings.user, group: settings.group)
        } else if let user = settings.user, getpwnam(user)?.pointee.pw_uid != geteuid() {
            say("note", "the server would run as \(user); run this as root to check what that user may do")
        }
        checkFiles()
        checkOutputs()
        let devices = ALSADeviceName.all
        print(devices.isEmpty ? "\nALSA knows no devices." : "\nALSA devices, for the setting `device`:")
        for device in devices { print("  \(device.name)" + (device.about.isEmpty ? "" : "\n      \(device.about)")) }
        return isSound
    }

    private mutating func checkFiles() {
        check("music folder \(settings.musicFolder)") { [settings] in _ = try Folder(settings.musicFolder) }
        for (name, folder) in settings.sources.sorted(by: { $0.key < $1.key }) {
            check("source \(name) in \(folder)") { _ = try Folder(folder) }
        }
        // The start creates the data folder with all above it.
        let nearest = sequence(first: settings.dataFolder, next: \.parent).first(where: \.exists) ?? "/"
        check("data folder \(settings.dataFolder)") { try Self.checkWritable(folder: nearest) }
        if let folder = settings.playlistFolder {
            check("playlist folder \(folder)") { try Self.checkWritable(folder: folder) }
        }
        for case (let role, let file?) in [("log file", settings.logFile), ("pid file", settings.pidFile)] {
            check("\(role) \(file)") {
                if file.exists { try Self.checkWritable(file) } else { try Self.checkWritable(folder: file.parent) }
            }
        }
        for case let file? in [settings.stateFile, settings.stickerFile, settings.databaseFile] {
            if case .failure(let error) = Result(catching: file.status), error.isMissingFile {
                continue
            }
            check("MPD's \(file)") { _ = try File(reading: file) }
        }
    }

    private mutating func checkOutputs() {
        if settings.outputs.isEmpty {
            let output = Output.standard()
            check("output \"\(output.name)\" (\(output.type))", output.probe)
        }
        for wanted in settings.outputs {
            check("output \"\(wanted.name)\" (\(wanted.type))" + (wanted.isEnabled ? "" : ", which starts disabled")) {
                let output = try Output(wanted)
                guard wanted.isEnabled else { return }
                guard output.isSupported else { throw StartError("rondo has no such type") }
                try output.probe()
            }
        }
    }

    private mutating func check(_ subject: String, _ test: () throws -> Void) {
        do {
            try test()
            say("ok", subject)
        } catch {
            isSound = false
            say("FAIL", "\(subject): \((error as? SystemError)?.reason ?? "\(error)")")
        }
    }

    private func say(_ verdict: String, _ message: String) {
        print(verdict + String(repeating: " ", count: 6 - verdict.count) + message)
    }

    private static func checkWritable(folder: FilePath) throws {
        _ = try Folder(folder)
        try checkWritable(folder)
    }

    private static func checkWritable(_ path: FilePath) throws {
        try systemCall("Failed to access \(path)") { path.withCString { access($0, W_OK) } }
    }
}
