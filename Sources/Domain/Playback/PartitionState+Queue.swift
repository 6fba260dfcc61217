import Model
import SongLists

// Edits to the queue. Playback follows the current song wherever it goes.
extension PartitionState {
    /// Inserts as many as fit, and returns the id of the first.
    @discardableResult
    public mutating func insert(_ entries: QueueEntries, at position: Int? = nil) throws(PlaybackError) -> QueueEntry
        .ID?
    {
        let position = position ?? queue.count
        guard (0...queue.count).contains(position) else { throw .badPosition }
        let room = max(0, maximumLength - queue.count)
        var fitting = entries
        if room < entries.count { fitting.apply(.replace(room..<entries.count, with: [])) }
        var added = QueueEntries()
        if !fitting.isEmpty {
            // The next song may be in the player's buffer already, so new ones come after it.
            let settled = (transport == .stop || isLastOfRound ? current : next ?? current).map { queue.id(at: $0) }
            added = queue.insert(fitting, at: position)
            order?.insert(added.labels(in: added.indices), after: settled)
            if let current, current >= position { self.current = current + added.count }
            mustBeStored = true
        }
        guard fitting.count == entries.count else { throw .queueIsFull }
        return added.isEmpty ? nil : added.label(at: 0).id
    }

    /// Takes MPD's queue, and returns how many entries fit. It goes behind one that a client has begun meanwhile.
    public mutating func takeOver(
        _ entries: [QueueEntry], current: Int?, elapsed: Duration, as transport: Transport, from playlist: Text
    ) -> Int {
        let start = queue.count
        // A queue that is too long keeps what fits, and the caller learns how much that was.
        _ = try? insert(QueueEntries(entries))
        if start == 0 {
            lastPlaylist = playlist
            resume(at: current, elapsed: elapsed, as: transport)
        }
        mustBeStored = true
        endsTakeover = true
        return queue.count - start
    }

    public mutating func noteLoaded(playlist name: Text) {
        lastPlaylist = name
        mustBeStored = true
    }

    public mutating func remove(_ range: Range<Int>) throws(PlaybackError) {
        let range = try clipped(range)
        if range.isEmpty { return }
        mustBeStored = true
        guard let playing = current, range.contains(playing), transport != .stop else { return discard(range) }
        discard(playing + 1..<range.upperBound)
        discard(range.lowerBound..<playing)
        let leaving = range.lowerBound
        let following = successor(of: leaving, honoringSingle: true).flatMap { $0 == leaving ? nil : $0 }
        if let following, transport == .play {
            moveOn(to: following)
        } else {
            halt()
            current = following
        }
        discard(leaving..<leaving + 1)
    }

    public mutating func clear() {
        halt()
        discard(queue.entries.indices)
        queue.isTouched = true
        noteLoaded(playlist: "")
    }

    /// `destination` is where the range starts afterwards.
    public mutating func move(_ range: Range<Int>, to destination: Int) throws(PlaybackError) {
        guard range.lowerBound < queue.count, (1...queue.count).contains(range.upperBound),
            (0...queue.count - range.count).contains(destination)
        else { throw .badPosition }
        if destination == range.lowerBound { return }
        queue.apply(.move(range, to: destination))
        current = current.map { position in
            if range.contains(position) { return destination + position - range.lowerBound }
            let withoutRange = position >= range.upperBound ? position - range.count : position
            return withoutRange >= destination ? withoutRange + range.count : withoutRange
        }
        mustBeStored = true
    }

    public mutating func swap(_ first: Int, _ second: Int) throws(PlaybackError) {
        guard [first, second].allSatisfy(queue.entries.indices.contains) else { throw .badPosition }
        let one = queue[first]
        let other = queue[second]
        queue.update(at: first) { $0 = other }
        queue.update(at: second) { $0 = one }
        current = current == first ? second : current == second ? first : current
        mustBeStored = true
    }

    /// A song that is playing within the range comes first.
    public mutating func shuffle(_ range: Range<Int>) throws(PlaybackError) {
        let range = try clipped(range)
        if range.count < 2 { return }
        if transport == .stop { current = nil }
        var shuffled = range
        if let playing = current, range.contains(playing) {
            queue.apply(.move(playing..<playing + 1, to: range.lowerBound))
            current = range.lowerBound
            shuffled = range.dropFirst()
        }
        queue.apply(.shuffle(shuffled, seed: Int(truncatingIfNeeded: random.next())))
        mustBeStored = true
    }

    /// The ranges must lie within the queue.
    public mutating func setPriority(_ priority: UInt8, in ranges: [Range<Int>]) {
        let currentID = currentEntry?.id
        let currentPriority = currentEntry?.priority ?? 0
        var changed: [(entry: QueueEntries.Label, hasRisen: Bool)] = []
        for range in ranges.withoutOverlaps {
            queue.isTouched = true
            mustBeStored = true
            // Entries that have the priority already must not show in `plchanges`, so each run of others is one edit.
            for run in queue.entries.labels(in: range).split(whereSeparator: { $0.priority == priority }) {
                let positions = range.lowerBound + run.startIndex..<range.lowerBound + run.endIndex
                let entries = queue.entries.entries(in: positions, withPriority: priority)
                for (old, new) in zip(run, entries.labels(in: entries.indices)) {
                    changed.append((new, hasRisen: priority > max(old.priority, currentPriority)))
                }
                queue.apply(.replace(positions, with: entries))
            }
        }
        if !changed.isEmpty { order?.reprioritize(changed, current: currentID) }
    }

    public mutating func setRange(_ range: TimeRange, of id: QueueEntry.ID) throws(PlaybackError) {
        let position = try position(of: id)
        guard transport == .stop || position != current else { throw .entryIsPlaying }
        var range = range
        if let length = queue[position].song.fileLength {
            guard range.start <= length else { throw .badStart }
            if range.end ?? length >= length { range.end = nil }
        }
        queue.update(at: position) { entry in
            entry.song = entry.song.changing { $0.range = range }
            entry.overrides.insert(.range)
        }
        mustBeStored = true
    }

    /// Only a stream's tags can be edited.
    public mutating func editTags(of id: QueueEntry.ID, _ edit: (inout [TagValue]) -> Void) throws(PlaybackError) {
        let position = try position(of: id)
        guard queue[position].song.uri.isStream else { throw .entryIsLocal }
        queue.update(at: position) { $0.song = $0.song.changing { edit(&$0.metadata.tags) } }
        mustBeStored = true
    }

    /// Takes in what the library now knows, by entry; nil for a song that is gone. One that is playing plays on.
    mutating func refresh(with songs: [QueueEntry.ID: Song?]) {
        var gone: [Range<Int>] = []
        var changed: [Range<Int>] = []
        for (position, entry) in queue.entries.labels(in: queue.entries.indices).enumerated() {
            guard let found = songs[entry.id] else { continue }
            if found != nil {
                changed.extend(to: position)
            } else if position != current || transport == .stop {
                gone.extend(to: position)
            }
        }
        for range in changed {
            let entries = queue.entries.lazyElements(in: range).lazy.map { entry in
                songs[entry.id]?.map(entry.refreshed) ?? entry
            }
            queue.apply(.replace(range, with: QueueEntries(entries)))
        }
        var order = order.take()
        order?.remove(gone.flatMap(queue.entries.labels))
        for range in gone.reversed() { discard(range) }
        self.order = order
    }

    /// Removes entries that are not playing.
    mutating func discard(_ range: Range<Int>) {
        if range.isEmpty { return }
        if order != nil { order?.remove(queue.entries.labels(in: range)) }
        queue.apply(.replace(range, with: []))
        current = current.flatMap { range.contains($0) ? nil : $0 >= range.upperBound ? $0 - range.count : $0 }
    }
}

extension [Range<Int>] {
    /// Adds a position after all the others, to the last range if that ends just before it.
    fileprivate mutating func extend(to position: Int) {
        let start = last?.upperBound == position ? removeLast().lowerBound : position
        append(start..<position + 1)
    }
}
