import Model

/// The smart playlists that one user has made through rondo. Their rules are kept as the text of an `.nsp` file.
public struct SmartPlaylistRepository: Sendable {
    public struct Entry: Sendable {
        public let name: Text
        public let rules: Text
        public let modified: Timestamp
    }

    let database: Database
    let user: UserID

    public func all() async throws -> [Entry] {
        try await database.read { connection in
            try connection.rows("SELECT name, rules, modified FROM smart_playlist WHERE user = ? ORDER BY name", user) {
                Entry(name: $0.text(0), rules: $0.text(1), modified: $0.timestamp(2))
            }
        }
    }

    /// It takes the place of the one named `former`. Returns false, and does nothing, if another has the name.
    public func save(_ rules: Text, as name: Text, replacing former: Text?) async throws -> Bool {
        try await database.write { connection in
            let isTaken =
                try connection.integer("SELECT 1 FROM smart_playlist WHERE (user, name) = (?, ?)", user, name) != nil
            if isTaken, name != former { return false }
            if let former { try delete(former, on: connection) }
            try connection.run("INSERT INTO smart_playlist VALUES (?, ?, ?, ?)", user, name, rules, Int(Timestamp.now))
            return true
        }
    }

    public func remove(_ name: Text) async throws { try await database.write { try delete(name, on: $0) } }

    private func delete(_ name: Text, on connection: Connection) throws {
        try connection.run("DELETE FROM smart_playlist WHERE (user, name) = (?, ?)", user, name)
    }
}

extension UserData {
    public func smartPlaylists(of user: UserID) -> SmartPlaylistRepository {
        SmartPlaylistRepository(database: database, user: user)
    }
}
