extension UserDataSchema {
    /// Edits of long playlists and queues write little.
    ///
    /// A `queue_edit` that has both `destination` and `entries` is a shuffle, and `destination` is its seed. A packed
    /// entry may leave out the start of its URI.
    static let format5: StaticString = """
        -- The `position` of an entry only orders it, and may leave gaps. `length` counts the entries.
        ALTER TABLE playlist ADD COLUMN length INTEGER NOT NULL DEFAULT 0;
        UPDATE playlist SET length = (SELECT count(*) FROM playlist_entry WHERE playlist = id);
        """
}
