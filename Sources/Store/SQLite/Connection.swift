import CSQLite
import Model
import Platform

public struct StoreError: Error, CustomStringConvertible {
    public let description: String
    let code: Int32

    init(_ description: String, code: Int32 = SQLITE_ERROR) {
        self.description = description
        self.code = code
    }

    var isCorruption: Bool { code == SQLITE_CORRUPT || code == SQLITE_NOTADB }
}

/// One SQLite connection. SQL is always a `StaticString`, so users' text can only ever be a bound value.
final class Connection {
    private let handle: OpaquePointer?
    private var statements: [UnsafePointer<UInt8>: OpaquePointer] = [:]
    let path: FilePath

    /// A disposable file is opened even if it is no database, so that it can be erased.
    init(_ path: FilePath, isDisposable: Bool = false) throws {
        path.createPrivateFile()
        var handle: OpaquePointer?
        let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX
        let code = path.withCString { sqlite3_open_v2($0, &handle, flags, nil) }
        self.handle = handle
        self.path = path
        try check(code)
        sqlite3_busy_timeout(handle, 5000)
        do { try configure() } catch let error as StoreError where isDisposable && error.isCorruption {}
    }

    private func configure() throws {
        // NORMAL survives a killed process; checkpoints bound what a power cut can cost.
        try runScript("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 4194304")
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
            case SQLITE_ROW: try body(Row(statement: statement))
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
        throw StoreError("\(path): \(String(cString: sqlite3_errmsg(handle)))", code: code)
    }
}
