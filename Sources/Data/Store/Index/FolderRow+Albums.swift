import Model

extension FolderRow {
    /// The albums that these files of the folder make, in library order.
    func albums(of files: [FolderContent.File]) throws -> [(key: [UInt8], files: [FolderContent.File])] {
        var albums: [(key: [UInt8], files: [FolderContent.File])] = []
        for (name, files) in Dictionary(grouping: files, by: { $0.song.firstValue(of: .album) }) {
            guard let name else {
                albums += files.map { (key.album(ofSingle: $0.song), [$0]) }
                continue
            }
            guard files.count <= 1 << SongRowID.placeBits else {
                throw StoreError("The album \(name) has more than \(1 << SongRowID.placeBits) songs in one folder")
            }
            let placed = files.map { (place: SortKey.place(of: $0.song), file: $0) }
            let ordered = placed.sorted { $0.place.lexicographicallyPrecedes($1.place) }
            albums.append((key.album(named: name), ordered.map(\.file)))
        }
        return albums.sorted { $0.key.lexicographicallyPrecedes($1.key) }
    }
}
