import Matching
import Model
import Store
import Testing

/// The indexes may only ever speed up what evaluating the filter on every song would give.
@Suite struct IndexPropertyTests {
    /// Is full after one entry.
    private struct TinyBatch: Batch {
        var entries: [LibraryEntry] = []
        var size: Int { entries.count << 30 }

        mutating func add(_ entry: LibraryEntry) { entries.append(entry) }
    }

    @Test(arguments: UInt64(0)..<4, [true, false])
    func aFolderListsTheSameInBatchesOfAnySize(seed: UInt64, isRecursive: Bool) async throws {
        var dice = Dice(random: SeededGenerator(seed: seed))
        let shelf = try await Shelf(
            Dice.folders.flatMap { dice.songs(in: $0) + [song("\($0.appending("last.flac"))")] })
        for folder in Dice.folders {
            let listing = shelf.songs.entries(at: folder, isRecursive: isRecursive)
            var entries: [LibraryEntry] = []
            try await listing.forEachBatch(TinyBatch()) { entries += exchange(&$0.entries, with: []) }
            #expect(try await entries == listing.allEntries() && !entries.isEmpty)
        }
    }

    @Test(arguments: UInt64(0)..<10) func storingSomeNamesOfAFolderEqualsStoringItAll(seed: UInt64) async throws {
        var dice = Dice(random: SeededGenerator(seed: seed))
        let folder = Dice.folders[1]
        var library = dice.songs(in: folder) + [song("\(folder.appending("last.flac"))")]
        let shelf = try await Shelf(library)
        for _ in 0..<10 {
            let new = dice.songs(in: folder).filter { _ in dice.pick([true, false]) }
            let names = Set((new + library.filter { _ in dice.pick([true, false, false]) }).map(\.uri.name))
            var content = try #require(try await shelf.songs.contents(of: [(folder, names)])[0])
            try #require(content.files.count == library.count { names.contains($0.uri.name) })
            content.files = new.map { FolderContent.File(song: $0, stamp: 0) }
            try await shelf.songs.store([content])

            library = library.filter { !names.contains($0.uri.name) } + new
            let everything = SongQuery(.everything)
            try #require(try await shelf.find(everything) == Shelf(library).find(everything))
        }
        try await shelf.songs.checkIntegrity()
    }

    @Test func aSearchUnderWayFindsASongThatHasShiftedInItsAlbum() async throws {
        let albums = (0..<4).map { song("\($0)/b.flac", [.album: "Dusk", .title: "Ebb"]) }
        let shelf = try await Shelf(albums)
        let query = SongQuery(.text(TextCondition(.tag(.title), .contains, "Ebb")))
        var found: [LibraryEntry] = []
        try await shelf.songs.songs(matching: query).forEachBatch(TinyBatch()) { batch in
            found += exchange(&batch.entries, with: [])
            try await shelf.store([song("3/a.flac", [.album: "Dusk"]), albums[3]])
        }
        #expect(found == albums.map { .song($0) })
    }

    @Test(arguments: UInt64(0)..<12) func searchesAndCountsEqualBruteForce(seed: UInt64) async throws {
        var dice = Dice(random: SeededGenerator(seed: seed))
        let shelf = try await Shelf()
        var library: [Song] = []
        for _ in 0..<3 {
            // Rewriting folders also shows that the indexes forget what is gone.
            let folders = Dice.folders.filter { _ in dice.pick([true, true, false]) }
            library = library.filter { !folders.contains($0.uri.parent) } + folders.flatMap { dice.songs(in: $0) }
            try await shelf.store(library, emptying: folders)
        }
        try await shelf.songs.checkIntegrity()
        let ordered = try await shelf.songs.entries(at: .root, isRecursive: true).allSongs()
        try #require(Set(ordered.map(\.packed)) == Set(library.map(\.packed)) && ordered.count == library.count)

        try #require(try await shelf.songs.queueEntries(at: .root).map(\.song) == ordered)
        let names = try await shelf.songs.names(under: .root).allEntries().map(\.uri)
        try #require(try await names == shelf.songs.entries(at: .root, isRecursive: true).allEntries().map(\.uri))

        for _ in 0..<150 {
            let plain = dice.filter()
            let filter = dice.pick([plain, plain.widened()])
            let meant = try await shelf.corrected(filter)
            if meant != filter {
                let terms = try SongMatcher(.all(filter.conjuncts.filter { $0.widenedText != nil }))
                try #require(try !ordered.contains { try terms.matches($0) }, "\(filter)")
            }
            let matcher = try SongMatcher(meant)
            let expected = try ordered.filter { try matcher.matches($0) }
            let found = try await shelf.find(SongQuery(filter))
            try #require(
                filter.wordQueries.isEmpty ? found == expected : ordered.filter(found.contains) == expected, "\(filter)"
            )
            try #require(found.count == expected.count)
            let start = dice.pick(Array(0...found.count))
            let window = start..<start + dice.pick([0, 1, 20])
            try #require(
                try await shelf.find(SongQuery(filter, window: window))[...] == found[window: window], "\(filter)")

            let queued = try await shelf.songs.queueEntries(matching: SongQuery(filter, window: window))
            try #require(queued.map(\.song)[...] == found[window: window], "\(filter)")

            let named = try await shelf.songs.songs(matching: SongQuery(filter), wantsOnlyNames: true).allSongs()
            try #require(named.map(\.uri) == found.map(\.uri), "\(filter)")

            // The sort is stable, so the last order is applied first.
            let orders = [dice.order(), dice.order()]
            func sorted(_ songs: [Song], by order: SongOrder) -> [Song] {
                order.indicesInOrder(of: songs.map { order.key(of: $0) }).map { songs[$0] }
            }
            let page = try await shelf.find(SongQuery(filter, order: orders[0], window: window))
            try #require(page[...] == sorted(expected, by: orders[0])[window: window], "\(filter) \(orders[0])")
            let sortedQueue = try await shelf.songs.queueEntries(
                matching: SongQuery(filter, order: orders[0], window: window))
            try #require(sortedQueue.map(\.song) == page, "\(filter) \(orders[0])")
            let best = try await shelf.songs.songs(matching: meant, orderedBy: orders, limit: start)
            try #require(best[...] == orders.reversed().reduce(expected, sorted).prefix(start), "\(filter) \(orders)")

            let tag = dice.pick(Dice.tags)
            var counts: [Text: Int] = [:]
            for song in expected {
                let source = tag.withFallbacks.first(where: song.has)
                let values = song.tags.filter { $0.tag == source }.map { Text(bytes: $0.value) }
                for value in values.isEmpty ? [""] : values { counts[value, default: 0] += 1 }
            }
            let tally = try await shelf.songs.tally(filter, by: [tag])
            try #require(
                tally.groups.map { tally.value(of: $0) } == counts.keys.sorted()
                    && tally.groups.allSatisfy { counts[tally.value(of: $0)] == $0.songs }, "\(filter)")
            try #require(tally.total.playTime == expected.reduce(.zero) { $0 + ($1.duration ?? .zero) })
        }
    }
}
