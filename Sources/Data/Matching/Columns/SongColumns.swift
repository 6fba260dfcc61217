import Model
import Synchronization

/// A list of songs from which columns can be made.
public protocol SongSource {
    var songCount: Int { get }

    /// Visits all songs in order. If only `tags` are needed, one record may stand for several songs that agree in them.
    func forEachRun(agreeingIn tags: TagSet?, _ body: (Song, _ count: Int) throws -> Void) throws
}

extension [Song]: SongSource {
    public var songCount: Int { count }

    public func forEachRun(agreeingIn tags: TagSet?, _ body: (Song, Int) throws -> Void) throws {
        for song in self { try body(song, 1) }
    }
}

/// Keeps the columns of one list of songs, which must never change.
public final class ColumnStore: Sendable {
    enum Key: Equatable {
        case text(TextCondition.Subject)
        case folded(TextCondition.Subject, TextCondition.Folding)
        case valueOrder(Tag)
        case number(NumberField)
        case songOrder(SongOrder)
    }

    private final class Entry: Sendable {
        let column = Mutex<(any Sendable)?>(nil)
    }

    /// More than clients use, and a bound on the memory of those who ask for everything.
    private static let mostColumns = 40

    /// The one that was used last comes last.
    private let entries = Mutex<[(key: Key, entry: Entry)]>([])

    public init() {}

    /// Whoever wants the same column meanwhile waits, rather than making it too.
    func column<Column: Sendable>(_ key: Key, make: () throws -> Column) throws -> Column {
        let entry = entries.withLock { entries in
            let entry = entries.lastIndex { $0.key == key }.map { entries.remove(at: $0).entry } ?? Entry()
            if entries.count == Self.mostColumns { entries.removeFirst() }
            entries.append((key, entry))
            return entry
        }
        return try entry.column.withLock { kept in
            if let column = kept as? Column { return column }
            let column = try make()
            kept = column
            return column
        }
    }
}

/// A list of songs, seen one property at a time. Each column is made when it is first needed.
///
/// A filter then tests each distinct value once, counting needs no text, and an order is a list of positions.
public struct SongColumns {
    private let source: any SongSource
    private let store: ColumnStore

    public init(_ source: any SongSource, keptIn store: ColumnStore = ColumnStore()) {
        self.source = source
        self.store = store
    }

    public var count: Int { source.songCount }
    public var all: SongSet { SongSet(all: count) }

    public func text(_ subject: TextCondition.Subject) throws -> TextColumn {
        try store.column(.text(subject)) {
            var builder = TextColumn.Builder(subject)
            try source.forEachRun(agreeingIn: SubjectReader(subject).tags) { builder.add($0, count: $1) }
            return builder.finish()
        }
    }

    /// The values of the text column as a condition compares them, under the same codes.
    func values(of subject: TextCondition.Subject, folding: TextCondition.Folding) throws -> ValueList {
        let values = try text(subject).values
        if folding == .none { return values }
        return try store.column(.folded(subject, folding)) {
            var list = ValueList()
            for code in 0..<values.count {
                let folded = values.withValue(code) { folding.apply(to: $0) }
                list.append(folded.span)
            }
            return list
        }
    }

    func valueOrder(of tag: Tag) throws -> ValueOrder {
        try store.column(.valueOrder(tag)) { ValueOrder(try text(.tag(tag)).values) }
    }

    /// One for each song.
    func numbers(_ field: NumberField) throws -> [Int] {
        try store.column(.number(field)) {
            var numbers: [Int] = []
            numbers.reserveCapacity(count)
            try source.forEachRun(agreeingIn: field.tags) { song, count in
                let number = field.value(in: song)
                for _ in 0..<count { numbers.append(number) }
            }
            return numbers
        }
    }

    public func sorted(by order: SongOrder) throws -> SortedSongs {
        func sort() throws -> SortedSongs {
            var keys: [SongOrder.Key] = []
            keys.reserveCapacity(count)
            try source.forEachRun(agreeingIn: order.tags) { keys += repeatElement(order.key(of: $0), count: $1) }
            return SortedSongs(keys, by: order)
        }
        // Such an order is hardly ever asked for twice.
        return order.goesByID ? try sort() : try store.column(.songOrder(order), make: sort)
    }

    /// The first `count` of `songs`, and perhaps some more. Each order settles the ties of the one before, and the list's
    /// own those that are left.
    public func leading(_ count: Int, of songs: SongSet, by orders: ArraySlice<SongOrder>) throws -> SongSet {
        guard count > 0 else { return songs.emptied }
        guard let order = orders.first else { return songs.first(count) }
        if order.goesByID { return try leading(count, of: songs, byID: order) }
        let (ahead, tied) = try sorted(by: order).leading(count, of: songs)
        // A few are read sooner than another column is made. But all songs of a first scan have one date.
        if 8 * tied.count < self.count { return ahead.union(tied) }
        return ahead.union(try leading(count - ahead.count, of: tied, by: orders.dropFirst()))
    }

    /// With any that tie with the last of them.
    private func leading(_ count: Int, of songs: SongSet, byID order: SongOrder) throws -> SongSet {
        let ids = try numbers(.id)
        var best: [(key: Int64, position: Int)] = []
        var worstKey = Int64.max
        var nextTrim = 2 * min(count, ids.count) + 64
        func trim() {
            guard best.count > count else { return }
            worstKey = best.map(\.key).sorted()[count - 1]
            best.removeAll { $0.key > worstKey }
            nextTrim = 2 * best.count + 64
        }
        songs.forEachPosition { position in
            let id = ids[position]
            let number = id == NumberField.absent ? 0 : order.number(of: SongID(rawValue: id)) ?? 0
            let key = order.isDescending ? ~number : number
            guard key <= worstKey else { return }
            best.append((key, position))
            if best.count == nextTrim { trim() }
        }
        trim()
        var leading = songs.emptied
        for song in best { leading.insert(song.position) }
        return leading
    }
}

/// The values of a column in the order of their bytes.
struct ValueOrder: Sendable {
    /// By rank.
    let codes: [UInt32]
    /// By code.
    private(set) var ranks: [UInt32]

    init(_ values: ValueList) {
        codes = values.sortedCodes()
        ranks = codes
        for (rank, code) in codes.enumerated() { ranks[Int(code)] = UInt32(rank) }
    }
}
