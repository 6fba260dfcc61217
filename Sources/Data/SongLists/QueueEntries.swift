import Matching
import Model

/// The entries of a queue. Their order is kept apart from their songs, so that changing it moves only small numbers.
public struct QueueEntries: Sendable {
    /// What is known of an entry without unpacking its song.
    public struct Label: Sendable {
        public let id: QueueEntry.ID
        public let priority: UInt8
        /// The id of its song, if the library can supply all else about that.
        public let plainSong: SongID?
    }

    /// For fetching many entries, which is quicker than the subscript.
    public struct Reader {
        private let slots: ChunkedArray<Slot>
        private var songs: SongList.Reader

        public init(_ entries: QueueEntries) {
            slots = entries.slots
            songs = SongList.Reader(entries.songs)
        }

        public mutating func entry(at position: Int) -> QueueEntry { entry(in: slots[position]) }

        fileprivate mutating func entry(in slot: Slot) -> QueueEntry {
            var entry = QueueEntry(songs.song(at: Int(slot.song)), overrides: slot.overrides)
            entry.id = slot.id
            entry.priority = slot.priority
            return entry
        }
    }

    /// Collects entries one by one.
    public struct Builder: Sendable {
        private var songs = SongList()
        private var slots = ChunkedArray<Slot>()
        /// The pack that was added last, and the index of its first song.
        private var lastPack: (stored: [UInt8], start: Int)?

        public init() {}

        public mutating func append(_ entry: QueueEntry) {
            slots.append(Slot(entry, song: songs.count))
            songs.append(entry.song)
        }

        /// `song` has been loaded from that place, which proves its record sound.
        public mutating func append(_ song: Song, at place: Int, in pack: SongPack) {
            let start = lastPack.flatMap { $0.stored == pack.stored ? $0.start : nil } ?? songs.count
            if start == songs.count {
                songs.append(pack: pack.stored, count: pack.count)
                lastPack = (pack.stored, start)
            }
            slots.append(Slot(QueueEntry(song), song: start + place))
        }

        /// `positions` has the place of each entry, unless they are to stay in the order in which they came. Places that
        /// none takes are closed up.
        public func finish(placingAt positions: [Int]? = nil) -> QueueEntries {
            var placed = slots
            if let positions, let last = positions.max() {
                var places = [Slot?](repeating: nil, count: last + 1)
                for (position, slot) in zip(positions, slots.elements(in: slots.indices)) { places[position] = slot }
                placed = ChunkedArray(places.compactMap(\.self))
            }
            var entries = QueueEntries()
            entries.songs = songs
            entries.slots = placed
            entries.dropUnusedSongsIfMany()
            return entries
        }
    }

    fileprivate struct Slot {
        /// An index of `songs`.
        var song: UInt32
        var id: QueueEntry.ID
        var priority: UInt8
        let overrides: QueueEntry.Overrides
        /// Zero stands for nil.
        private let plainSong: UInt32

        init(_ entry: QueueEntry, song: Int) {
            self.song = UInt32(song)
            id = entry.id
            priority = entry.priority
            overrides = entry.overrides
            plainSong = entry.overrides.isEmpty ? UInt32(exactly: entry.song.id?.rawValue ?? 0) ?? 0 : 0
        }

        var label: Label {
            Label(id: id, priority: priority, plainSong: plainSong == 0 ? nil : SongID(rawValue: Int(plainSong)))
        }
    }

    /// Also has songs that no entry plays.
    private var songs = SongList()
    private var slots = ChunkedArray<Slot>()

    public init() {}

    public init(_ entries: some Sequence<QueueEntry>) {
        var builder = Builder()
        for entry in entries { builder.append(entry) }
        self = builder.finish()
    }

    public var count: Int { slots.count }
    public var isEmpty: Bool { slots.isEmpty }
    public var indices: Range<Int> { slots.indices }

    public subscript(position: Int) -> QueueEntry {
        var reader = Reader(self)
        return reader.entry(at: position)
    }

    public func label(at position: Int) -> Label { slots[position].label }

    public func labels(in range: Range<Int>) -> [Label] { slots.elements(in: range).map(\.label) }

    public func elements(in range: Range<Int>) -> [QueueEntry] { Array(lazyElements(in: range)) }

    /// Unpacks each only when it is reached.
    public func lazyElements(in range: Range<Int>) -> AnyIterator<QueueEntry> {
        var reader = Reader(self)
        var rest = slots.elements(in: range).makeIterator()
        return AnyIterator { rest.next().map { reader.entry(in: $0) } }
    }

    /// The entries of the range, with another priority.
    public func entries(in range: Range<Int>, withPriority priority: UInt8) -> QueueEntries {
        var part = self
        // Sharing all songs unpacks none, but dropping the unused ones later takes as long as there are.
        if 64 * range.count < songs.count {
            part = QueueEntries(lazyElements(in: range))
        } else {
            part.slots = ChunkedArray(slots.elements(in: range))
        }
        part.slots.updateEach { $0.priority = priority }
        return part
    }

    /// The positions of the entries that are worth testing, which include all that match.
    public func possibleMatches(of matcher: SongMatcher) throws -> [Int] {
        let isPossible = try songs.possibleMatches(of: matcher)
        return slots.indices { isPossible[Int($0.song)] }
    }

    public func position(of id: QueueEntry.ID) -> Int? {
        // Ids rise along a queue that was only added to, so bisecting mostly finds it.
        var span = slots.indices
        while !span.isEmpty {
            let middle = (span.lowerBound + span.upperBound) / 2
            if slots[middle].id == id { return middle }
            span = slots[middle].id < id ? middle + 1..<span.upperBound : span.lowerBound..<middle
        }
        return slots.firstIndex { $0.id == id }
    }

    /// `nextID` is asked for each entry in turn.
    public mutating func assignIDs(_ nextID: () -> QueueEntry.ID) { slots.updateEach { $0.id = nextID() } }

    /// The edit must lie within the entries.
    public mutating func apply(_ edit: QueueEdit) {
        switch edit {
        case .replace(let range, let new):
            var added = new.slots
            let offset = UInt32(songs.count)
            if offset > 0 { added.updateEach { $0.song += offset } }
            songs.append(contentsOf: new.songs)
            slots.replace(range, withChunksOf: added)
            dropUnusedSongsIfMany()
        case .move(let range, let destination):
            slots.move(range, to: destination)
        case .shuffle(let range, let seed):
            var shuffled = slots.elements(in: range)
            shuffled.shuffle(seed: UInt64(truncatingIfNeeded: seed))
            slots.replace(range, with: shuffled)
        }
    }

    /// It leaves at most two songs for each entry, and waits for three, so its work is spread over many edits.
    private mutating func dropUnusedSongsIfMany() {
        guard songs.count > 3 * count else { return }
        var isUsed = [Bool](repeating: false, count: songs.count)
        for slot in slots.elements(in: indices) { isUsed[Int(slot.song)] = true }
        let (kept, newIndices) = songs.keeping(isUsed)
        songs = kept
        slots.updateEach { $0.song = newIndices[Int($0.song)] }
    }
}

extension QueueEntries: Sequence, Equatable, ExpressibleByArrayLiteral {
    public init(arrayLiteral entries: QueueEntry...) { self.init(entries) }

    public func makeIterator() -> AnyIterator<QueueEntry> { lazyElements(in: indices) }

    public static func == (left: QueueEntries, right: QueueEntries) -> Bool { left.elementsEqual(right) }
}
