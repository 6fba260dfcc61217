import Library
import Matching
import Model
import Platform
import Playback
import SongLists
import Store

/// One session's view of a room, and its way to change it.
///
/// Each change is stored before its call returns. Within a transaction, changes are stored together at `commit`, nobody
/// else's land between them, and only this view shows them until then.
@EventLoop
public final class Room {
    private struct Transaction {
        var state: RoomState
        let start = ContinuousClock.now
        /// Ends it early if one call takes too long.
        var watchdog: Task<Void, any Error>?
    }

    /// With the five seconds between two saves of the position, this stays under the ten that are promised.
    private static let longestTransaction = Duration.seconds(4)
    /// How often a transaction that has lasted longer looks whether anybody waits.
    private static let watchInterval = Duration.milliseconds(250)
    private static let mostAddedTags = 64

    let partition: Partition
    let session: Session
    private var transaction: Transaction?
    /// The commit that the watchdog has begun, until `commit` has told how it went.
    private var earlyCommit: Task<Void, any Error>?
    /// What that commit stores. The partition shows it only afterwards, and the list must see its own edits meanwhile.
    private var storingState: RoomState?
    private var frozenState: RoomState?

    init(_ partition: Partition, session: Session) {
        self.partition = partition
        self.session = session
    }

    public var name: Text { partition.name }

    // MARK: Reading

    public var state: RoomState {
        get throws(ServiceError) {
            try session.require(.read)
            return currentState
        }
    }

    /// Nil when stopped.
    public func progress(in state: RoomState) -> RoomProgress? { partition.progress(in: state) }

    /// Why the last song or output failed.
    public func failure(in state: RoomState) -> String? { state.error.map(session.withoutServerFolders) }

    /// What a client has chosen, or else the configuration.
    public func replayGainMode(in state: RoomState) -> ReplayGainMode {
        session.service.partitions.environment.replayGainMode(in: state)
    }

    /// How long the room has played since the server started.
    public var playTime: Duration { partition.playTime }

    /// The positions of the entries that match.
    public func search(_ queue: RoomQueue, for query: SongQuery) async throws -> ArraySlice<Int> {
        let members = try await session.library.catalog.members(namedIn: query.filter)
        return try await ThreadPool.computation.run { [entries = queue.entries] in
            let matcher = try SongMatcher(query.filter, members: members)
            var reader = QueueEntries.Reader(entries)
            return try query.positions(among: entries.possibleMatches(of: matcher), matcher: matcher) {
                reader.entry(at: $0)
            }
        }
    }

    var currentState: RoomState { transaction?.state ?? storingState ?? frozenState ?? partition.state }

    // MARK: Changing

    /// Changes what plays, the options, the volume, or the order and length of the queue.
    public func control(_ change: (inout RoomState) throws -> Void) async throws {
        try await edit(needing: .player, change)
    }

    /// Returns the id of the first new entry. `position` chooses the place; nil is the end.
    ///
    /// The songs are fetched before the room is locked, so that a slow search holds up nobody. The place is chosen both
    /// before and after, so that a bad one is reported without that work.
    @discardableResult
    public func enqueue(_ selection: Selection, at position: (RoomState) throws -> Int?) async throws -> QueueEntry.ID?
    {
        try session.require(.add)
        _ = try position(currentState)
        let entries = try await session.entries(in: selection)
        return try await edit(needing: .add) { state in
            let id = try state.insert(entries, at: position(state))
            if case .playlist(let name, _) = selection {
                state.noteLoaded(playlist: SongURI(name).withoutCredentials.text)
            }
            return id
        }
    }

    /// `target` chooses the song and the place in it.
    public func seek(to target: (RoomState) throws -> (position: Int, offset: Duration)) async throws {
        try await control { state in
            let (position, offset) = try target(state)
            if position == state.current, progress(in: state)?.isSeekable == false { throw PlaybackError.notSeekable }
            try state.seek(at: position, to: offset)
        }
    }

    /// Has an entry play only a part of its song.
    public func setRange(_ range: TimeRange, of id: QueueEntry.ID) async throws {
        try await edit(needing: .add) { try $0.setRange(range, of: id) }
    }

    /// Only a stream's entry takes tags.
    public func addTag(_ tag: Tag, value: Text, to id: QueueEntry.ID) async throws {
        try await edit(needing: .add) { state in
            guard try state.queue[state.position(of: id)].song.fields.metadata.tags.count < Self.mostAddedTags else {
                throw ServiceError(.invalid, "Over the limit of \(Self.mostAddedTags) tags for one entry")
            }
            try state.editTags(of: id) { if !value.isEmpty { $0.append(TagValue(tag, value)) } }
        }
    }

    /// Nil removes all.
    public func removeTag(_ tag: Tag?, from id: QueueEntry.ID) async throws {
        try await edit(needing: .add) { try $0.editTags(of: id) { $0.removeAll { tag == nil || $0.tag == tag } } }
    }

    /// What `change` did before it threw stays done.
    func edit<Value>(needing permission: Permissions, _ change: (inout RoomState) throws -> Value) async throws -> Value
    {
        try session.require(permission)
        // No change may be stored after earlier ones that could not be.
        if let earlyCommit { try await earlyCommit.value }
        let standsAlone = transaction == nil
        if standsAlone { transaction = Transaction(state: await partition.begin()) }
        // With no second reference to it, the state changes in place.
        guard var edited = transaction.take() else { throw CancellationError() }
        let result = Result { try edited.state.perform(change) }
        transaction = edited
        if standsAlone, let finished = transaction.take() { try await store(finished) }
        return try result.get()
    }

    // MARK: Transactions

    /// Whether a `commit` is owed.
    public var isInTransaction: Bool { transaction != nil || earlyCommit != nil }

    /// Whether the transaction has kept others waiting for so long that it should be committed and begun again.
    public var isTransactionOverdue: Bool {
        if earlyCommit != nil { return true }
        guard partition.isWanted, let transaction else { return false }
        return transaction.start.duration(to: .now) > Self.longestTransaction
    }

    /// Waits until the room is free. The caller must `commit`, whether or not it changes anything.
    ///
    /// If the transaction falls overdue while the caller waits for something else, its changes are stored at once.
    public func beginTransaction() async {
        transaction = Transaction(state: await partition.begin())
        transaction?.watchdog = Task {
            try await Task.sleep(for: Self.longestTransaction)
            while !Task.isCancelled, !isTransactionOverdue { try await Task.sleep(for: Self.watchInterval) }
            guard !Task.isCancelled, let finished = transaction.take() else { return }
            storingState = finished.state
            earlyCommit = Task {
                defer { storingState = nil }
                try await store(finished)
            }
        }
    }

    /// Does nothing outside a transaction. If it throws, none of the transaction's changes has been made.
    public func commit() async throws {
        if let early = earlyCommit.take() { return try await early.value }
        if let finished = transaction.take() { try await store(finished) }
    }

    private func store(_ finished: Transaction) async throws {
        finished.watchdog?.cancel()
        let startsSong = finished.state.start != partition.state.start
        try await partition.commit(finished.state)
        if startsSong { await partition.waitUntilSongIsOpen() }
    }

    /// Keeps this view as it is now, whatever others change, until `unfreeze`.
    public func freeze() { frozenState = currentState }

    public func unfreeze() { frozenState = nil }
}
