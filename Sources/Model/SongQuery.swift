/// A filter, an order, and the part of the result that is wanted.
public struct SongQuery: Sendable {
    public var filter: Filter
    public var order: SongOrder?
    public var window: Range<Int>

    public init(_ filter: Filter, order: SongOrder? = nil, window: Range<Int> = .everything) {
        self.filter = filter
        self.order = order
        self.window = window
    }
}

public struct SongOrder: Equatable, Sendable {
    public enum Field: Equatable, Sendable {
        case tag(Tag)
        case modified, added, priority
    }

    public enum Key: Comparable, Sendable {
        case number(Int64)
        case text(Text)
    }

    public var field: Field
    public var isDescending: Bool

    public init(_ field: Field, isDescending: Bool = false) {
        self.field = field
        self.isDescending = isDescending
    }

    public func key(of song: Song, priority: UInt8 = 0) -> Key {
        switch field {
        case .tag(let tag) where tag == .track || tag == .disc: .number(Int64(song.number(of: tag)))
        case .tag(let tag): .text(Text(bytes: tag.withFallbacks.lazy.compactMap(song.firstValue).first ?? []))
        case .modified: .number(song.modified ?? .min)
        case .added: .number(song.added ?? .min)
        case .priority: .number(Int64(priority))
        }
    }

    /// Equal keys keep their order, also when descending.
    public func sorted<Item>(_ items: [(key: Key, item: Item)]) -> [Item] {
        items.sorted { isDescending ? $1.key < $0.key : $0.key < $1.key }.map(\.item)
    }
}

extension Range<Int> {
    public static let everything = 0..<Int.max
}

extension Array {
    /// The elements whose positions lie in `window`, which may reach past the end.
    public subscript(window window: Range<Int>) -> ArraySlice<Element> { self[window.clamped(to: indices)] }

    /// Moves the elements so that the first of them ends up at `destination`.
    public mutating func move(_ range: Range<Int>, to destination: Int) {
        let moved = Array(self[range])
        removeSubrange(range)
        insert(contentsOf: moved, at: destination)
    }

    public func batches(of size: Int) -> [[Element]] {
        stride(from: 0, to: count, by: size).map { Array(self[window: $0..<$0 + size]) }
    }
}

/// What a folder of the library holds.
public enum LibraryEntry: Equatable, Sendable {
    case song(Song)
    case folder(SongURI, modified: Timestamp)
    case playlist(SongURI, modified: Timestamp)

    public var uri: SongURI {
        switch self {
        case .song(let song): song.uri
        case .folder(let uri, _), .playlist(let uri, _): uri
        }
    }
}
