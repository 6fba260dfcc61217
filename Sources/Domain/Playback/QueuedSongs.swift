import Model
import SongLists
import Store

/// Finds the library's songs for the entries of a queue. It goes by their ids, so their paths may be out of date.
struct QueuedSongs: Sendable {
    let index: SongRepository
    let register: SongRegister

    /// Brings stored entries up to date. One whose song the index lacks stays as a bare name, since the index may be
    /// about to be rebuilt, or the file rewritten.
    func refreshed(_ stored: QueueEntries) async -> QueueEntries { await stored.renewed { await refreshed(batch: $0) } }

    private func refreshed(batch: [QueueEntry]) async -> [QueueEntry] {
        var entries = batch
        var lacking: [(position: Int, id: SongID)] = []
        // Damage must not keep the server from starting, which is what rebuilds the index.
        let found = (try? await songs(of: entries)) ?? entries.map { _ in nil }
        for (position, song) in found.enumerated() {
            if let song {
                entries[position] = entries[position].refreshed(with: song)
            } else if let id = entries[position].song.id {
                lacking.append((position, id))
            }
        }
        let paths = (try? await register.paths(of: lacking.map(\.id))) ?? lacking.map { _ in nil }
        // The stored name is out of date if the server stopped before the queue had followed a move.
        for case ((let position, _), let uri?) in zip(lacking, paths) {
            entries[position].song = entries[position].song.changing { $0.uri = uri }
        }
        return entries
    }

    /// Nil for each entry whose song the index lacks.
    private func songs(of entries: [QueueEntry]) async throws -> [Song?] {
        var songs = [Song?](repeating: nil, count: entries.count)
        let ids = entries.enumerated().compactMap { position, entry in entry.song.id.map { (position, $0) } }
        for ((position, _), song) in zip(ids, try await register.songs(withIDs: ids.map(\.1), in: index)) {
            songs[position] = song
        }
        // The path has to do where the entry or the index is from before the song was registered.
        let others = entries.indices.filter { songs[$0] == nil && entries[$0].song.uri.isInLibrary }
        for case (let position, let song?) in zip(others, try await index.songs(others.map { entries[$0].song.uri })) {
            guard let id = entries[position].song.id else {
                songs[position] = song
                continue
            }
            if song.id == nil { songs[position] = song.changing { $0.id = id } }
        }
        return songs
    }

    /// What the change does to the entries, by entry: the song as it is now, or nil for one that is gone.
    @concurrent
    func differences(in entries: QueueEntries, after change: LibraryChange) async throws -> [QueueEntry.ID:
        Song?]
    {
        var differences: [QueueEntry.ID: Song?] = [:]
        let named = change.moved.union(change.removed)
        for start in stride(from: 0, to: entries.count, by: QueueEntries.batchSize) {
            let batch = entries.lazyElements(in: start..<min(start + QueueEntries.batchSize, entries.count))
            let affected = batch.filter { entry in
                if let id = entry.song.id, named.contains(id) { return true }
                return entry.song.uri.isInLibrary && change.scope.covers(entry.song.uri)
            }
            for (entry, song) in zip(affected, try await songs(of: affected)) {
                if let song {
                    if entry.refreshed(with: song) != entry { differences[entry.id] = song }
                } else if let id = entry.song.id, change.removed.contains(id) {
                    // A song that the index merely lacks stays: it may belong to a folder that is not being served.
                    differences[entry.id] = .some(nil)
                } else if let id = entry.song.id, change.moved.contains(id),
                    let uri = try await register.paths(of: [id])[0]
                {
                    // It has moved, and is being rewritten at its new place.
                    differences[entry.id] = entry.song.changing { $0.uri = uri }
                }
            }
        }
        return differences
    }
}
