import Matching
import Model
import Store
import Testing

/// Is full with one song, so that the library can change between any two.
private struct SingleSong: Batch {
    var names: [String] = []
    var size: Int { names.isEmpty ? 0 : .max }

    mutating func add(_ entry: LibraryEntry) { if case .song(let song) = entry { names.append(song.uri.description) } }
}

@Suite struct ChangingLibraryTests {
    private static func album(_ folder: Int, named name: String = "Old", tracks: ClosedRange<Int> = 1...2) -> [Song] {
        tracks.map { song("\(folder)/\($0).flac", [.album: name, .track: "\($0)", .title: "\(folder)\($0)"]) }
    }

    @Test(arguments: [nil, SongOrder(.tag(.title))], [album(5, named: "New"), album(5, tracks: 0...2)])
    func aListingKeepsTheSongsOfAnAlbumThatIsRewritten(order: SongOrder?, rewritten: [Song]) async throws {
        let library = (1...5).flatMap { Self.album($0) }
        let shelf = try await Shelf(library)
        var query = SongQuery(.everything)
        query.order = order
        var listed: [String] = []
        try await shelf.songs.songs(matching: query).forEachBatch(SingleSong()) { batch in
            if listed.isEmpty { try await shelf.store(rewritten) }
            listed += exchange(&batch.names, with: [])
        }
        #expect(listed.filter { $0 != "5/0.flac" } == library.map(\.uri.description))
    }

    @Test func aSearchEndsAtItsTimeLimit() throws {
        var matcher = try SongMatcher(.everything)
        try matcher.checkTime()
        matcher.extendTime(by: .zero - SongMatcher.timeLimit)
        #expect(throws: PatternError.self) { try matcher.checkTime() }
    }
}
