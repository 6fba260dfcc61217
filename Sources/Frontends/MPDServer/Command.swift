import MPDProtocol
import Model
import Platform
import Service

/// A row of the one table that drives dispatch, arity, permissions and `commands`.
struct Command: Sendable {
    typealias Handler = @EventLoop (inout Arguments, Client) async throws -> Void
    /// Runs the first of a command list's lines at once, and returns what writes each one's reply. It stops before a
    /// line that it cannot take or that fails. If it throws, it has done nothing.
    typealias BatchHandler = @EventLoop (ArraySlice<Request>, Client) async throws -> [(inout Reply) -> Void]

    static let table = Dictionary(
        uniqueKeysWithValues: [
            connectionCommands, statusCommands, playbackCommands, optionCommands, queueEditCommands, queueQueryCommands,
            databaseCommands, catalogCommands, fileCommands, playlistCommands, stickerCommands, outputCommands,
            partitionCommands, browsingCommands, opinionCommands, smartPlaylistCommands, stationCommands, roomCommands,
            messageCommands, sourceCommands, userCommands, listeningCommands, migrationCommands,
        ].joined().map { ($0.name, $0) })

    /// What a command list can look up ahead for a command. It is the first argument, or else the one that follows the
    /// name of a stored playlist.
    enum NamedThing { case song, playlist, songAfterPlaylist }

    let name: Text
    let permission: Permissions
    /// Whether it concerns only the caller's own data, which users besides the owner may always change.
    let isPersonal: Bool
    let arity: ClosedRange<Int>
    /// Whether a command list with this command in it needs a transaction.
    let editsRoom: Bool
    let names: NamedThing?
    let runBatch: BatchHandler?
    let run: Handler

    init(
        _ name: Text, needs permission: Permissions, isPersonal: Bool = false, arity: ClosedRange<Int> = 0...0,
        edits: Bool = false,
        names: NamedThing? = nil, batch runBatch: BatchHandler? = nil, run: @escaping Handler
    ) {
        self.name = name
        self.permission = permission
        self.isPersonal = isPersonal
        self.arity = arity
        editsRoom = edits
        self.names = names
        self.runBatch = runBatch
        self.run = run
    }

    /// The argument that may name a song.
    var songArgument: Int? { names == .song ? 0 : names == .songAfterPlaylist ? 1 : nil }

    /// The service checks permissions too, but MPD's clients expect that refusal before any about the arguments.
    @EventLoop func check(argumentCount count: Int, session: Session) throws {
        let needed = isPersonal ? session.forOwnData(asOwner: permission) : permission
        guard session.permissions.contains(needed) else {
            let cure = session.peer == .proxied && !session.hasPassword ? "; log in with a password" : ""
            throw ServiceError(
                .needsPermission, "you don't have permission for \"\(name)\"" + cure,
                lacking: needed.subtracting(session.permissions))
        }
        if arity.contains(count) { return }
        let problem =
            arity.lowerBound == arity.upperBound ? "wrong number of" : count < arity.lowerBound ? "too few" : "too many"
        throw Ack(.argument, "\(problem) arguments for \"\(name)\"")
    }
}

extension ClosedRange<Int> {
    static func atLeast(_ count: Int) -> Self { count...Int.max }
}
