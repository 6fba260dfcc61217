import Model
import Platform
import SongLists
import Store

/// Knows what the store holds of a partition, and works out what to add to it.
struct Journal {
    private var record: PartitionRecord?
    private var outputs: [OutputSlot]
    /// The work of replaying the stored log.
    private var logWeight: Int
    /// Whether the queue has moved on without the store.
    private var isBehind = false
    /// Whether the last change took effect without being stored.
    private(set) var hasFailed = false

    init(record: PartitionRecord?, outputs: [OutputSlot], log: [QueueEdit]) {
        self.record = record
        self.outputs = outputs
        logWeight = Self.weight(of: log)
    }

    func change(leadingTo state: PartitionState, elapsed: Duration) -> PartitionChange {
        var wanted = PartitionRecord()
        wanted.options = state.options
        wanted.lastPlaylist = state.lastPlaylist
        wanted.transport = state.transport
        wanted.current = state.current
        wanted.elapsed = elapsed

        var change = PartitionChange()
        change.record = wanted == record ? nil : wanted
        change.outputs = state.outputs.filter {
            $0.isPresent && (!outputs.contains($0) || state.changes.contains(.output))
        }
        change.endsTakeover = state.endsTakeover
        change.edits = state.queue.unsavedEdits
        // A snapshot costs as much as the queue is long, so this spreads a constant cost over the edits before it.
        if isBehind || logWeight + Self.weight(of: change.edits) > 2 * state.queue.count + 1024 {
            change.isSnapshot = true
            change.edits = [.replace(0..<0, with: state.queue.entries)]
        }
        return change
    }

    mutating func didStore(_ change: PartitionChange) {
        record = change.record ?? record
        outputs = outputs.filter { old in !change.outputs.contains { $0.name == old.name } } + change.outputs
        logWeight = (change.isSnapshot ? 0 : logWeight) + Self.weight(of: change.edits)
        isBehind = false
        hasFailed = false
    }

    /// The change has taken effect all the same.
    mutating func didFail(_ change: PartitionChange, with error: any Error) {
        if !hasFailed { Log.warning("Failed to store the state of playback: \(error)") }
        hasFailed = true
        isBehind = isBehind || !change.edits.isEmpty
    }

    private static func weight(of edits: [QueueEdit]) -> Int {
        edits.reduce(0) { weight, edit in
            switch edit {
            case .replace(_, let entries): weight + max(entries.count, 1)
            case .move(let range, _): weight + 1 + range.count / 64
            case .shuffle(let range, _): weight + 1 + range.count / 32
            }
        }
    }
}
