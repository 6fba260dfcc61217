import Matching
import Model
import SongLists

// An index outlives changes of rondo, of ICU and of the settings, since no scan could bring back an offline folder.
extension Connection {
    /// `origin` names the settings with which files are read.
    func upgradeIndex(origin: Text) throws {
        try migrate(IndexSchema.migrations)
        try transaction {
            if try property("has short records", as: { $0.flag(0) }) == true { try lengthenShortRecords() }
            // A migration asks for this by deleting the property.
            let icuVersion: Text = "\(Collation.version)"
            if try property("derived with", as: { $0.text(0) }) != icuVersion {
                try deriveAgain()
                try setProperty("derived with", to: icuVersion)
            }
            if try property("origin", as: { $0.text(0) }) != origin {
                try markAllForRereading()
                try setProperty("origin", to: origin)
            }
        }
    }

    /// For an index from before songs had ids.
    private func lengthenShortRecords() throws {
        var pack = SongPack()
        for id in try integers("SELECT id FROM song_pack") {
            try forEachRow("SELECT records FROM song_pack WHERE id = ?", id) { try pack.load($0.bytes(0)) }
            let songs = try (0..<pack.count).map { try Song(packedWithoutID: pack.record(at: $0)) }
            try run("UPDATE song_pack SET records = ? WHERE id = ?", SongPack.packing(songs), id)
        }
        try run("DELETE FROM property WHERE name = 'has short records'")
    }

    private func markAllForRereading() throws {
        try runScript(
            """
            UPDATE song SET change_stamp = 0;
            UPDATE folder SET stamp = NULL;
            DELETE FROM property WHERE name = 'settled'
            """)
    }

    /// Makes anew all that is worked out from the records: sort keys, albums, the catalog and the search tables.
    private func deriveAgain() throws {
        try runScript(IndexSchema.clearDerivedTables)
        let folders = try rows("SELECT path FROM folder ORDER BY sort_key") { $0.uri(0) }
        if folders.isEmpty, try integer("SELECT 1 FROM source_path") == nil { return }
        try renewSortKeys(of: folders)
        for batch in folders.batches(of: 512) {
            var writer = IndexWriter(self)
            for uri in batch {
                if let content = try takeContent(of: uri) { try writer.store(content) }
            }
            _ = try writer.finish()
        }
        try PathRepository.writeAllWords(on: self)
        try mergeTextIndexes()
        try beginGeneration()
        // The end of a scan gives the albums and artists their former ids.
        try run("DELETE FROM property WHERE name = 'settled'")
    }

    private func renewSortKeys(of folders: [SongURI]) throws {
        func key(ofFolder uri: SongURI) -> SortKey {
            uri.isRoot ? SortKey(bytes: []) : key(ofFolder: uri.parent).child(.folders, named: uri.name)
        }
        for uri in folders { try run("UPDATE folder SET sort_key = ? WHERE path = ?", key(ofFolder: uri).bytes, uri) }
        for (oldKey, uri) in try rows("SELECT sort_key, path FROM playlist_file", map: { ($0.bytes(0), $0.uri(1)) }) {
            let newKey = key(ofFolder: uri.parent).child(.playlists, named: uri.name)
            try run("UPDATE playlist_file SET sort_key = ? WHERE sort_key = ?", newKey.bytes, oldKey)
        }
    }

    /// Reads a folder and deletes its songs. Album ids are never reused, so they come back clear of the other folders'.
    private func takeContent(of uri: SongURI) throws -> FolderContent? {
        guard let folder = try folder(uri) else { return nil }
        var content = try content(of: folder, at: uri)
        content.stamp = try integer("SELECT stamp FROM folder WHERE id = ?", folder.id)
        let songs = try integers("DELETE FROM song WHERE folder = ? RETURNING id", folder.id)
        for pack in Set(songs.map(SongRowID.pack)) { try run("DELETE FROM song_pack WHERE id = ?", pack) }
        return content
    }
}
