import Model
import Platform
import Playback
import SongLists

/// A room as it was before its queue was cleared or replaced.
struct FormerQueue {
    let state: RoomState
    let elapsed: Duration
    let time = ContinuousClock.now
}

extension Room {
    /// A longer queue is kept only on request, since clients clear one also to free its memory.
    private static let longestKeptUnasked = 10_000
    private static let keptFor = Duration.seconds(3600)

    /// The length of the queue that `restoreQueue` would bring back.
    public var restorableSongs: Int {
        get throws(ServiceError) {
            try session.require(.read)
            return former?.state.queue.count ?? 0
        }
    }

    public func clear() async throws {
        try await control { state in
            keepUnasked(state)
            state.clear()
        }
    }

    /// Notes the queue, its song and its place for `restoreQueue`.
    public func keepQueue() throws(ServiceError) {
        try session.require(.player)
        keep(currentState)
    }

    /// The queue that it replaces is kept in turn. Songs that have left the library meanwhile are left out.
    public func restoreQueue() async throws {
        guard let former else { throw ServiceError(.notFound, "There is no queue to bring back") }
        let old = former.state
        let entries = try await refreshed(old.queue.entries)
        let position = old.currentEntry.flatMap { entries.position(of: $0.id) }
        try await control { state in
            self.former = nil
            keep(state)
            state.clear()
            state.setOptions { $0.isRandom = false }
            try state.insert(entries)
            if let position, old.transport != .stop {
                let isLive = entries[position].song.duration == nil
                try state.seek(at: position, to: isLive ? .zero : former.elapsed)
                state.setPaused(old.transport == .pause)
            }
            state.setOptions { $0.isRandom = old.options.isRandom }
        }
    }

    func keepUnasked(_ state: RoomState) {
        if state.queue.count <= Self.longestKeptUnasked {
            keep(state)
        } else if former?.state.queue.version != state.queue.version {
            former = nil
        }
    }

    private var former: FormerQueue? {
        get { session.service.formerQueues[name] }
        set { session.service.formerQueues[name] = newValue }
    }

    private func keep(_ state: RoomState) {
        guard state.queue.count > 0 else { return }
        let isFirst = former == nil
        former = FormerQueue(state: state, elapsed: progress(in: state)?.elapsed ?? .zero)
        guard isFirst else { return }
        Task { [service = session.service, name] in
            while let time = service.formerQueues[name]?.time, time + Self.keptFor > .now {
                try await Task.sleep(until: time + Self.keptFor)
            }
            service.formerQueues[name] = nil
        }
    }

    private func refreshed(_ entries: QueueEntries) async throws -> QueueEntries {
        try await entries.renewed { [library = session.library] batch in
            var songs = try await library.songs(withIDs: batch.compactMap(\.song.id))[...]
            return batch.map { entry in entry.song.id == nil ? entry : songs.popFirst()?.map(entry.refreshed) }
        }
    }
}
