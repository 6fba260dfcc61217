import Model

/// Changes one playlist's rows, within a transaction.
struct PlaylistWriter {
    typealias Entry = PlaylistRepository.Entry

    private let connection: Connection
    private let id: PlaylistID

    /// Stores the header, and creates the playlist if need be.
    init(_ header: PlaylistRepository.Header, owner: UserID, on connection: Connection) throws {
        self.connection = connection
        let updated = try connection.rows(
            "UPDATE playlist SET modified = ?, file_stamp = ? WHERE owner = ? AND name = ? RETURNING id",
            header.modified, header.fileStamp, owner, header.name
        ) { PlaylistID(rawValue: $0.integer(0)) }
        if let existing = updated.first {
            id = existing
            return
        }
        id = PlaylistID(
            rawValue: try connection.next(.playlist, above: connection.integer("SELECT max(id) FROM playlist")))
        try connection.run(
            "INSERT INTO playlist VALUES (?1, ?2, ?3, '', 0, ?4, ?4, ?5, ?6, 0)", id, owner, header.name,
            header.modified,
            connection.next(.playlistVersion), header.fileStamp)
    }

    var rows: PlaylistRows { get throws { try PlaylistRows(of: id, on: connection) } }

    func raiseVersion() throws {
        try connection.run("UPDATE playlist SET version = ? WHERE id = ?", connection.next(.playlistVersion), id)
    }

    func apply(_ splice: PlaylistRepository.Splice) throws {
        var rows = try rows
        switch splice {
        case .replace(let range, var entries):
            for (index, entry) in entries.enumerated() {
                guard entry.song == nil, let uri = entry.uri else { continue }
                // The song may have moved since the client looked it up.
                entries[index].song = try connection.songID(at: uri) ?? connection.songID(formerlyNamed: uri)
            }
            try rows.remove(range)
            try rows.insert(entries, at: range.lowerBound)
        case .move(let range, let destination):
            let entries = try rows.entries(in: range)
            try rows.remove(range)
            try rows.insert(entries, at: destination)
        }
    }

    /// Takes the lines of a file. Those that were there before keep their songs, whatever has their paths by now.
    func replaceAll(with lines: [Entry]) throws {
        var rows = try rows
        let old = try rows.entries()
        var entries = lines
        // A rewrite that follows a move can reach the file and miss its copy. Its new names must not be taken for old.
        if old.map({ $0.plannedLocation ?? $0.location }) == lines.map(\.location) {
            for index in entries.indices { entries[index].song = old[index].song }
        } else {
            var songs = Dictionary(grouping: old.reversed(), by: \.location).mapValues { $0.compactMap(\.song) }
            for (index, entry) in lines.enumerated() {
                let earlier = songs[entry.location]?.popLast()
                entries[index].song = try earlier ?? connection.songID(writtenAs: entry.uri ?? SongURI(entry.location))
            }
            if old.map(\.location) != lines.map(\.location) { try raiseVersion() }
        }
        try rows.remove(.everything)
        try rows.insert(entries, at: 0)
    }
}
