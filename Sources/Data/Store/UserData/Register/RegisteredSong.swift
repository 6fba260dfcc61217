import Matching
import Model
import Platform

/// Where a registered song stands. Raw values are stored.
enum SongState: Int, Sendable {
    case present = 0
    /// It is no longer at its path, and the update that found this has yet to finish with it.
    case leaving = 1
    case gone = 2
    /// It is in a music folder that is not being served.
    case shelved = 3
}

/// A row of the register of songs.
public struct RegisteredSong: Sendable {
    public let id: SongID
    /// Where it is, or was last.
    public let uri: SongURI
    var state = SongState.present
    /// The update that first found it.
    var round = 0
    var fingerprint = SongFingerprint()
    public var added: Timestamp?

    /// Whether its file had this `Metadata.soundKey`, or one of the two is unknown.
    public func mayHave(sound: Int?) -> Bool { fingerprint.maySound(like: SongFingerprint(sound: sound)) }
}

extension RegisteredSong {
    /// From `SELECT * FROM song`.
    init(_ row: Row) {
        self.init(id: SongID(rawValue: row.integer(0)), uri: row.uri(1))
        state = SongState(rawValue: row.integer(2)) ?? .gone
        added = row.optionalInteger(3).map(Timestamp.init)
        round = row.integer(4)
        fingerprint = SongFingerprint(
            sound: row.optionalInteger(7), tags: row.optionalInteger(8), releaseTrack: row.optionalInteger(9),
            credits: row.optionalInteger(10), title: row.optionalInteger(11), length: row.duration(12))
    }
}

extension SongURI {
    /// Playlists from Windows and macOS name songs in any letter case.
    var formerNameKey: Text { Text(bytes: Folding.ignoringCase(text.bytes.span)) }
}

// Look-ups in the register, which all repositories of user.db share.
extension Connection {
    var currentRound: Int { get throws { try value(of: .round) ?? 1 } }

    /// The song that is at this path, or else the last that was.
    func songID(at uri: SongURI) throws -> SongID? {
        // Mostly there is one, and then the index alone answers.
        let ids = try integers("SELECT id FROM song WHERE uri = ?", uri)
        guard ids.count > 1 else { return ids.first.map(SongID.init) }
        return try integer("SELECT id FROM song WHERE uri = ? ORDER BY state, id DESC", uri).map(SongID.init)
    }

    /// The last song that has moved away from this name.
    func songID(formerlyNamed uri: SongURI) throws -> SongID? {
        try integer("SELECT song FROM former_name WHERE name = ?", uri.formerNameKey).map {
            try survivor(of: SongID(rawValue: $0))
        }
    }

    /// The song that an id stands for, which differs if the id has become an alias.
    func survivor(of id: SongID) throws -> SongID {
        var visited = [id]
        // Only a damaged file could lead in a circle.
        while let next = try integer("SELECT song FROM song_alias WHERE id = ?", visited.last).map(SongID.init),
            !visited.contains(next)
        {
            visited.append(next)
        }
        return visited.last ?? id
    }

    func nextSongID() throws -> SongID { SongID(rawValue: try next(.song, above: integer("SELECT max(id) FROM song"))) }

    /// The song at this path. If there has never been one, the first file that is found there will be it.
    func songID(reserving uri: SongURI) throws -> SongID {
        if let id = try songID(at: uri) { return id }
        let id = try nextSongID()
        try run(
            "INSERT INTO song (id, uri, state, round, registered) VALUES (?, ?, 0, ?, ?)", id, uri, currentRound,
            Timestamp.now)
        return id
    }
}
