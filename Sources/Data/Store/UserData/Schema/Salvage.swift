import Model

extension Connection {
    /// Makes the rows that could be read of a damaged file fit together again.
    func mendSongsAndPlaylists(salvagedFrom damaged: Connection) throws {
        // The index by path is a second record of which song has which id, and so of whose the stickers are.
        for query in ["ASC", "DESC"].map({ "SELECT id, uri FROM song INDEXED BY song_by_uri ORDER BY uri \($0)" }) {
            let insertion = "INSERT OR IGNORE INTO song (id, uri, state, round, registered) VALUES (?, ?, 0, 0, 0)"
            if try copyRows(query, of: damaged, with: insertion) { break }
        }
        // Entries get back a playlist that counts them, and copies of files are made afresh.
        try runScript(
            """
            INSERT OR IGNORE INTO playlist
            SELECT DISTINCT playlist, 1, 'Recovered ' || playlist, '', 0, unixepoch(), unixepoch(), 0, NULL, 0
            FROM playlist_entry;
            UPDATE playlist SET file_stamp = 0 WHERE file_stamp IS NOT NULL;
            UPDATE playlist SET length = (SELECT count(*) FROM playlist_entry WHERE playlist = id);
            """)
        try raise(.playlistVersion, to: integer("SELECT max(version) FROM playlist") ?? 0)
        try run("UPDATE playlist SET version = ?", next(.playlistVersion))
        try raise(.round, to: integer("SELECT max(round) + 1 FROM song") ?? 1)
        // No new song may get the id, and with it the stickers, of one whose row is lost.
        try raise(.song, to: integer("SELECT max(subject) FROM sticker WHERE type = 'song'") ?? 0)
        try raise(.song, to: integer("SELECT max(song) FROM playlist_entry") ?? 0)
    }
}
