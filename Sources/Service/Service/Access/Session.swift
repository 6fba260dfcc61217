import Library
import Model
import Platform

/// One caller's way into the service. Every call checks the caller's rights, and raises its own event.
@EventLoop
public final class Session {
    public let peer: Peer
    /// Whose playlists and stickers it sees. That is the owner, unless an app has logged in as another.
    public let user: User
    public private(set) var permissions: Permissions
    /// Whether the caller has given one of the configured passwords, or the one in the file owner-password.
    public internal(set) var hasPassword = false
    /// Stands for the password that `logIn` was given.
    public private(set) var ticket: String?

    let service: Service
    var prefetched = Prefetched()
    /// What has been handed over for a migration.
    var foreignLibrary = ForeignLibrary()

    init(service: Service, peer: Peer, permissions: Permissions, user: User = .owner) {
        self.user = user
        self.service = service
        self.peer = peer
        self.permissions = permissions
    }

    public var songs: Songs { Songs(session: self) }
    public var files: Files { Files(session: self) }
    public var media: Media { Media(session: self) }
    public var playlists: Playlists { Playlists(session: self) }
    public var rooms: Rooms { Rooms(session: self) }
    public var sources: Sources { Sources(session: self) }
    public var stickers: Stickers { Stickers(session: self) }

    /// Albums, artists and genres.
    public var catalog: AlbumsAndArtists {
        get throws(ServiceError) {
            try require(.read)
            return library.catalog
        }
    }

    /// How long the server has been running.
    public var uptime: Duration { service.start.duration(to: .now) }

    /// Whether `logIn` would wait first, because of wrong passwords.
    public var isLoginDelayed: Bool { service.accounts.mustWaitToGuess(peer) }

    /// The password's permissions take the place of those that the session had.
    public func logIn(with password: Text) async throws {
        guard user == .owner else { throw ServiceError(.forbidden, "Another user is logged in; log out first") }
        permissions = try await service.accounts.permissions(forPassword: password, from: peer)
        hasPassword = true
        ticket = service.accounts.ticket(for: password)
    }

    public func stopServer() throws(ServiceError) {
        try require(.admin)
        guard hasPassword || peer.isOnThisMachine else {
            throw ServiceError(.needsOwner, "kill needs a password, or a client on the server's machine")
        }
        service.stopper.yield()
    }

    /// Where the music and the stored playlists are, for a program that can open them itself.
    public func serverFolders() throws(ServiceError) -> (music: FilePath, playlists: FilePath?) {
        try require(.admin)
        guard peer.isLocal else { throw ServiceError(.forbidden, "Command only permitted to local clients") }
        return (library.music.root, service.playlistFolder)
    }

    /// What to tell this caller of an error that one of its calls, or a value that it was given, has thrown.
    public func explain(_ error: any Error) -> ServiceError {
        let failure = ServiceError(error)
        return ServiceError(failure.kind, withoutServerFolders(failure.message), lacking: failure.lacking)
    }

    public func require(_ needed: Permissions) throws(ServiceError) {
        guard permissions.contains(needed) else { throw .needs(needed.subtracting(permissions)) }
    }

    var library: Library { service.library }

    /// Under the default settings every guest has `admin`, so that alone does not make an owner.
    public var isOwner: Bool { permissions.contains(.admin) && (peer.isOwner || hasPassword) }

    func requireOwner() throws(ServiceError) {
        guard isOwner else {
            throw ServiceError(
                .needsOwner,
                "Only the server's owner may do this: use `rondo source`, or the password in the file owner-password")
        }
    }

    /// Where things lie on the server is the owner's business, so others read a name in place of each folder. Callers
    /// on the Unix socket can ask for all but the sources' anyway.
    func withoutServerFolders(_ message: String) -> String {
        if isOwner { return message }
        let music = library.music
        var names: [(folder: FilePath, name: Text)] = music.sources.map { ($0.folder, $0.name) }
        if !peer.isLocal {
            names += [(music.root, "[music]"), (music.dataFolder, "[data]")]
            if let folder = service.playlistFolder { names.append((folder, "[playlists]")) }
        }
        // One folder may lie inside another.
        let longestFirst = names.filter { $0.folder != "/" }.sorted { $0.folder.bytes.count > $1.folder.bytes.count }
        let bytes = longestFirst.reduce(Array(message.utf8)) { $0.replacing($1.folder.bytes, with: $1.name.bytes) }
        return String(decoding: bytes, as: UTF8.self)
    }
}
