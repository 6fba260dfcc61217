import Model
import SongLists

/// A partition's state, apart from its queue and outputs.
public struct PartitionRecord: Equatable, Sendable {
    public var options = PlaybackOptions()
    public var lastPlaylist: Text = ""
    public var transport = Transport.stop
    public var current: Int?
    public var elapsed = Duration.zero

    public init() {}
}

/// What one command, or one command list, did to a partition. Nil and empty parts stay as they are stored.
public struct PartitionChange: Sendable {
    public var record: PartitionRecord?
    /// Whether the edits start from an empty queue rather than from the stored one.
    public var isSnapshot = false
    public var edits: [QueueEdit] = []
    public var outputs: [OutputSlot] = []
    /// Whether the edits bring MPD's queue, which then waits no longer.
    public var endsTakeover = false
    /// Where the owner has got to in a song that resumes. Nil is its beginning.
    public var bookmark: (song: SongID, position: Duration?)?

    public init() {}

    public var isEmpty: Bool {
        record == nil && !isSnapshot && edits.isEmpty && outputs.isEmpty && !endsTakeover && bookmark == nil
    }
}

/// Partitions with their queues, options and outputs.
public actor QueueRepository {
    /// Keeps each row far below SQLite's limit on a value's size.
    private static let entriesPerRow = 4096

    private let database: Database

    public nonisolated var unownedExecutor: UnownedSerialExecutor { database.unownedExecutor }

    init(_ database: Database) { self.database = database }

    /// In the order of their creation.
    public func partitions() async throws -> [(name: Text, record: PartitionRecord)] {
        try await database.read { connection in
            try connection.rows("SELECT * FROM partition ORDER BY id") { row in
                var record = PartitionRecord()
                record.options.repeats = row.flag(2)
                record.options.isRandom = row.flag(3)
                record.options.single = OneShotMode(rawValue: row.text(4).string) ?? .off
                record.options.consume = OneShotMode(rawValue: row.text(5).string) ?? .off
                record.options.crossfadeSeconds = row.integer(6)
                record.options.mixRampDecibels = row.real(7)
                record.options.mixRampDelay = row.duration(8)
                record.options.replayGainMode = ReplayGainMode(rawValue: row.text(9).string)
                record.lastPlaylist = row.text(10)
                record.transport = Transport(rawValue: row.text(11).string) ?? .stop
                record.current = row.optionalInteger(12)
                record.elapsed = row.duration(13) ?? .zero
                record.options.autoplay = Autoplay(rawValue: row.text(14).string) ?? .off
                return (row.text(1), record)
            }
        }
    }

    public func outputs() async throws -> [(partition: Text, slot: OutputSlot)] {
        try await database.read { connection in
            let attributes = try connection.rows("SELECT output, name, value, configured FROM output_attribute") {
                let attribute = OutputSlot.Attribute(value: $0.text(2).string, configured: $0.text(3).string)
                return (output: $0.text(0), name: $0.text(1).string, attribute: attribute)
            }
            return try connection.rows("SELECT partition, name, is_enabled, volume FROM output") { row in
                var slot = OutputSlot(name: row.text(1), isEnabled: row.flag(2), volume: row.optionalInteger(3))
                for stored in attributes where stored.output == slot.name {
                    slot.attributes[stored.name] = stored.attribute
                }
                return (row.text(0), slot)
            }
        }
    }

    /// The log to replay. Library songs in it carry only their id, URI and overrides.
    public func edits(of partition: Text) async throws -> [QueueEdit] {
        try await database.read { connection in
            let (edits, firstFault) = try connection.log(of: partition)
            guard firstFault == nil else { throw MalformedRecord() }
            return edits
        }
    }

    public func save(_ change: PartitionChange, to partition: Text) async throws {
        try await database.write { try Self.save(change, to: partition, on: $0) }
    }

    public func remove(_ partition: Text) async throws {
        try await database.write { connection in
            try connection.run("DELETE FROM partition WHERE name = ?", partition)
            try connection.run("DELETE FROM queue_edit WHERE partition = ?", partition)
        }
    }

    static func save(_ change: PartitionChange, to partition: Text, on connection: Connection) throws {
        if let record = change.record { try save(record, to: partition, on: connection) }
        if change.isSnapshot { try connection.run("DELETE FROM queue_edit WHERE partition = ?", partition) }
        for edit in change.edits { try append(edit, to: partition, on: connection) }
        for output in change.outputs {
            try connection.run(
                "INSERT OR REPLACE INTO output VALUES (?, ?, ?, ?)", output.name, partition, output.isEnabled,
                output.volume)
            try connection.run("DELETE FROM output_attribute WHERE output = ?", output.name)
            for (name, attribute) in output.attributes {
                try connection.run(
                    "INSERT INTO output_attribute VALUES (?, ?, ?, ?)", output.name, Text(name), Text(attribute.value),
                    Text(attribute.configured))
            }
        }
        if change.endsTakeover { try connection.run("UPDATE takeover SET waiting = NULL") }
        if let (song, position) = change.bookmark { try connection.setBookmark(in: song, at: position, user: .owner) }
    }

    private static func save(_ record: PartitionRecord, to partition: Text, on connection: Connection) throws {
        let options = record.options
        try connection.run(
            """
            INSERT OR REPLACE INTO partition
            VALUES ((SELECT id FROM partition WHERE name = ?1), ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """,
            partition, options.repeats, options.isRandom, Text(options.single.rawValue), Text(options.consume.rawValue),
            options.crossfadeSeconds, options.mixRampDecibels, options.mixRampDelay,
            options.replayGainMode.map { Text($0.rawValue) }, record.lastPlaylist, Text(record.transport.rawValue),
            record.current, record.elapsed, Text(options.autoplay.rawValue))
    }

    private static func append(_ edit: QueueEdit, to partition: Text, on connection: Connection) throws {
        func insert(start: Int, count: Int, destination: Int? = nil, entries: [UInt8]? = nil) throws {
            try connection.run(
                "INSERT INTO queue_edit VALUES (NULL, ?, ?, ?, ?, ?)", partition, start, count, destination, entries)
        }
        switch edit {
        case .move(let range, let destination):
            try insert(start: range.lowerBound, count: range.count, destination: destination)
        case .shuffle(let range, let seed):
            try insert(start: range.lowerBound, count: range.count, destination: seed, entries: [])
        case .replace(let range, let entries):
            for offset in stride(from: 0, to: max(entries.count, 1), by: entriesPerRow) {
                let positions = (offset..<offset + entriesPerRow).clamped(to: entries.indices)
                let packed = QueueEntry.pack(entries.lazyElements(in: positions))
                try insert(start: range.lowerBound + offset, count: offset == 0 ? range.count : 0, entries: packed)
            }
        }
    }
}

extension Connection {
    /// For each queue whose log is damaged, the id of the first edit that makes no sense.
    func unreplayableEdits() throws -> [(partition: Text, id: Int)] {
        try rows("SELECT DISTINCT partition FROM queue_edit") { $0.text(0) }.compactMap { partition in
            try log(of: partition).firstFault.map { (partition, $0) }
        }
    }

    /// The edits up to the first that makes no sense, and that one's id.
    fileprivate func log(of partition: Text) throws -> (edits: [QueueEdit], firstFault: Int?) {
        let stored = try rows(
            "SELECT start, count, destination, entries, id FROM queue_edit WHERE partition = ? ORDER BY id", partition
        ) { (id: $0.integer(4), edit: QueueEdit(row: $0)) }
        let edits = QueueEdit.replayable(stored.map(\.edit))
        return (edits, stored.dropFirst(edits.count).first?.id)
    }
}

extension QueueEdit {
    fileprivate init?(row: Row) {
        guard let start = UInt32(exactly: row.integer(0)), let count = UInt32(exactly: row.integer(1)) else {
            return nil
        }
        let range = Int(start)..<Int(start) + Int(count)
        if let destination = row.optionalInteger(2) {
            self = row.isNull(3) ? .move(range, to: destination) : .shuffle(range, seed: destination)
        } else if let entries = try? QueueEntry.unpack(row.bytes(3)) {
            self = .replace(range, with: QueueEntries(entries))
        } else {
            return nil
        }
    }

    fileprivate static func replayable(_ log: [QueueEdit?]) -> [QueueEdit] {
        var length = 0
        return log.prefix { edit in
            guard let edit, edit.fits(length) else { return false }
            if case .replace(let range, let entries) = edit { length += entries.count - range.count }
            return true
        }.compactMap(\.self)
    }
}
