import Library
import Listening
import Model
import Platform
import Playback
import Store

/// The application: one library and its rooms. It is all that a front end is given, and is used through sessions.
@EventLoop
public final class Service {
    /// What has changed, whoever changed it.
    public let events = Broadcaster<Event>()
    /// Yields when a client asks the server to stop.
    public let stopRequests: AsyncStream<Void>

    let library: Library
    let updater: Updater
    let sources: SourceManager
    let partitions: Partitions
    let playlists: StoredPlaylists
    let playlistFolder: FilePath?
    let userData: UserData
    let stickers: StickerRepository
    let artwork: Artwork
    let covers: Covers
    let accounts: Accounts
    let analyzer: Analyzer
    let scrobblers: Scrobblers
    let playLog: PlayLog
    let roomPlays: RoomPlays
    let sleepTimers: SleepTimers
    let smartFiles: SmartPlaylistFiles
    let start = ContinuousClock.now
    let stopper: AsyncStream<Void>.Continuation

    var nowPlaying: [UserID: [NowPlaying]] = [:]
    /// By room.
    var formerQueues: [Text: FormerQueue] = [:]
    var artistsVersion = 0
    /// Rips often come with a playlist file for each album, and reading thousands takes seconds.
    var libraryPlaylists: Task<[LibraryPlaylist], any Error>?

    private var subscriptions: [Subscription] = []

    public init(
        library: Library, updater: Updater, sources: SourceManager, partitions: Partitions,
        playlists: StoredPlaylists, playlistFolder: FilePath?, userData: UserData, accounts: Accounts,
        analyzer: Analyzer, scrobblers: Scrobblers
    ) {
        self.library = library
        self.updater = updater
        self.sources = sources
        self.partitions = partitions
        self.playlists = playlists
        self.playlistFolder = playlistFolder
        self.userData = userData
        stickers = userData.stickers
        self.accounts = accounts
        artwork = Artwork(library: library)
        covers = Covers(library: library, cacheBytes: 16 << 20, store: ThumbnailStore(in: library.music.dataFolder))
        self.analyzer = analyzer
        self.scrobblers = scrobblers
        playLog = PlayLog(userData: userData, scrobblers: scrobblers, events: events)
        roomPlays = RoomPlays(partitions: partitions, userData: userData, log: playLog)
        sleepTimers = SleepTimers(partitions: partitions, events: events)
        smartFiles = SmartPlaylistFiles(library: library, folder: playlistFolder)
        (stopRequests, stopper) = AsyncStream.makeStream()

        subscriptions = [
            partitions.events.listen { [events] in events.send(Event($0)) },
            partitions.events.listen(roomPlays.follow),
            partitions.events.listen(sleepTimers.follow),
            partitions.events.listen(Autoplayer(partitions: partitions, radio: radio(of: .owner)).follow),
            // The songs of smart playlists follow ratings and plays.
            events.listen { [weak events, smartFiles] in
                if case .stickers = $0, smartFiles.areInUse { events?.send(.playlists) }
            },
            updater.events.listen { [weak self, events] changes in
                self?.libraryPlaylists = nil
                self?.smartFiles.forget()
                self?.artistsVersion += 1
                if changes.contains(.update) { events.send(.update) }
                if changes.contains(.database) { events.send(.library) }
            },
        ]
    }

    /// Whether this peer may connect at all, if only to give a password.
    public nonisolated func admits(_ peer: Peer) -> Bool { accounts.permissions(for: peer) != nil }

    /// A session with what the settings give this peer before it logs in. Nil if it is not admitted.
    public func session(for peer: Peer) -> Session? {
        accounts.permissions(for: peer).map { Session(service: self, peer: peer, permissions: $0) }
    }

    /// A session that may do everything. Nil unless the peer is the server's own user, or root.
    public func ownerSession(for peer: Peer) -> Session? {
        peer.isOwner ? Session(service: self, peer: peer, permissions: .all) : nil
    }

    /// Ends the update that is running, stores each room's position and closes the outputs.
    public func stop() async {
        updater.cancel()
        analyzer.stop()
        scrobblers.stop()
        await partitions.close()
        await roomPlays.flush()
    }
}

extension Service: LibraryFollower {
    public func follow(_ change: LibraryChange) async throws {
        try await partitions.follow(change)
        let hadSmartPlaylists = smartFiles.areInUse
        smartFiles.forget()
        // Reading them now tells the log of bad rules.
        let hasSmartPlaylists = try await !smartFiles.all().isEmpty
        if try await playlists.follow(change) || hadSmartPlaylists || hasSmartPlaylists { events.send(.playlists) }
    }
}
