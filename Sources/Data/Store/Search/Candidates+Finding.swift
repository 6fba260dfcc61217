import Model

// The songs that can meet a condition which is not about text.
extension Connection {
    func candidates(among songs: Set<SongID>) throws -> Candidates {
        var found = Candidates()
        try forEachRow(
            "SELECT song.id FROM json_each(?) AS wanted CROSS JOIN song ON song_id = wanted.value AND song.id >= 0",
            Text(jsonArray: songs.sorted())
        ) { found.add(song: $0.integer(0)) }
        return found
    }

    func candidates(addedSince date: Int) throws -> Candidates {
        Candidates(
            all: try integers(
                "SELECT part FROM catalog_part WHERE album IN (SELECT id FROM catalog_album WHERE added >= ?)", date))
    }
}
