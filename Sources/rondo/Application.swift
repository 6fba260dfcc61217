import Audio
import Configuration
import Library
import MPDServer
import Model
import Platform
import Playback
import Store
import Tags

/// Wires the parts together, and runs them until it is told to stop.
@EventLoop
struct Application {
    private let launch: Launch
    private var settings: Settings { launch.settings }

    init(_ launch: Launch) { self.launch = launch }

    func run() async throws {
        let (stopRequests, stopper) = AsyncStream.makeStream(of: Void.self)
        let signals = Process.onTermination { stopper.yield() }
        defer { withExtendedLifetime(signals) {} }

        let userData = try UserData(at: settings.dataFolder.appending("user.db"))
        let library = try await openLibrary(history: userData.history)
        launch.openLogAndPIDFile()
        for notice in settings.notices { Log.info(notice) }
        let partitions = try await Partitions(
            configured: settings.partitions, environment: environment(library, userData))
        let server = Server(settings: settings, library: library, userData: userData, partitions: partitions)
        server.onKill = { stopper.yield() }
        greet()
        // The scan starts first, so that the first `status` already shows it.
        if try await !library.songs.isComplete() || settings.updatesAutomatically { try server.updater.update(.root) }
        server.accept(on: launch.sockets)

        for await _ in stopRequests { break }
        await server.stop()
        await userData.flush()
        launch.cleanUp()
    }

    private func openLibrary(history: HistoryRepository) async throws -> Library {
        let music = MusicFolder(
            root: settings.musicFolder, followsInsideLinks: settings.followsInsideSymlinks,
            followsOutsideLinks: settings.followsOutsideSymlinks)
        let index = settings.dataFolder.appending("index.db")
        // A mistyped folder must not cost the index of the right one, so this comes before the index is opened.
        // A known folder that is missing is a disk that is away.
        if settings.musicFolderIsRequired, !Library.hasIndex(of: music, tags: settings.tags, at: index) {
            do {
                _ = try music.root.items { _ in false }
            } catch {
                throw StartError(
                    "cannot read the music folder \(music.root): \(error.reason); name a folder that holds your music")
            }
        }
        return try Library(music: music, tags: settings.tags, index: index, history: history, tagReader: TagReader())
    }

    private func environment(_ library: Library, _ userData: UserData) -> PlaybackEnvironment {
        var environment = PlaybackEnvironment(
            queues: userData.queues, songs: library.songs,
            outputs: launch.outputs.isEmpty ? [(Output.standard(), true)] : launch.outputs, source: library.music.source
        )
        environment.replayGain = settings.replayGain
        environment.maximumQueueLength = settings.maximumQueueLength
        environment.restoresPaused = settings.restoresPaused
        return environment
    }

    private func greet() {
        Log.info("rondo \(Invocation.version) serves \(settings.musicFolder)")
        Log.info("Listening on \(launch.sockets.map(\.description).joined(separator: ", "))")
        if !launch.sockets.contains(where: \.isPublic) {
            Log.info("Only this machine can connect. To let a phone on your network in, start with --listen any")
        }
    }
}
