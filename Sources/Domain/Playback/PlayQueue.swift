import Model
import SongLists

/// The entries of a queue, their ids, and which positions changed in which version.
public struct PlayQueue: Sendable {
    /// Beyond this, old changes are merged, and `plchanges` may name more entries than it must.
    private static let rememberedChanges = 1024

    public private(set) var entries = QueueEntries()
    public private(set) var version = 1
    private var history: [(version: Int, positions: Range<Int>)] = []
    private var lastID: QueueEntry.ID = 0
    private var hasReusedIDs = false

    /// What the store has not seen yet.
    var unsavedEdits: [QueueEdit] = []
    /// Whether the command under way owes a new version.
    var isTouched = false

    public var count: Int { entries.count }
    public subscript(position: Int) -> QueueEntry { entries[position] }

    /// Quicker than the whole entry.
    public func id(at position: Int) -> QueueEntry.ID { entries.label(at: position).id }
    public func position(of id: QueueEntry.ID) -> Int? { entries.position(of: id) }

    /// The positions that changed after `version`, in order. A version from the future is from before a restart.
    public func positions(changedSince version: Int) -> [Range<Int>] {
        if version > self.version { return [entries.indices] }
        return history.filter { $0.version > version }.map { $0.positions.clamped(to: entries.indices) }.withoutOverlaps
    }

    /// Returns the entries with their new ids.
    @discardableResult
    mutating func insert(_ new: consuming QueueEntries, at position: Int) -> QueueEntries {
        // Clients read ids as signed 32-bit numbers, so after two thousand million they start over.
        if Int(lastID) + new.count > Int32.max {
            lastID = 0
            hasReusedIDs = true
        }
        let taken = hasReusedIDs ? Set(entries.labels(in: entries.indices).map(\.id)) : []
        new.assignIDs {
            repeat { lastID += 1 } while hasReusedIDs && taken.contains(lastID)
            return lastID
        }
        apply(.replace(position..<position, with: new))
        return new
    }

    mutating func apply(_ edit: QueueEdit) {
        entries.apply(edit)
        let changed: Range<Int>
        switch edit {
        case .replace(let range, let new):
            changed = new.count == range.count ? range : range.lowerBound..<count
        case .move(let range, let destination):
            changed = min(range.lowerBound, destination)..<max(range.upperBound, destination + range.count)
        case .shuffle(let range, _):
            changed = range
        }
        unsavedEdits.append(merging: edit)
        isTouched = true
        history.append((version + 1, changed))
        if history.count > Self.rememberedChanges { mergeOldChanges() }
    }

    mutating func update(at position: Int, _ change: (inout QueueEntry) -> Void) {
        var entry = entries[position]
        change(&entry)
        apply(.replace(position..<position + 1, with: [entry]))
    }

    /// Ends a command; returns whether it made a new version.
    mutating func closeVersion() -> Bool {
        defer { isTouched = false }
        if isTouched { version += 1 }
        return isTouched
    }

    private mutating func mergeOldChanges() {
        let old = history.prefix(Self.rememberedChanges / 2)
        let positions = (old.map(\.positions.lowerBound).min() ?? 0)..<(old.map(\.positions.upperBound).max() ?? 0)
        history.replaceSubrange(old.indices, with: [(old.last?.version ?? version, positions)])
    }

    /// The entries that a stored log leads to.
    static func replay(_ log: [QueueEdit]) throws(MalformedRecord) -> QueueEntries {
        var entries = QueueEntries()
        for edit in log {
            guard edit.fits(entries.count) else { throw MalformedRecord() }
            entries.apply(edit)
        }
        return entries
    }
}

extension [QueueEdit] {
    /// Songs that a command list adds one by one are stored in runs, which are too short to be packed.
    fileprivate mutating func append(merging edit: QueueEdit) {
        guard case .replace(let place, let new) = edit, place.isEmpty, case .replace(let range, var entries) = last,
            place.lowerBound == range.lowerBound + entries.count, entries.count + new.count < SongPack.capacity
        else { return append(edit) }
        removeLast()
        entries.apply(.replace(entries.count..<entries.count, with: new))
        append(.replace(range, with: entries))
    }
}

extension [Range<Int>] {
    /// The same numbers, each once and in order.
    var withoutOverlaps: Self {
        sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { merged, range in
            let start = Swift.max(range.lowerBound, merged.last?.upperBound ?? 0)
            if start < range.upperBound { merged.append(start..<range.upperBound) }
        }
    }
}
