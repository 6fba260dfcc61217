import Model
import Platform
import SongLists

/// Applies the findings of a scan within one transaction, rewriting only the albums that differ.
struct IndexWriter {
    private typealias Files = [FolderContent.File]

    /// An album that is yet to be written. A changed one keeps its id, so that a listing under way still finds it.
    private struct NewAlbum {
        let oldID: AlbumRowID?
        let key: [UInt8]
        let files: Files
        let folder: FolderRow
    }

    private let connection: Connection
    /// They are collected, so that all processors can work out what is stored of them.
    private var newAlbums: [NewAlbum] = []
    private var removedDocuments: [(album: AlbumRowID, document: AlbumDocument)] = []
    private var addedDocuments: [(album: AlbumRowID, document: AlbumDocument)] = []
    private var removedParts: [CatalogWriter.Part] = []
    private var addedParts: [CatalogWriter.Part] = []
    private var touchedFolders: Set<SongURI> = []

    init(_ connection: Connection) { self.connection = connection }

    var albumsWritten: Int { removedDocuments.count + addedDocuments.count }

    mutating func store(_ content: FolderContent) throws {
        if touchedFolders.contains(content.uri) { try addNewAlbums() }
        let folder = try createdFolder(content.uri)
        try connection.run(
            "UPDATE folder SET modified = ?, stamp = ?, is_mount_point = ? WHERE id = ?", content.modified,
            content.stamp, content.isMountPoint, folder.id)
        let songsChanged = try storeSongs(of: content, in: folder)
        let playlistsChanged = try storePlaylists(of: content, in: folder)
        try connection.run("DELETE FROM rejected_file WHERE folder = ?", folder.id)
        for (name, stamp) in content.rejected {
            try connection.run("INSERT INTO rejected_file VALUES (?, ?, ?)", folder.id, name, stamp)
        }
        if songsChanged || playlistsChanged { touchedFolders.insert(content.uri) }
    }

    /// Subfolders are not included; the scan names each of them.
    mutating func removeFolder(_ uri: SongURI) throws {
        guard let folder = try connection.folder(uri) else { return }
        try store(FolderContent(uri: uri, modified: folder.modified, stamp: nil))
        if !uri.isRoot { try connection.run("DELETE FROM folder WHERE id = ?", folder.id) }
    }

    /// Returns whether clients can see a difference.
    mutating func finish() throws -> Bool {
        try addNewAlbums()
        try updateListedFolders()
        try CatalogWriter.update(removing: removedParts, adding: addedParts, on: connection)
        // FTS5 writes a new segment whenever ids fall, or another statement opens a savepoint. So its rows come last.
        try writeTextIndexes(removedDocuments, command: "delete")
        try writeTextIndexes(addedDocuments, command: nil)
        return !touchedFolders.isEmpty
    }

    private func createdFolder(_ uri: SongURI) throws -> FolderRow {
        if let folder = try connection.folder(uri) { return folder }
        let parent = uri.isRoot ? nil : try createdFolder(uri.parent)
        let key = parent?.key.child(.folders, named: uri.name) ?? SortKey(bytes: [])
        try connection.run("INSERT INTO folder VALUES (NULL, ?, ?, 0, NULL, 0, 0, ?)", parent?.id, uri, key.bytes)
        return FolderRow(id: connection.lastInsertedID, key: key, modified: 0, isListed: false, isMountPoint: false)
    }

    private mutating func storeSongs(of content: FolderContent, in folder: FolderRow) throws -> Bool {
        var files = content.files
        var old: [AlbumRowID: Files] = [:]
        for (id, file) in try connection.files(in: folder, named: namesAffected(by: content, in: folder)) {
            if content.fileNames?.contains(file.song.uri.name) == false { files.append(file) }
            if file.isHidden {
                try removeSongs([file], packs: SongRowID.pack(of: id)...SongRowID.pack(of: id), in: folder)
            } else {
                old[SongRowID.album(of: id), default: []].append(file)
            }
        }

        var changed: [(id: AlbumRowID?, key: [UInt8], files: Files)] = []
        for (key, files) in try folder.albums(of: files.filter { !$0.isHidden }) {
            let id = old.isEmpty ? nil : try album(withKey: key)
            guard let id, let stored = old[id], stored.map(\.song) == files.map(\.song) else {
                changed.append((id, key, files))
                continue
            }
            old[id] = nil
            for (before, file) in zip(stored, files) where before != file { try storeStamps(of: file, in: folder) }
        }
        for (id, files) in old { try removeAlbum(id, files: files, in: folder) }
        // An album that has only changed its name takes over the id too.
        var spare = Set(old.keys).subtracting(changed.compactMap(\.id)).sorted(by: >)
        for (id, key, files) in changed {
            newAlbums.append(NewAlbum(oldID: id ?? spare.popLast(), key: key, files: files, folder: folder))
        }

        for file in files where file.isHidden {
            let lowest = try connection.integer("SELECT min(id) FROM song_pack") ?? 0
            let row = (min(lowest, 0) - 1) << SongPack.placeBits
            try addSongs([file], packs: [SongPack.packing([file.song])], from: row, in: folder)
        }
        return !old.isEmpty || !changed.isEmpty
    }

    /// Those that the content speaks of, and the others of the albums that they leave or join. Nil stands for all.
    private func namesAffected(by content: FolderContent, in folder: FolderRow) throws -> Set<Text>? {
        guard var names = content.fileNames else { return nil }
        let left = try connection.files(in: folder, named: names).filter { !$0.file.isHidden }.map(\.id)
        let titles = Set(content.files.compactMap { $0.song.firstValue(of: .album) })
        let joined = try titles.compactMap { try album(withKey: folder.key.album(named: $0)) }
        var reader = SongReader(connection)
        for album in Set(left.map(SongRowID.album) + joined) {
            try reader.forEachSong(in: Candidate(album: album), matching: nil) { names.insert($1.uri.name) }
        }
        return names
    }

    private func album(withKey key: [UInt8]) throws -> AlbumRowID? {
        try connection.integer("SELECT id FROM album WHERE sort_key = ?", key)
    }

    private mutating func removeAlbum(_ id: AlbumRowID, files: Files, in folder: FolderRow) throws {
        try removeSongs(files, packs: SongRowID.packs(in: id), in: folder)
        try connection.run("DELETE FROM album WHERE id = ?", id)
        try connection.run("DELETE FROM album_text WHERE id = ?", id)
        try connection.run("DELETE FROM album_identifiers WHERE id = ?", id)
        removedParts.append((id, files.map(\.song)))
        removedDocuments.append((id, AlbumDocument(files.map(\.song))))
    }

    private mutating func addNewAlbums() throws {
        let albums = exchange(&newAlbums, with: [])
        let derived = albums.map(\.files).mapOnAllProcessors { files in
            let songs = files.map(\.song)
            return (AlbumDocument(songs), songs.batches(of: SongPack.capacity).map(SongPack.packing))
        }
        for (album, (document, packs)) in zip(albums, derived) { try add(album, document: document, packs: packs) }
    }

    private mutating func add(_ album: NewAlbum, document: AlbumDocument, packs: [[UInt8]]) throws {
        let files = album.files
        try connection.run(
            "INSERT INTO album VALUES (?, ?, ?, ?, ?)",
            album.oldID, Int(document.varying.rawValue), files.count, document.summary.packed, album.key)
        let id = connection.lastInsertedID
        try connection.run("INSERT INTO album_text VALUES (?, ?)", id, document.lines.bytes)
        if !document.identifiers.bytes.isEmpty {
            try connection.run("INSERT INTO album_identifiers VALUES (?, ?)", id, document.identifiers.bytes)
        }
        try addSongs(files, packs: packs, from: SongRowID.all(in: id).lowerBound, in: album.folder)
        addedParts.append((id, files.map(\.song)))
        addedDocuments.append((id, document))
    }

    private func addSongs(_ files: Files, packs: [[UInt8]], from first: Int, in folder: FolderRow) throws {
        for (id, file) in zip(first..., files) {
            try connection.run(
                "INSERT INTO song VALUES (?, ?, ?, ?, ?, ?)", folder.id, file.song.uri.name, id, file.stamp,
                file.song.id, file.changeStamp)
        }
        for (id, pack) in zip(SongRowID.pack(of: first)..., packs) {
            try connection.run("INSERT INTO song_pack VALUES (?, ?)", id, pack)
        }
    }

    /// For a file that has changed in nothing that clients see, such as its permissions.
    private func storeStamps(of file: FolderContent.File, in folder: FolderRow) throws {
        try connection.run(
            "UPDATE song SET stamp = ?, change_stamp = ? WHERE folder = ? AND name = ?", file.stamp, file.changeStamp,
            folder.id, file.song.uri.name)
    }

    private func removeSongs(_ files: Files, packs: ClosedRange<Int>, in folder: FolderRow) throws {
        for file in files {
            try connection.run("DELETE FROM song WHERE folder = ? AND name = ?", folder.id, file.song.uri.name)
        }
        try connection.run("DELETE FROM song_pack WHERE id BETWEEN ? AND ?", packs.lowerBound, packs.upperBound)
    }

    private func storePlaylists(of content: FolderContent, in folder: FolderRow) throws -> Bool {
        guard try connection.playlistFiles(in: folder) != content.playlists else { return false }
        try connection.run(
            "DELETE FROM playlist_file WHERE sort_key > ? AND sort_key < ?",
            folder.key.start(of: .playlists), folder.key.start(of: .folders))
        for (name, modified) in content.playlists {
            try connection.run(
                "INSERT INTO playlist_file VALUES (?, ?, ?)",
                folder.key.child(.playlists, named: name).bytes, content.uri.appending(name), modified)
        }
        return true
    }

    private func updateListedFolders() throws {
        var done: Set<SongURI> = []
        for var uri in touchedFolders {
            while done.insert(uri).inserted {
                if let folder = try connection.folder(uri) {
                    try connection.run(
                        """
                        UPDATE folder SET is_listed = NOT is_listed WHERE id = ?1 AND is_listed <> (
                            EXISTS (SELECT * FROM album WHERE sort_key > ?2 AND sort_key < ?3)
                            OR EXISTS (SELECT * FROM playlist_file WHERE sort_key > ?2 AND sort_key < ?3))
                        """, folder.id, folder.key.bytes, folder.key.start(of: .end))
                }
                uri = uri.parent
            }
        }
    }

    /// A table without content forgets a row when it is given the command "delete" and the row's old values.
    private func writeTextIndexes(_ documents: [(album: AlbumRowID, document: AlbumDocument)], command: Text?) throws {
        for (album, document) in documents.sorted(by: { $0.album < $1.album }) {
            try connection.run(
                "INSERT INTO album_trigrams (album_trigrams, rowid, text) VALUES (?, ?, ?)",
                command, album, Text(bytes: document.letters))
            try connection.run(
                "INSERT INTO album_values (album_values, rowid, tokens) VALUES (?, ?, ?)",
                command, album, Text(bytes: document.valueTokens))
        }
    }
}
