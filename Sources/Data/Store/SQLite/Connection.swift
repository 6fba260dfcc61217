import CSQLite
import Model
import Platform

/// One SQLite connection. SQL is always a `StaticString`, so users' text can only ever be a bound value.
final class Connection {
    private static let setUp = rondo_configure_memory()
    private static let lockPatience = Duration.seconds(5)

    private var handle: OpaquePointer?
    private var statements: [UnsafePointer<UInt8>: OpaquePointer] = [:]
    let path: FilePath

    /// A disposable file is opened even if it is no database, so that it can be erased.
    init(_ path: FilePath, isDisposable: Bool = false, isReadOnly: Bool = false) throws {
        self.path = path
        _ = Self.setUp
        if !isReadOnly { path.createPrivateFile() }
        let access = isReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
        do {
            do {
                try open(access, vfs: "unix")
            } catch  where sqlite3_extended_errcode(handle) == rondo_no_room_for_log_index {
                // This VFS keeps that index in memory, at the price of shutting out other processes.
                leaveFilesAsTheyAre()
                sqlite3_close(handle.take())
                try open(access, vfs: "unix-excl")
            }
        } catch let error as StoreError where isDisposable && error.isCorruption {}
    }

    private func open(_ access: Int32, vfs: String) throws {
        try check(path.withCString { sqlite3_open_v2($0, &handle, access | SQLITE_OPEN_NOMUTEX, vfs) })
        waitForLocks(atMost: Self.lockPatience)
        try configure()
    }

    /// Closing then does not move the log into the file.
    func leaveFilesAsTheyAre() { rondo_keep_log_on_close(handle) }

    private func configure() throws {
        // NORMAL survives a killed process. `WriteAheadLog` bounds what a power cut can cost, and only `Writer` makes
        // checkpoints. With no size limit, a log that SQLite restarts by itself would keep its length.
        try runScript(
            """
            PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;
            PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 0
            """)
    }

    private func waitForLocks(atMost patience: Duration) {
        sqlite3_busy_timeout(handle, Int32(patience / .milliseconds(1)))
    }

    /// Moves the log into the file, and cuts it to nothing. Returns false if a reader still needs it after `patience`.
    func emptyLog(patience: Duration) throws -> Bool {
        waitForLocks(atMost: patience)
        defer { waitForLocks(atMost: Self.lockPatience) }
        let code = sqlite3_wal_checkpoint_v2(handle, "main", SQLITE_CHECKPOINT_TRUNCATE, nil, nil)
        if code == SQLITE_BUSY { return false }
        try check(code)
        return true
    }

    /// Adds a commit to the log that writes the first page as it is.
    func commitNothingWithoutSync() throws {
        try runScript("PRAGMA synchronous = OFF")
        let outcome = Result { try setSchemaVersion(schemaVersion) }
        try configure()
        try outcome.get()
    }

    /// How many pages have been written since the last call.
    func takeWrittenPageCount() -> Int {
        var count: Int32 = 0
        var unused: Int32 = 0
        sqlite3_db_status(handle, SQLITE_DBSTATUS_CACHE_WRITE, &count, &unused, 1)
        return Int(count)
    }

    /// Makes the database a new one, without reading it.
    func erase() throws {
        for statement in statements.values { sqlite3_finalize(statement) }
        statements = [:]
        try check(rondo_allow_reset(handle, 1))
        do {
            defer { rondo_allow_reset(handle, 0) }
            try runScript("VACUUM")
        }
        try configure()
    }

    deinit {
        for statement in statements.values { sqlite3_finalize(statement) }
        sqlite3_close(handle)
    }

    var lastInsertedID: Int { Int(sqlite3_last_insert_rowid(handle)) }
    var changedRows: Int { Int(sqlite3_changes(handle)) }

    func runScript(_ sql: StaticString) throws { try check(sqlite3_exec(handle, sql.description, nil, nil, nil)) }

    var schemaVersion: Int { get throws { try rows("PRAGMA user_version") { $0.integer(0) }.first ?? 0 } }

    func setSchemaVersion(_ version: Int) throws {
        try check(sqlite3_exec(handle, "PRAGMA user_version = \(version)", nil, nil, nil))
    }

    func run<each Value: Bindable>(_ sql: StaticString, _ values: repeat each Value) throws {
        try forEachRow(sql, repeat each values) { _ in }
    }

    func rows<each Value: Bindable, Item>(
        _ sql: StaticString, _ values: repeat each Value, map: (Row) throws -> Item
    ) throws -> [Item] {
        var items: [Item] = []
        try forEachRow(sql, repeat each values) { items.append(try map($0)) }
        return items
    }

    /// `body` may run other statements, but not this one.
    func forEachRow<each Value: Bindable>(
        _ sql: StaticString, _ values: repeat each Value, body: (Row) throws -> Void
    ) throws {
        try visitRows(sql, repeat each values) { row in
            try body(row)
            return true
        }
    }

    /// The first value of the result, if it has a row.
    func integer<each Value: Bindable>(_ sql: StaticString, _ values: repeat each Value) throws -> Int? {
        var found: Int?
        try visitRows(sql, repeat each values) { row in
            found = row.optionalInteger(0)
            return false
        }
        return found
    }

    /// Stops when `goesOn` returns false.
    func visitRows<each Value: Bindable>(
        _ sql: StaticString, _ values: repeat each Value, goesOn: (Row) throws -> Bool
    ) throws {
        let statement = try prepared(sql)
        defer {
            sqlite3_reset(statement)
            sqlite3_clear_bindings(statement)
        }
        var index: Int32 = 0
        for value in repeat each values {
            index += 1
            try check(value.bind(to: statement, at: index))
        }
        while true {
            switch sqlite3_step(statement) {
            case SQLITE_ROW: guard try goesOn(Row(statement: statement)) else { return }
            case SQLITE_DONE: return
            case let code: try check(code)
            }
        }
    }

    /// Everything in `body` sees one state of the database, and takes effect wholly or not at all.
    func transaction<Result>(writes: Bool = true, _ body: () throws -> Result) throws -> Result {
        try run(writes ? "BEGIN IMMEDIATE" : "BEGIN")
        do {
            let result = try body()
            try run("COMMIT")
            return result
        } catch {
            // After some errors SQLite has rolled back by itself.
            if sqlite3_get_autocommit(handle) == 0 { try? run("ROLLBACK") }
            throw error
        }
    }

    /// Makes this database the same as the other.
    func copyPages(of other: Connection) throws {
        guard let backup = sqlite3_backup_init(handle, "main", other.handle, "main") else {
            return try check(sqlite3_errcode(handle))
        }
        sqlite3_backup_step(backup, -1)
        try check(sqlite3_backup_finish(backup))
    }

    /// Runs `insertion` on each row that `query` finds in a damaged database. Returns whether it got to the end.
    ///
    /// Both texts are made from the names in rondo's own schema.
    func copyRows(_ query: String, of damaged: Connection, with insertion: String) throws -> Bool {
        var (reader, writer): (OpaquePointer?, OpaquePointer?)
        defer { for statement in [reader, writer] { sqlite3_finalize(statement) } }
        try check(sqlite3_prepare_v2(handle, insertion, -1, &writer, nil))
        guard sqlite3_prepare_v2(damaged.handle, query, -1, &reader, nil) == SQLITE_OK else { return false }
        while true {
            let step = sqlite3_step(reader)
            guard step == SQLITE_ROW else { return step == SQLITE_DONE }
            for column in 0..<sqlite3_column_count(reader) {
                sqlite3_bind_value(writer, column + 1, sqlite3_column_value(reader, column))
            }
            sqlite3_step(writer)
            // A row of the wrong types is left out.
            let code = sqlite3_reset(writer)
            if code != SQLITE_CONSTRAINT, code != SQLITE_MISMATCH { try check(code) }
        }
    }

    func releaseMemory() { sqlite3_db_release_memory(handle) }

    private func prepared(_ sql: StaticString) throws -> OpaquePointer? {
        if let statement = statements[sql.utf8Start] { return statement }
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v3(handle, sql.description, -1, UInt32(SQLITE_PREPARE_PERSISTENT), &statement, nil))
        statements[sql.utf8Start] = statement
        return statement
    }

    private func check(_ code: Int32) throws {
        guard code != SQLITE_OK else { return }
        let error = StoreError(code: code, on: handle, file: path.description)
        if error.isCorruption { leaveFilesAsTheyAre() }
        throw error
    }
}
