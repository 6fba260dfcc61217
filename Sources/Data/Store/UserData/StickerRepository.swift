import Model

/// Named values that clients attach to songs, playlists, tag values and filters. Each user has their own.
public actor StickerRepository {
    /// What a sticker is attached to, as MPD's clients name it.
    public struct Subject: Sendable {
        public let type: Text
        /// For a song, its URI.
        public let name: Text

        public init(type: Text, name: Text) {
            self.type = type
            self.name = name
        }
    }

    /// What to do to one sticker.
    enum Change {
        case set(Text)
        /// A missing sticker counts as zero.
        case add(Int)
        case remove
    }

    /// A question for `find`.
    public struct Search: Sendable {
        /// Raw values are the protocol's.
        public enum Comparison: String, Sendable {
            case equal = "="
            case less = "<"
            case greater = ">"
            case equalNumber = "eq"
            case lessNumber = "lt"
            case greaterNumber = "gt"
            case contains
            case startsWith = "starts_with"
        }

        /// Raw values are the protocol's.
        public enum Order: String, Sendable {
            case subject = "uri"
            case value
            case number = "value_int"
        }

        /// Subjects begin with its name.
        public var prefix: Subject
        public var name: Text
        public var condition: (comparison: Comparison, value: Text)?
        public var order = Order.subject
        public var isDescending = false

        public init(prefix: Subject, name: Text) {
            self.prefix = prefix
            self.name = name
        }
    }

    private let database: Database

    public nonisolated var unownedExecutor: UnownedSerialExecutor { database.unownedExecutor }

    init(_ database: Database) { self.database = database }

    /// For each subject, all of its stickers, or the one of that name.
    public func stickers(of questions: [(subject: Subject, name: Text?)], user: UserID = .owner) async throws
        -> [[(name: Text, value: Text)]]
    {
        try await database.read { connection in
            // SQLite would otherwise lock the file anew for each statement.
            try connection.transaction(writes: false) {
                try questions.map { subject, name in
                    try connection.key(of: subject).map { try connection.stickers(of: $0, named: name, user: user) }
                        ?? []
                }
            }
        }
    }

    /// All of the subject's stickers, or the one of that name.
    public func stickers(of subject: Subject, named name: Text? = nil, user: UserID = .owner) async throws
        -> [(name: Text, value: Text)]
    {
        try await stickers(of: [(subject, name)], user: user)[0]
    }

    public func set(_ name: Text, to value: Text, on subject: Subject, user: UserID = .owner) async throws {
        try await database.write { try $0.apply(.set(value), to: name, on: $0.key(reserving: subject), user: user) }
    }

    /// A missing sticker counts as zero.
    public func add(_ amount: Int, to name: Text, on subject: Subject, user: UserID = .owner) async throws {
        try await database.write { try $0.apply(.add(amount), to: name, on: $0.key(reserving: subject), user: user) }
    }

    /// Removes all of the subject's stickers, or the one of that name. Returns whether there was any.
    public func remove(_ name: Text?, from subject: Subject, user: UserID = .owner) async throws -> Bool {
        try await database.write { connection in
            try connection.key(of: subject).map { try connection.removeSticker(name, from: $0, user: user) } ?? false
        }
    }

    /// A song that is gone keeps its stickers for its return, but is not found.
    public func find(_ search: Search, user: UserID = .owner) async throws -> [(subject: Text, value: Text)] {
        let found = try await database.read { connection in
            try connection.rows(
                """
                -- The whole library has more songs than stickers, and a folder has fewer.
                WITH named (subject, value) AS (
                    SELECT subject, value FROM sticker WHERE ?1 <> 'song' AND type = ?1 AND user = ?8 AND name = ?3
                        AND subject >= ?2 AND subject < ?2 || CAST(x'FF' AS TEXT)
                    UNION ALL
                    SELECT uri, value FROM sticker CROSS JOIN song ON id = subject
                    WHERE ?1 = 'song' AND ?2 = '' AND type = 'song' AND user = ?8 AND name = ?3 AND state = 0
                    UNION ALL
                    SELECT uri, value FROM song CROSS JOIN sticker ON subject = +id
                    WHERE ?1 = 'song' AND ?2 <> '' AND type = 'song' AND user = ?8 AND name = ?3 AND state = 0
                        AND uri >= ?2 AND uri < ?2 || CAST(x'FF' AS TEXT))
                SELECT subject, value FROM named WHERE CASE ?4
                    WHEN '=' THEN value = ?5 WHEN '<' THEN value < ?5 WHEN '>' THEN value > ?5
                    WHEN 'eq' THEN CAST(value AS INTEGER) = CAST(?5 AS NUMERIC)
                    WHEN 'lt' THEN CAST(value AS INTEGER) < CAST(?5 AS NUMERIC)
                    WHEN 'gt' THEN CAST(value AS INTEGER) > CAST(?5 AS NUMERIC)
                    WHEN 'contains' THEN instr(lower(value), lower(?5)) > 0
                    WHEN 'starts_with' THEN instr(lower(value), lower(?5)) = 1
                    ELSE 1 END
                ORDER BY CASE ?6 WHEN 'value' THEN value WHEN 'value_int' THEN CAST(value AS INTEGER) END,
                    CASE WHEN ?7 AND ?6 <> 'uri' THEN subject END DESC, subject
                """,
                search.prefix.type, search.prefix.name, search.name,
                search.condition.map { Text($0.comparison.rawValue) },
                search.condition?.value, Text(search.order.rawValue), search.isDescending, user
            ) { (subject: $0.text(0), value: $0.text(1)) }
        }
        return search.isDescending ? found.reversed() : found
    }

    /// The names in use, each with the types that use it.
    public func names(user: UserID = .owner) async throws -> [(name: Text, type: Text)] {
        try await database.read { connection in
            try connection.rows("SELECT DISTINCT name, type FROM sticker WHERE user = ? ORDER BY name, type", user) {
                ($0.text(0), $0.text(1))
            }
        }
    }
}

/// A subject as it is stored. It binds as the column `subject`.
enum StickerKey: Bindable {
    case song(SongID)
    case other(StickerRepository.Subject)

    var type: Text {
        switch self {
        case .song: "song"
        case .other(let subject): subject.type
        }
    }

    func bind(to statement: OpaquePointer?, at index: Int32) -> Int32 {
        switch self {
        case .song(let id): id.bind(to: statement, at: index)
        case .other(let subject): subject.name.bind(to: statement, at: index)
        }
    }
}

extension Connection {
    /// Nil for a path at which there has never been a song.
    fileprivate func key(of subject: StickerRepository.Subject) throws -> StickerKey? {
        subject.type == "song" ? try songID(at: SongURI(subject.name)).map(StickerKey.song) : .other(subject)
    }

    func key(reserving subject: StickerRepository.Subject) throws -> StickerKey {
        subject.type == "song" ? .song(try songID(reserving: SongURI(subject.name))) : .other(subject)
    }

    fileprivate func stickers(of key: StickerKey, named name: Text?, user: UserID) throws -> [(name: Text, value: Text)]
    {
        try rows(
            "SELECT name, value FROM sticker WHERE type = ? AND subject = ? AND user = ? AND name = coalesce(?, name)",
            key.type, key, user, name
        ) { ($0.text(0), $0.text(1)) }
    }

    func apply(_ change: StickerRepository.Change, to name: Text, on key: StickerKey, user: UserID) throws {
        switch change {
        case .set(let value):
            try run("INSERT OR REPLACE INTO sticker VALUES (?, ?, ?, ?, ?)", key.type, key, user, name, value)
        case .add(let amount):
            try run(
                """
                INSERT INTO sticker VALUES (?1, ?2, ?3, ?4, ?5)
                ON CONFLICT DO UPDATE SET value = CAST(CAST(value AS INTEGER) + ?5 AS INTEGER)
                """, key.type, key, user, name, amount)
        case .remove:
            _ = try removeSticker(name, from: key, user: user)
        }
    }

    fileprivate func removeSticker(_ name: Text?, from key: StickerKey, user: UserID) throws -> Bool {
        try run(
            "DELETE FROM sticker WHERE type = ? AND subject = ? AND user = ? AND name = coalesce(?, name)", key.type,
            key, user, name)
        return changedRows > 0
    }
}
