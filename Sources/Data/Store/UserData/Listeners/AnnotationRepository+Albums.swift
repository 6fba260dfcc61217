import Model

/// What the plays of the songs that are in the library say about their albums. No song has to be read for it.
extension AnnotationRepository {
    /// By the sum of their songs' plays, with the highest first.
    public func mostPlayedAlbums(atMost count: Int) async throws -> [AlbumID] {
        try await database.read { connection in
            // A client may have written any number, and `total` does not overflow as `sum` does.
            try connection.rows(
                """
                SELECT album FROM sticker INDEXED BY song_sticker_by_number
                CROSS JOIN song_grouping ON song_grouping.song = subject
                WHERE type = 'song' AND user = ? AND name = ? AND CAST(value AS INTEGER) > 0
                    AND subject NOT IN (SELECT id FROM song WHERE state <> 0)
                GROUP BY album ORDER BY total(CAST(value AS INTEGER)) DESC, album LIMIT ?
                """, user, StickerName.playCount, count
            ) { AlbumID(rawValue: $0.integer(0)) }
        }
    }

    /// Those with a song that was last played in that time, with the latest first.
    public func albums(lastPlayedIn times: ClosedRange<Int>, atMost count: Int) async throws -> [AlbumID] {
        try await database.read { connection in
            try connection.rows(
                """
                SELECT DISTINCT album FROM (
                    SELECT album FROM sticker INDEXED BY song_sticker_by_number
                    CROSS JOIN song_grouping ON song_grouping.song = subject
                    WHERE type = 'song' AND user = ? AND name = ? AND CAST(value AS INTEGER) BETWEEN ? AND ?
                        AND subject NOT IN (SELECT id FROM song WHERE state <> 0)
                    ORDER BY CAST(value AS INTEGER) DESC LIMIT -1)
                LIMIT ?
                """, user, StickerName.lastPlayed, times.lowerBound, times.upperBound, count
            ) { AlbumID(rawValue: $0.integer(0)) }
        }
    }
}
