#include <sqlite3.h>
#include <stddef.h>

// SQLITE_TRANSIENT is a cast, which Swift does not import. A null pointer would bind NULL, not an empty value.
static inline int rondo_bind_text(sqlite3_stmt *statement, int index, const void *bytes, size_t size) {
    return sqlite3_bind_text64(statement, index, size ? bytes : "", size, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static inline int rondo_bind_blob(sqlite3_stmt *statement, int index, const void *bytes, size_t size) {
    return sqlite3_bind_blob64(statement, index, size ? bytes : "", size, SQLITE_TRANSIENT);
}

static inline int rondo_configure_memory(void) {
    // Many an UPDATE opens a temporary table, which would reserve twenty pages and use one.
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    // The count takes a lock that all connections share, for each allocation.
    return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

// sqlite3_db_config is variadic.
static inline int rondo_allow_reset(sqlite3 *connection, int allow) {
    return sqlite3_db_config(connection, SQLITE_DBCONFIG_RESET_DATABASE, allow, NULL);
}

static inline int rondo_keep_log_on_close(sqlite3 *connection) {
    return sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

// Swift does not import the extended result codes.
static const int rondo_no_room_for_log_index = SQLITE_IOERR_SHMSIZE;
