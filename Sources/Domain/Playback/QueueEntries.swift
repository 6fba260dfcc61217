import Matching
import Model

/// The entries of a queue. Their order is kept apart from their songs, so that changing it moves only small numbers.
public struct QueueEntries: RandomAccessCollection, Sendable {
    private struct Slot {
        /// An index of `songs`.
        var song: UInt32
        let id: QueueEntry.ID
        let priority: UInt8
        let overrides: QueueEntry.Overrides
    }

    /// Also has the songs of entries that are gone, until those are the greater part.
    public private(set) var songs = SongList()
    private var slots = ChunkedArray<Slot>()

    public var startIndex: Int { 0 }
    public var endIndex: Int { slots.count }

    public subscript(position: Int) -> QueueEntry { entry(in: slots[position]) }

    /// Quicker than the whole entry.
    public func id(at position: Int) -> QueueEntry.ID { slots[position].id }

    public func elements(in range: Range<Int>) -> [QueueEntry] { slots.elements(in: range).map(entry) }

    /// `isWanted` has an answer for each of `songs`.
    public func positions(ofSongs isWanted: [Bool]) -> [Int] { slots.indices { isWanted[Int($0.song)] } }

    /// What a `RandomOrder` keeps of each entry.
    var orderSlots: [RandomOrder.Slot] {
        slots.elements(in: slots.indices).map { RandomOrder.Slot(id: $0.id, priority: $0.priority) }
    }

    func position(of id: QueueEntry.ID) -> Int? {
        // Ids rise along a queue that was only added to, so bisecting mostly finds it.
        var span = slots.indices
        while !span.isEmpty {
            let middle = (span.lowerBound + span.upperBound) / 2
            if slots[middle].id == id { return middle }
            span = slots[middle].id < id ? middle + 1..<span.upperBound : span.lowerBound..<middle
        }
        return slots.firstIndex { $0.id == id }
    }

    /// The edit must lie within the entries.
    mutating func apply(_ edit: QueueEdit) {
        switch edit {
        case .replace(let range, let entries):
            let new = entries.map { entry in
                songs.append(entry.song)
                return Slot(
                    song: UInt32(songs.count - 1), id: entry.id, priority: entry.priority, overrides: entry.overrides)
            }
            slots.replace(range, with: new)
            if songs.count > 2 * slots.count { dropUnusedSongs() }
        case .move(let range, let destination):
            slots.move(range, to: destination)
        case .shuffle(let range, let seed):
            var shuffled = slots.elements(in: range)
            shuffled.shuffle(seed: UInt64(truncatingIfNeeded: seed))
            slots.replace(range, with: shuffled)
        }
    }

    private func entry(in slot: Slot) -> QueueEntry {
        var entry = QueueEntry(songs[Int(slot.song)], overrides: slot.overrides)
        entry.id = slot.id
        entry.priority = slot.priority
        return entry
    }

    private mutating func dropUnusedSongs() {
        let old = exchange(&songs, with: SongList())
        var all = slots.elements(in: slots.indices)
        for position in all.indices {
            songs.append(old[Int(all[position].song)])
            all[position].song = UInt32(position)
        }
        slots = ChunkedArray(all)
    }
}

extension Array {
    /// Stored logs rely on the order that a seed gives, and Swift does not promise to keep that of its own `shuffle`.
    mutating func shuffle(seed: UInt64) {
        var random = SeededGenerator(seed: seed)
        withUnsafeMutableBufferPointer { elements in
            for index in elements.indices.dropFirst() {
                elements.swapAt(index, Int(random.next().multipliedFullWidth(by: UInt64(index + 1)).high))
            }
        }
    }
}
