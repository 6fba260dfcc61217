import Model

/// The order of play in random mode. After the current song come higher priorities first, each priority shuffled.
public struct RandomOrder: Sendable {
    public typealias Label = QueueEntries.Label

    private struct Slot {
        let id: QueueEntry.ID
        let priority: UInt8

        init(_ label: Label) {
            id = label.id
            priority = label.priority
        }
    }

    private var slots = ChunkedArray<Slot>()
    private var random: SeededGenerator
    /// Picks the song that opens the next round. It is drawn in advance, since `nextsong` must be able to name it.
    private var opening = 0

    public init(_ entries: QueueEntries, first: QueueEntry.ID?, seed: UInt64) {
        random = SeededGenerator(seed: seed)
        shuffle(entries.labels(in: entries.indices).map(Slot.init), first: first)
    }

    public var lastID: QueueEntry.ID? { slots.last?.id }

    public func id(at index: Int) -> QueueEntry.ID { slots[index].id }
    public func ids(in range: Range<Int>) -> [QueueEntry.ID] { slots.elements(in: range).map(\.id) }
    public func index(of id: QueueEntry.ID) -> Int? { slots.firstIndex { $0.id == id } }

    /// Never the song that ends this round, unless it is the only one.
    public var firstOfNextRound: QueueEntry.ID { slots[opening % max(slots.count - 1, 1)].id }

    public mutating func reshuffle(first: QueueEntry.ID?) { shuffle(slots.elements(in: slots.indices), first: first) }

    private mutating func shuffle(_ all: consuming [Slot], first: QueueEntry.ID?) {
        all.shuffle(seed: random.next())
        if all.contains(where: { $0.priority > 0 }) { all.sort { $0.priority > $1.priority } }
        if let index = all.firstIndex(where: { $0.id == first }) { all.move(index..<index + 1, to: 0) }
        slots = ChunkedArray(all)
        opening = Int.random(in: 0..<Int.max, using: &random)
    }

    /// Mixes the entries in among those of their priority that follow `settled`. They must share one priority.
    public mutating func insert(_ entries: [Label], after settled: QueueEntry.ID?) {
        guard let priority = entries.first?.priority else { return }
        var start = settled.flatMap(index).map { $0 + 1 } ?? 0
        while start < slots.count, slots[start].priority > priority { start += 1 }
        var end = priority == 0 ? slots.count : start
        while end < slots.count, slots[end].priority == priority { end += 1 }
        slots.replace(end..<end, with: entries.map(Slot.init))
        for index in end..<end + entries.count { slots.swapAt(index, .random(in: start...index, using: &random)) }
    }

    public mutating func remove(_ entries: [Label]) {
        if entries.count == 1, let index = index(of: entries[0].id) {
            return slots.replace(index..<index + 1, with: [])
        }
        let ids = Set(entries.map(\.id))
        if !ids.isEmpty { slots = ChunkedArray(slots.elements(in: slots.indices).filter { !ids.contains($0.id) }) }
    }

    /// A song that has been played comes again only if its priority has risen; `changed` pairs each entry with that.
    public mutating func reprioritize(_ changed: [(entry: Label, hasRisen: Bool)], current: QueueEntry.ID?) {
        let played = Set(slots.elements(in: 0..<(current.flatMap(index) ?? 0)).map(\.id))
        let moving = changed.filter { $0.entry.id != current && ($0.hasRisen || !played.contains($0.entry.id)) }.map(
            \.entry)
        remove(moving)
        insert(moving, after: current)
    }

    /// Notes that the entry's priority has been used up.
    public mutating func update(_ entry: Label) {
        if let index = index(of: entry.id) { slots[index] = Slot(entry) }
    }

    /// Makes a song that was asked for by name the next in line, so that the rest of the round still gets played.
    public mutating func bringForward(_ id: QueueEntry.ID, current: QueueEntry.ID?, hasCurrentPlayed: Bool) {
        guard id != current, let from = index(of: id) else { return }
        let anchor = current.flatMap(index).map { $0 + (hasCurrentPlayed ? 1 : 0) } ?? 0
        slots.move(from..<from + 1, to: anchor - (from < anchor ? 1 : 0))
    }
}
