import Matching
import Model

/// Where a long listing of names gets them without unpacking the songs.
struct SongNames: Sendable {
    /// The names as they are within one transaction.
    struct Reader {
        fileprivate let table: SongTable
        fileprivate let uris: TextColumn

        @inline(__always) func forEachName(in candidate: Candidate, _ body: (Span<UInt8>) -> Void) {
            let positions = table.positions(of: candidate.album)
            for position in positions where candidate.places.has(position - positions.lowerBound) {
                uris.values.withValue(uris.code(ofSong: position), body)
            }
        }
    }

    private let tables: SearchTables
    private let generation: Int

    init(in tables: SearchTables, on connection: Connection) throws {
        self.tables = tables
        generation = try connection.generation
    }

    /// Nil once the songs have changed, since during a scan each batch would make the column anew.
    func reader(on connection: Connection) throws -> Reader? {
        guard try connection.generation == generation else { return nil }
        let table = try tables.songs.value(on: connection)
        return Reader(table: table, uris: try table.columns(on: connection).text(.uri))
    }
}
