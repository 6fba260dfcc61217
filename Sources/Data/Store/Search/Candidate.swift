import Model

/// Some of an album's songs. Places that lie 64 apart share a bit, which only costs testing a song in vain.
struct Places: OptionSet, Sendable {
    let rawValue: UInt64

    static let all = Places(rawValue: .max)
    /// In an album of at most so many songs, each has a bit of its own.
    static let distinctCount = UInt64.bitWidth

    init(rawValue: UInt64) { self.rawValue = rawValue }
    /// A song's id will do for its place.
    init(_ place: Int) { rawValue = 1 &<< place }
    init(_ places: Range<Int>) { rawValue = places.prefix(64).reduce(0) { $0 | 1 &<< $1 } }

    func has(_ place: Int) -> Bool { rawValue &>> place & 1 != 0 }
}

/// The songs of one album that can match a filter.
struct Candidate: Sendable {
    let album: AlbumRowID
    var places = Places.all
    /// Whether the songs at these places are just those that were looked for.
    var isExact = false
}

typealias Candidates = [AlbumRowID: Places]

extension Candidates {
    /// Every song of these albums.
    init(all albums: [AlbumRowID]) { self.init(albums.lazy.map { ($0, .all) }) { first, _ in first } }

    mutating func add(_ places: Places, of album: AlbumRowID) {
        if !places.isEmpty { self[album, default: []].formUnion(places) }
    }

    mutating func add(song: Int) { add(Places(song), of: SongRowID.album(of: song)) }

    func intersection(_ other: Candidates) -> Candidates {
        reduce(into: [:]) { both, one in both.add(one.value.intersection(other[one.key] ?? []), of: one.key) }
    }
}
