import Matching
import Model
import Synchronization

/// All songs in the few orders in which clients have lately paged through them, kept until the songs change.
final class SortedSongs: Sendable {
    struct List: Sendable {
        let rows: [Int]
        /// Empty unless the order is that of a text.
        let letters: LetterIndex
    }

    private static let mostOrders = 4

    private let albumOrder: Derived<AlbumOrder>
    /// The one that was used last comes last.
    private let lists = Mutex<[(order: SongOrder, list: Derived<List>)]>([])

    init(albumOrder: Derived<AlbumOrder>) { self.albumOrder = albumOrder }

    /// The rows of a page of all songs. Nil for any other query.
    func page(for query: SongQuery, on connection: Connection) throws -> ArraySlice<Int>? {
        guard let order = query.order, query.filter.isEverything, query.window.count <= 10_000 else { return nil }
        switch order.field {
        case .tag, .added, .modified: return try list(in: order, on: connection).rows[window: query.window]
        default: return nil
        }
    }

    func list(in order: SongOrder, on connection: Connection) throws -> List {
        let derived = lists.withLock { lists in
            let known = lists.firstIndex { $0.order == order }.map { lists.remove(at: $0).list }
            let list = known ?? Derived { [albumOrder] in try Self.sort(by: order, albums: albumOrder, on: $0) }
            lists = (lists + [(order, list)]).suffix(Self.mostOrders)
            return list
        }
        return try derived.value(on: connection)
    }

    private static func sort(by order: SongOrder, albums: Derived<AlbumOrder>, on connection: Connection) throws -> List
    {
        var reader = SongReader(connection)
        var keys: [SongOrder.Key] = []
        var rows: [Int] = []
        for album in try albums.value(on: connection).albums {
            try reader.forEachSong(in: Candidate(album: album), matching: nil) { row, song in
                keys.append(order.key(of: song))
                rows.append(row)
            }
        }
        let indices = order.indicesInOrder(of: keys)
        return List(
            rows: indices.map { rows[$0] }, letters: LetterIndex(indices.lazy.compactMap { initial(of: keys[$0]) }))
    }

    /// These orders go by bytes, so punctuation counts too.
    private static func initial(of key: SongOrder.Key) -> Text? {
        guard case .text(let text) = key else { return nil }
        return Text.initial(of: text.bytes[...])
    }
}
