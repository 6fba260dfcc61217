import Audio
import Configuration
import Glibc
import HTTPServing
import Library
import MPDServer
import Model
import Platform
import Playback
import Store
import Tags
import WebRemote

/// Wires the parts together, and runs them until it is told to stop.
@EventLoop
struct Application {
    private let launch: Launch
    private var settings: Settings { launch.settings }

    init(_ launch: Launch) { self.launch = launch }

    func run() async throws {
        do {
            try await serve()
        } catch  where error.showsDamage {
            // A queue's log can be wrong in a sound file. That is on record now, so this attempt sets it aside.
            try await serve()
        }
    }

    private func serve() async throws {
        let (stopRequests, stopper) = AsyncStream.makeStream(of: Void.self)
        let signals = [
            Process.on(SIGTERM) { stopper.yield() }, Process.on(SIGINT) { stopper.yield() },
            // logrotate sends this, and so does a terminal that closes.
            Process.on(SIGHUP) { [launch] in if launch.endsOnHangUp { stopper.yield() } else { launch.openLog() } },
        ]
        defer { withExtendedLifetime(signals) {} }

        let dataFolder = DataFolder(path: settings.dataFolder)
        let userData = try UserData(at: dataFolder.userData)
        let library = try await openLibrary(userData)
        let updater = Updater(library: library)
        let sources = SourceManager(library: library, updater: updater)
        try await sources.start(configured: settings.sources)
        let crashGuard = CrashGuard(record: settings.dataFolder.appending("crashes"))
        var playback = environment(library, userData)
        if crashGuard.lastCrashIsUnexplained { playback.restoresPaused = true }
        let partitions = try await Partitions(configured: settings.partitions, environment: playback)
        let ownerPassword = try launch.ownerPassword()
        let server = Server(
            settings: settings, ownerPassword: ownerPassword, library: library, userData: userData,
            updater: updater, sources: sources, partitions: partitions)
        server.onKill = { stopper.yield() }

        // From here on the start cannot fail; until here, its errors have reached the terminal.
        dataFolder.note(playlistFolder: settings.playlistFolder)
        launch.writePIDFile()
        launch.openLog()
        for notice in settings.notices { Log.info(notice) }
        greet(ownerPassword: ownerPassword)
        if crashGuard.lastCrashIsUnexplained { Log.warning("The last run crashed, so playback is not resumed") }
        // The scan starts first, so that the first `status` already shows it.
        await updater.start(watches: settings.updatesAutomatically)
        server.accept(on: launch.sockets)
        serveWeb(WebRemote(server: server, library: library, access: settings.access, hosts: settings.webHosts))

        for await _ in stopRequests { break }
        await server.stop()
        await userData.flush()
        crashGuard.forgive()
        launch.cleanUp()
    }

    private func openLibrary(_ userData: UserData) async throws -> Library {
        var music = SourceMap(root: settings.musicFolder, dataFolder: settings.dataFolder)
        music.followsInsideLinks = settings.followsInsideSymlinks
        music.followsOutsideLinks = settings.followsOutsideSymlinks
        let library = try Library(music: music, tags: settings.tags, userData: userData, tagReader: TagReader())
        // A folder that has been served before and is missing now is a disk that is away, not a typing mistake.
        if settings.musicFolderIsRequired, (try? await library.songs.indexedRoot()) != music.root {
            do {
                _ = try Folder(music.root)
            } catch {
                throw StartError(
                    "cannot read the music folder \(music.root): \(error.reason); name a folder that holds your music")
            }
        }
        return library
    }

    private func environment(_ library: Library, _ userData: UserData) -> PlaybackEnvironment {
        var environment = PlaybackEnvironment(
            queues: userData.queues, songs: library.songs,
            outputs: launch.outputs.isEmpty ? [(Output.standard(), true)] : launch.outputs,
            source: { library.music.audio(of: $0) }
        )
        environment.replayGain = settings.replayGain
        environment.maximumQueueLength = settings.maximumQueueLength
        environment.restoresPaused = settings.restoresPaused
        return environment
    }

    /// It is never stopped, since that would wait for a download from a share that hangs.
    private func serveWeb(_ remote: WebRemote) {
        if launch.webSockets.isEmpty { return }
        do { _ = Unmanaged.passRetained(try HTTPServer(remote, on: launch.webSockets)) } catch {
            Log.warning("\(error)")
        }
    }

    private func greet(ownerPassword: Text) {
        Log.info("rondo \(Invocation.version) serves \(settings.musicFolder)")
        Log.info("Listening on \(launch.sockets.filter { !$0.isForOwner }.map(\.description).joined(separator: ", "))")
        // A log is read by more people than a terminal.
        let key =
            Log.isTerminal
            ? "#owner="
                + ownerPassword.bytes.map {
                    $0.isLetter || $0.isDigit ? String(Unicode.Scalar($0)) : "%" + String($0, radix: 16)
                }.joined() : ""
        var shown: Set<String> = []
        for authority in launch.webSockets.flatMap(\.authorities) where shown.insert(authority).inserted {
            Log.info("Web remote: http://\(authority)/\(key)")
        }
        if !launch.sockets.contains(where: \.isPublic) {
            Log.info("Only this machine can connect. To let a phone on your network in, start with --listen any")
        }
    }
}
