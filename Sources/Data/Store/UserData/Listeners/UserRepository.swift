import Model

/// The users besides the owner. Their passwords are not in user.db, so no backup holds them.
public struct UserRepository: Sendable {
    let database: Database

    public func all() async throws -> [User] {
        try await database.read { connection in
            try connection.rows("SELECT id, name FROM user ORDER BY name") {
                User(id: UserID(rawValue: $0.integer(0)), name: $0.text(1))
            }
        }
    }

    public func add(_ name: Text) async throws -> User {
        try await database.write { connection in
            // Damage may have taken a user's row and left their data, which nobody else must inherit.
            let highest = try connection.integer(
                """
                SELECT max(id) FROM (
                    SELECT id FROM user UNION SELECT user FROM sticker UNION SELECT owner FROM playlist
                    UNION SELECT user FROM catalog_annotation UNION SELECT user FROM play
                    UNION SELECT user FROM bookmark UNION SELECT user FROM saved_queue
                    UNION SELECT user FROM smart_playlist UNION SELECT ?)
                """, UserID.owner)
            let id = UserID(rawValue: try connection.next(.user, above: highest))
            try connection.run("INSERT INTO user VALUES (?, ?)", id, name)
            return User(id: id, name: name)
        }
    }

    /// All that is theirs goes with them.
    public func remove(_ id: UserID) async throws {
        try await database.write { connection in
            try connection.raise(.playlist, to: connection.integer("SELECT max(id) FROM playlist") ?? 0)
            let deletions: [StaticString] = [
                "DELETE FROM playlist_entry WHERE playlist IN (SELECT id FROM playlist WHERE owner = ?)",
                "DELETE FROM playlist WHERE owner = ?",
                "DELETE FROM sticker WHERE user = ?",
                "DELETE FROM catalog_annotation WHERE user = ?",
                "DELETE FROM play WHERE user = ?",
                "DELETE FROM listen WHERE user = ?",
                "DELETE FROM bookmark WHERE user = ?",
                "DELETE FROM saved_queue WHERE user = ?",
                "DELETE FROM smart_playlist WHERE user = ?",
                "DELETE FROM user WHERE id = ?",
            ]
            for deletion in deletions { try connection.run(deletion, id) }
        }
    }
}

extension UserData {
    public var users: UserRepository { UserRepository(database: database) }
}
