import Matching
import Model
import SongLists

/// Reads songs within one transaction. It keeps the last folder and pack, in which the next song often lies too.
struct SongReader {
    private let connection: Connection
    private var folder: (uri: SongURI, id: Int?)?
    private var pack = SongPack()
    private var packID: Int?
    private var scratch = Song.blank

    init(_ connection: Connection) { self.connection = connection }

    mutating func id(of uri: SongURI) throws -> Int? {
        guard !uri.isAbsolute else { return nil }
        let parent = uri.parent
        if folder?.uri != parent {
            folder = (parent, try connection.integer("SELECT id FROM folder WHERE path = ?", parent))
        }
        return try connection.integer("SELECT id FROM song WHERE folder = ? AND name = ?", folder?.id, uri.name)
    }

    /// Nil also for a file that a cue sheet stands for, which is on no album.
    mutating func listedID(of uri: SongURI) throws -> Int? { try id(of: uri).flatMap { $0 >= 0 ? $0 : nil } }

    func isFolder(_ uri: SongURI) throws -> Bool {
        try connection.integer("SELECT id FROM folder WHERE path = ?", uri) != nil
    }

    mutating func song(_ uri: SongURI) throws -> Song? { try id(of: uri).flatMap { try song(withID: $0) } }

    mutating func song(_ id: SongID) throws -> Song? {
        try connection.integer("SELECT id FROM song WHERE song_id = ?", id).flatMap { try song(withID: $0) }
    }

    mutating func song(withID id: Int) throws -> Song? {
        try place(of: id).map { try Song(packed: pack.record(at: $0)) }
    }

    mutating func addSong(withID id: Int, to builder: inout QueueEntries.Builder) throws {
        guard let place = try place(of: id) else { throw MalformedRecord() }
        try pack.load(place, into: &scratch)
        builder.append(scratch, at: place, in: pack)
    }

    /// Loads the song's pack, and returns its place in that.
    private mutating func place(of id: Int) throws -> Int? {
        if packID != SongRowID.pack(of: id) {
            packID = nil
            try connection.forEachRow("SELECT id, records FROM song_pack WHERE id = ?", SongRowID.pack(of: id)) {
                try load($0)
            }
        }
        let place = SongRowID.placeInPack(of: id)
        return packID != nil && place < pack.count ? place : nil
    }

    mutating func forEachSong(
        in candidate: Candidate, matching matcher: SongMatcher?, _ body: (_ id: Int, Song) throws -> Void
    ) throws {
        try visitSongs(in: candidate.album...candidate.album, at: candidate.places, matching: matcher) { id, song, _ in
            try body(id, song)
        }
    }

    /// Adds those of the songs that `isListed`.
    mutating func addSongs(
        in albums: ClosedRange<AlbumRowID>, at places: Places = .all, matching matcher: SongMatcher? = nil,
        to batch: inout some Batch, where isListed: (_ id: Int, Song) -> Bool = { _, _ in true }
    ) throws {
        let placeCount = places.rawValue.nonzeroBitCount
        try visitSongs(in: albums, at: places, matching: matcher) { id, song, pack in
            guard isListed(id, song) else { return }
            // A pack is not worth keeping for a few of its songs.
            if 2 * placeCount < pack.count { return batch.add(.song(song)) }
            batch.add(song, at: SongRowID.placeInPack(of: id), in: pack)
        }
    }

    private mutating func visitSongs(
        in albums: ClosedRange<AlbumRowID>, at places: Places, matching matcher: SongMatcher?,
        _ body: (_ id: Int, Song, SongPack) throws -> Void
    ) throws {
        try connection.forEachRow(
            "SELECT id, records FROM song_pack WHERE id BETWEEN ? AND ?",
            SongRowID.packs(in: albums.lowerBound).lowerBound, SongRowID.packs(in: albums.upperBound).upperBound
        ) { row in
            let first = row.integer(0) << SongPack.placeBits
            try matcher?.checkTime()
            try load(row)
            for place in 0..<pack.count where places.has(first + place) {
                try pack.load(place, into: &scratch)
                if try matcher?.matches(scratch) ?? true { try body(first + place, scratch, pack) }
            }
        }
    }

    private mutating func load(_ row: Row) throws {
        packID = nil
        try pack.load(row.bytes(1))
        packID = row.integer(0)
    }
}

extension Connection {
    func song(_ uri: SongURI) throws -> Song? {
        var reader = SongReader(self)
        return try reader.song(uri)
    }

    func songID(_ uri: SongURI) throws -> Int? {
        var reader = SongReader(self)
        return try reader.id(of: uri)
    }
}

extension Song {
    /// To load rows into.
    static let blank = Song(uri: .root)
}
