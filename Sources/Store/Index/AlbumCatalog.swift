import Matching
import Model

/// An album as people know it, with its discs together even where each has a folder.
public struct Album: Sendable {
    public let title: Text
    /// These two are empty unless all its songs agree.
    public let artist: Text
    public let date: Text
    public fileprivate(set) var songs = 0
    public fileprivate(set) var playTime = Duration.zero
    public fileprivate(set) var firstSong = SongURI.root
    /// The innermost that holds all its songs.
    public fileprivate(set) var folder = SongURI.root
}

/// The library's albums, made of the index's, which end at their folders.
struct AlbumCatalog: Sendable {
    private struct Entry {
        var album: Album
        var parts: [AlbumID] = []
        var discs: Set<Text> = []
        var added = Timestamp.min
        let titleKey: [UInt8]
        let artistKey: [UInt8]
    }

    private static let namingTags = TagSet(tags: [.album, .albumArtist, .date, .disc])

    /// In library order.
    private var entries: [Entry] = []
    private var positions: [AlbumID: Int] = [:]

    init(on connection: Connection) throws {
        var reader = SongReader(connection)
        var latest: [[Text]: Int] = [:]
        try connection.forEachRow("SELECT id, varying, songs, summary FROM album ORDER BY sort_key") { row in
            let (id, varying, summary) = (row.integer(0), row.tags(1), try row.song(3))
            var songs = [summary]
            if !varying.isDisjoint(with: Self.namingTags) || varying.has(.artist) && !summary.has(.albumArtist) {
                songs = []
                try reader.forEachSong(in: Candidate(album: id), matching: nil) { songs.append($1) }
            }
            guard let title = songs.first?.firstValue(of: .album) else { return }
            let name = [title, Self.shared(.albumArtist, among: songs), Self.shared(.date, among: songs)]
            let discs = Set(songs.map { $0.firstValue(of: .disc) ?? "" })
            // A disc that is there already belongs to another copy of the album.
            let position =
                latest[name].flatMap { entries[$0].discs.isDisjoint(with: discs) ? $0 : nil } ?? entries.count
            if position == entries.count {
                entries.append(
                    Entry(
                        album: Album(title: title, artist: name[1], date: name[2]),
                        titleKey: Collation.key(for: title.bytes[...]),
                        artistKey: Collation.key(for: name[1].bytes[...])))
            }
            (latest[name], positions[id]) = (position, position)
            entries[position].parts.append(id)
            entries[position].discs.formUnion(discs)
            entries[position].added = max(entries[position].added, summary.added ?? .min)
            entries[position].album.songs &+= row.integer(2)
            entries[position].album.playTime += summary.duration ?? .zero
        }
    }

    /// The albums with a song that matches. Without an order of the query's own, they rank as those songs do.
    func albums(matching query: SongQuery, order: Derived<AlbumOrder>, on connection: Connection) throws -> (
        total: Int, albums: [Album]
    ) {
        var reader = SongReader(connection)
        var found = Array(entries.indices)
        if query.filter.conjuncts.contains(where: { $0 != .base(.root) }) {
            let planner = try SearchPlanner(query.filter, on: connection)
            var seen: Set<Int> = []
            found = []
            for candidate in try planner.ranked(planner.candidates(in: order)) {
                guard let position = positions[candidate.album], !seen.contains(position) else { continue }
                try reader.forEachSong(in: candidate, matching: planner.matcher) { _, _ in
                    if seen.insert(position).inserted { found.append(position) }
                }
            }
        }
        if let order = query.order {
            found.sort { order.isDescending ? precedes($1, $0, by: order.field) : precedes($0, $1, by: order.field) }
        }
        return (found.count, try found[window: query.window].map { try located(entries[$0], with: &reader) })
    }

    private func precedes(_ left: Int, _ right: Int, by field: SongOrder.Field) -> Bool {
        switch field {
        case .added: entries[left].added < entries[right].added
        case .tag(.date): entries[left].album.date < entries[right].album.date
        case .tag(.albumArtist) where entries[left].artistKey == entries[right].artistKey:
            precedes(left, right, by: .tag(.date))
        case .tag(.albumArtist): entries[left].artistKey.lexicographicallyPrecedes(entries[right].artistKey)
        default: entries[left].titleKey.lexicographicallyPrecedes(entries[right].titleKey)
        }
    }

    private func located(_ entry: Entry, with reader: inout SongReader) throws -> Album {
        let songs = try entry.parts.compactMap { try reader.song(withID: SongID.all(in: $0).lowerBound)?.uri }
        guard let first = songs.first else { throw MalformedRecord() }
        var album = entry.album
        (album.firstSong, album.folder) = (first, first.parent)
        while !songs.allSatisfy(album.folder.covers) { album.folder = album.folder.parent }
        return album
    }

    private static func shared(_ tag: Tag, among songs: [Song]) -> Text {
        let values = Set(songs.map { tag.withFallbacks.lazy.compactMap($0.firstValue).first ?? "" })
        return values.count == 1 ? values.first ?? "" : ""
    }
}
