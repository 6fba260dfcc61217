import Synchronization

/// Something that is worked out from the whole index, and kept until its songs change.
final class Derived<Value: Sendable>: Sendable {
    private let known = Mutex<(generation: Int, value: Value)?>(nil)
    private let derive: @Sendable (Connection) throws -> Value

    init(_ derive: @escaping @Sendable (Connection) throws -> Value) { self.derive = derive }

    func value(on connection: Connection) throws -> Value {
        let generation = try connection.generation
        if let known = known.withLock({ $0 }), known.generation == generation { return known.value }
        let value = try derive(connection)
        known.withLock { $0 = (generation, value) }
        return value
    }
}

extension Connection {
    /// Differs between any two states of the songs.
    var generation: Int { get throws { try property("generation") { $0.integer(0) } ?? 0 } }

    /// A count would repeat itself after the index is started afresh.
    func beginGeneration() throws { try setProperty("generation", to: Int.random(in: 1...Int.max)) }
}

/// All albums in library order, which spares a search reading and comparing their long sort keys.
struct AlbumOrder: Sendable {
    let albums: [AlbumRowID]
    private let positions: [AlbumRowID: Int]

    init(on connection: Connection) throws {
        albums = try connection.rows("SELECT id FROM album ORDER BY sort_key") { $0.integer(0) }
        positions = Dictionary(zip(albums, 0...)) { first, _ in first }
    }

    func position(of album: AlbumRowID) -> Int? { positions[album] }

    fileprivate func sorted(_ candidates: Candidates) -> [Candidate] {
        candidates.compactMap { album, places in positions[album].map { (position: $0, places: places) } }
            .sorted { $0.position < $1.position }.map { Candidate(album: albums[$0.position], places: $0.places) }
    }
}

extension Derived<AlbumOrder> {
    /// One album has no order to ask for, which matters while a scan keeps changing it.
    func sorted(_ candidates: Candidates, on connection: Connection) throws -> [Candidate] {
        if candidates.count <= 1 { return candidates.map { Candidate(album: $0, places: $1) } }
        return try value(on: connection).sorted(candidates)
    }
}
