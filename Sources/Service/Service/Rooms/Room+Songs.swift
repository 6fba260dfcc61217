import Model
import Platform
import Playback
import SongLists

extension Room {
    public func append(_ ids: [SongID]) async throws {
        let entries = try await session.tracks.songs(ids).map { QueueEntry($0) }
        _ = try await edit(needing: .add) { try $0.insert(QueueEntries(entries)) }
    }

    /// If the current song is among the new ones, it plays on.
    public func replaceQueue(with ids: [SongID]) async throws {
        let entries = try await session.tracks.songs(ids).map { QueueEntry($0) }
        try await edit(needing: [.add, .player]) { state in
            guard entries.count <= state.maximumLength else { throw PlaybackError.queueIsFull }
            keepUnasked(state)
            let playing = state.currentEntry?.song.uri
            guard let current = state.current, let kept = entries.firstIndex(where: { $0.song.uri == playing }) else {
                state.clear()
                _ = try state.insert(QueueEntries(entries))
                return
            }
            if current + 1 < state.queue.count { try state.remove(current + 1..<state.queue.count) }
            if current > 0 { try state.remove(0..<current) }
            _ = try state.insert(QueueEntries(entries[..<kept]), at: 0)
            _ = try state.insert(QueueEntries(entries[(kept + 1)...]))
        }
    }
}
