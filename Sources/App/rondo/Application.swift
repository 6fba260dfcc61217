import Audio
import Configuration
import Desktop
import Glibc
import Helpers
import Library
import Listening
import MPDImport
import Model
import Platform
import Playback
import Service
import Store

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
        let outputs = launch.outputs.isEmpty ? [(Output.standard(), true)] : launch.outputs
        let takeover = Takeover(userData: userData, isBesideMPD: launch.isBesideMPD)
        await takeover.takeFiles(
            state: settings.stateFile, stickers: settings.stickerFile, database: settings.databaseFile,
            outputs: outputs.map(slotForTakeover))
        let playback = environment(library, userData, outputs: outputs)
        let partitions = try await Partitions(configured: settings.partitions, environment: playback)
        let ownerPassword = try dataFolder.ownerPassword()
        let playlists = StoredPlaylists(
            repository: userData.playlists, folder: settings.playlistFolder, maximumLength: settings.maximumQueueLength,
            savesAbsolutePaths: settings.savesAbsolutePaths, library: library)
        let users = UserDirectory(repository: userData.users, passwordFile: dataFolder.devicePasswords)
        let analyzer = await Analyzer(
            library: library, updater: updater, repository: userData.analyses, isAutomatic: settings.analyzes)
        let scrobblers = await Scrobblers(accountFile: dataFolder.scrobbleLogins, users: users, userData: userData)
        let service = Service(
            library: library, updater: updater, sources: sources, partitions: partitions, playlists: playlists,
            playlistFolder: settings.playlistFolder, userData: userData,
            accounts: Accounts(
                rules: settings.access, ownerPassword: ownerPassword, directory: users,
                browsers: BrowserLogins(file: dataFolder.browserLogins)),
            analyzer: analyzer, scrobblers: scrobblers)
        Task { for await _ in service.stopRequests { stopper.yield() } }
        let queueTakeover = QueueTakeover(
            takeover: takeover, partition: partitions.all[0], library: library, restoresPaused: settings.restoresPaused)

        // From here on the start cannot fail; until here, its errors have reached the terminal.
        dataFolder.note(playlistFolder: settings.playlistFolder)
        launch.pidFile?.write()
        launch.openLog()
        for notice in settings.notices { Log.info(notice) }
        launch.greet(ownerPassword: ownerPassword)
        // The scan starts first, so that the first `status` already shows it.
        await updater.start(watches: settings.updatesAutomatically, followers: [service, queueTakeover, analyzer])
        let frontEnds = FrontEnds(of: service, launch: launch)
        ServiceManager.reportReady()

        for await _ in stopRequests { break }
        ServiceManager.reportStopping()
        frontEnds.close()
        await service.stop()
        await userData.flush()
        await library.songs.flush()
        DelayedSync.flush()
        launch.cleanUp()
    }

    private func openLibrary(_ userData: UserData) async throws -> Library {
        var music = SourceMap(root: settings.musicFolder, dataFolder: settings.dataFolder)
        music.synthesis = settings.synthesis
        music.followsInsideLinks = settings.followsInsideSymlinks
        music.followsOutsideLinks = settings.followsOutsideSymlinks
        let library = try Library(
            music: music, tags: settings.tags, cueSheets: settings.cueSheets, userData: userData, tagReader: TagReader()
        )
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

    private func environment(_ library: Library, _ userData: UserData, outputs: [(Output, Bool)]) -> PlaybackEnvironment
    {
        var environment = PlaybackEnvironment(
            userData: userData, songs: library.songs,
            outputs: outputs,
            decoding: Decoding { try library.music.openMedia($0) }
        )
        environment.replayGain = settings.replayGain
        environment.maximumQueueLength = settings.maximumQueueLength
        environment.restoresPaused = settings.restoresPaused
        return environment
    }

    /// With no `mixer_type`, MPD turned an ALSA card's own volume down. That is still in force, and would count twice.
    private func slotForTakeover(_ output: Output, isEnabled: Bool) -> OutputSlot {
        let block = settings.outputs.first { $0.name == output.name }
        let usedCard = output.type == "alsa" && block.map { $0.parameters["mixer_type"] == nil } == true
        return OutputSlot(name: Text(output.name), isEnabled: isEnabled, volume: usedCard ? nil : output.volume)
    }
}
