import Matching
import Model
import SongLists

/// The index holds only what a scan can rebuild.
///
/// Its unit is the album: the songs of one folder that share an Album tag, or one song without that tag. Searches
/// narrow down to albums and then test their songs, which keeps the indexes a tenth of the size of per-song ones.
enum IndexSchema {
    static let migrations: [StaticString] = [
        """
        CREATE TABLE property (name TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;

        -- Every folder that was read. `stamp` sums up its files; `is_listed` says that music lies in or below it.
        CREATE TABLE folder (
            id INTEGER PRIMARY KEY, parent INTEGER, path TEXT NOT NULL UNIQUE, modified INTEGER NOT NULL,
            stamp INTEGER, is_mount_point INTEGER NOT NULL, is_listed INTEGER NOT NULL, sort_key BLOB NOT NULL UNIQUE
        ) STRICT;
        CREATE INDEX folder_by_parent ON folder (parent, sort_key, path, modified) WHERE is_listed;

        -- `summary` is a song record with the tags that all its songs share; `varying` is the set of the others.
        CREATE TABLE album (
            id INTEGER PRIMARY KEY AUTOINCREMENT, varying INTEGER NOT NULL, songs INTEGER NOT NULL,
            summary BLOB NOT NULL, sort_key BLOB NOT NULL UNIQUE
        ) STRICT;

        -- The id is the album's, followed by 20 bits for the place in it. A file that a cue sheet stands for
        -- is in no album and has a negative id.
        CREATE TABLE song (
            folder INTEGER, name TEXT, id INTEGER NOT NULL, stamp INTEGER NOT NULL, PRIMARY KEY (folder, name)
        ) STRICT, WITHOUT ROWID;
        -- The records of the songs whose ids differ only in their last 4 bits; the other bits are this id.
        CREATE TABLE song_pack (id INTEGER PRIMARY KEY, records BLOB NOT NULL) STRICT;

        CREATE TABLE playlist_file (
            sort_key BLOB PRIMARY KEY, path TEXT NOT NULL, modified INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;

        -- Files that are not worth reading again until they change.
        CREATE TABLE rejected_file (
            folder INTEGER, name TEXT, stamp INTEGER NOT NULL, PRIMARY KEY (folder, name)
        ) STRICT, WITHOUT ROWID;

        -- An album's `ValueLines`. MusicBrainz ids would swamp the trigrams, so they stand apart.
        CREATE TABLE album_text (id INTEGER PRIMARY KEY, lines BLOB NOT NULL) STRICT;
        CREATE TABLE album_identifiers (id INTEGER PRIMARY KEY, lines BLOB NOT NULL) STRICT;

        -- All three get text that ICU has already folded, since FTS5's own tokenizers miss many accents.
        CREATE VIRTUAL TABLE song_words USING fts5(
            artist, title, album, album_artist, content = '', tokenize = 'ascii');
        CREATE VIRTUAL TABLE album_trigrams USING fts5(
            text, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1');
        CREATE VIRTUAL TABLE album_values USING fts5(
            tokens, content = '', detail = none, columnsize = 0, tokenize = 'ascii');

        -- The folders and audio files of the sources, imported or not.
        CREATE TABLE source_path (
            id INTEGER PRIMARY KEY, folder TEXT NOT NULL, name TEXT NOT NULL, is_folder INTEGER NOT NULL,
            UNIQUE (folder, name)
        ) STRICT;
        CREATE VIRTUAL TABLE path_words USING fts5(path, name, content = '', tokenize = 'ascii');
        """,
        """
        -- `song_id` is the register's. A `change_stamp` of zero has the file read again.
        ALTER TABLE song ADD COLUMN song_id INTEGER;
        ALTER TABLE song ADD COLUMN change_stamp INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX song_by_id ON song (song_id, id);
        UPDATE folder SET stamp = NULL;
        DELETE FROM property WHERE name = 'settled';
        INSERT INTO property SELECT 'has short records', 1 WHERE EXISTS (SELECT * FROM song);
        """,
        CatalogSchema.migration,
        """
        -- The folders in which a cue sheet looks for its audio, besides its own.
        CREATE TABLE cue_link (sheet TEXT, folder TEXT, PRIMARY KEY (sheet, folder)) STRICT, WITHOUT ROWID;
        """,
        """
        -- ICU's version becomes the property 'derived with'. While that is missing, all derived tables are made anew.
        UPDATE property SET value = substr(value, 1, instr(value, ' ICU ') - 1) WHERE name = 'origin';
        """,
        """
        -- The trigrams leave out spaces and punctuation, and so find words too. `ValueLines` know their songs.
        DROP TABLE song_words;
        DELETE FROM property WHERE name = 'derived with';
        """,
    ]

    /// Empties every table that `IndexWriter` and `PathRepository` can fill again from the others.
    static let clearDerivedTables: StaticString = """
        DELETE FROM album; DELETE FROM album_text; DELETE FROM album_identifiers;
        INSERT INTO album_trigrams (album_trigrams) VALUES ('delete-all');
        INSERT INTO album_values (album_values) VALUES ('delete-all');
        INSERT INTO path_words (path_words) VALUES ('delete-all');
        DELETE FROM catalog_album; DELETE FROM catalog_tracks; DELETE FROM catalog_unsettled;
        DELETE FROM catalog_part; DELETE FROM catalog_link; DELETE FROM catalog_artist;
        DELETE FROM catalog_credit; DELETE FROM catalog_genre;
        """
}

typealias AlbumRowID = Int

/// Where the index keeps a song: its album's row, followed by its place in the album. It changes with the album.
enum SongRowID {
    static let placeBits = 20

    static func all(in album: AlbumRowID) -> ClosedRange<Int> { album << placeBits...(album + 1) << placeBits - 1 }
    static func album(of song: Int) -> AlbumRowID { song >> placeBits }
    static func pack(of song: Int) -> Int { song >> SongPack.placeBits }
    static func placeInPack(of song: Int) -> Int { song & (SongPack.capacity - 1) }
    static func packs(in album: AlbumRowID) -> ClosedRange<Int> {
        pack(of: all(in: album).lowerBound)...pack(of: all(in: album).upperBound)
    }
}

/// Bytes whose order is the library's: in each folder its songs, then its playlists, then its subfolders.
/// A folder's key begins the keys of everything below it.
struct SortKey {
    enum Section: UInt8 {
        case songs = 1
        case playlists, folders, end
    }

    private(set) var bytes: [UInt8] = []

    init(bytes: [UInt8]) { self.bytes = bytes }

    func start(of section: Section) -> [UInt8] { bytes + [section.rawValue] }

    func child(_ section: Section, named name: Text) -> SortKey { SortKey(bytes: start(of: section) + Self.key(name)) }

    /// Songs without an Album tag come first, each an album of its own.
    func album(named name: Text) -> [UInt8] { start(of: .songs) + [1] + Self.key(name) }
    func album(ofSingle song: Song) -> [UInt8] { start(of: .songs) + [0] + Self.place(of: song) }

    /// The order within an album.
    static func place(of song: Song) -> [UInt8] {
        bigEndian(UInt32(song.number(of: .disc))) + bigEndian(UInt32(song.number(of: .track))) + key(song.uri.name)
    }

    /// The hash tells apart names that collate alike, such as the two spellings of an accent.
    private static func key(_ name: Text) -> [UInt8] {
        Collation.key(for: name.bytes[...]) + bigEndian(StableHash(name.bytes).value)
    }

    private static func bigEndian(_ number: some FixedWidthInteger) -> [UInt8] {
        withUnsafeBytes(of: number.bigEndian) { Array($0) }
    }
}
