import Matching
import Model
import Testing

@testable import Store

/// Columns may only ever speed up what looking at each song would give.
@Suite struct ColumnTests {
    private struct Line: Equatable {
        let depth: Int
        let value: Text
        let songs: Int
        let playTime: Duration
    }

    /// A song comes once for each time that it has the value.
    private func plainTally(of songs: [Song], by tags: [Model.Tag], depth: Int = 0) -> [Line] {
        guard depth < tags.count else { return [] }
        var groups: [Text: [Song]] = [:]
        for song in songs {
            let values = tags[depth].withFallbacks.first(where: song.has).map(song.values) ?? [""]
            for value in values { groups[value, default: []].append(song) }
        }
        return groups.sorted { $0.key < $1.key }.flatMap { value, songs in
            let playTime = songs.reduce(Duration.zero) { $0 + ($1.duration ?? .zero) }
            return [Line(depth: depth, value: value, songs: songs.count, playTime: playTime)]
                + plainTally(of: songs, by: tags, depth: depth + 1)
        }
    }

    @Test(arguments: UInt64(0)..<6) func filtersAndNestedGroupsEqualBruteForce(seed: UInt64) throws {
        var dice = Dice(random: SeededGenerator(seed: seed))
        let songs = (Dice.folders + Dice.folders).flatMap { dice.songs(in: $0) }
        let columns = SongColumns(songs)
        for _ in 0..<60 {
            let plain = dice.filter()
            let filter = dice.pick([plain, plain.widened()])
            let matcher = try SongMatcher(filter)
            var expected = SongSet(capacity: songs.count)
            for position in songs.indices where try matcher.matches(songs[position]) { expected.insert(position) }
            let found = try matcher.matches(among: columns.all, in: columns)
            try #require(found.certain.subtracting(expected).isEmpty, "\(filter)")
            try #require(expected.subtracting(found.possible).isEmpty, "\(filter)")

            let tags = (0..<dice.pick([1, 2, 3])).map { _ in dice.pick(Dice.tags) }
            let tally = try columns.tally(expected, by: tags, withPlayTime: true) {}
            let lines = tally.groups.map {
                Line(depth: $0.depth, value: tally.value(of: $0), songs: $0.songs, playTime: $0.playTime)
            }
            let matching = songs.indices.filter(expected.contains).map { songs[$0] }
            try #require(lines == plainTally(of: matching, by: tags), "\(filter) \(tags)")
        }
    }

    /// So many values are tested on several threads.
    @Test(arguments: [TextCondition.Comparison.regex, .contains])
    func aLongColumnAgreesWithTheMatcher(comparison: TextCondition.Comparison) throws {
        let songs = (0..<20_000).map { song("\($0).flac", $0 % 9 == 0 ? [:] : [.title: "Take \($0)"]) }
        let matcher = try SongMatcher(.text(TextCondition(.tag(.title), comparison, "99")))
        let columns = SongColumns(songs)
        let found = try matcher.matches(among: columns.all, in: columns).certain
        #expect(try songs.indices.filter(found.contains) == songs.indices.filter { try matcher.matches(songs[$0]) })
        #expect(found.contains(19_999))
    }

    @Test func storedEntriesKeepNamesThatBeginAlikeWithinACharacter() throws {
        let entries = ["é/a", "è/a", "è/ab", "è/a", "è/a", "x"].map { QueueEntry(Song(uri: SongURI(Text($0)))) }
        #expect(try QueueEntry.unpack(QueueEntry.pack(entries)) == entries)
    }
}
