import Matching
import Model
import Testing

@testable import SongLists

private func song(_ number: Int) -> Song {
    let artist = TagValue(.artist, "\(number % 700)")
    return Song(Song.Fields(uri: SongURI("\(number).flac" as Text), metadata: Metadata(tags: [artist])))
}

@Suite struct QueueEntriesTests {
    @Test(arguments: UInt64(0)..<10) func aChunkedArrayActsAsAnArray(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        var (chunked, plain) = (ChunkedArray<Int>(), [Int]())
        for step in 0..<150 {
            let (copy, plainCopy) = (chunked, plain)
            let start = Int.random(in: 0...plain.count, using: &random)
            let range = start..<min(plain.count, start + [0, 1, 5, 700].randomElement(using: &random)!)
            let new = Array(step * 10_000..<step * 10_000 + [0, 1, 3, 600].randomElement(using: &random)!)
            var appended = ChunkedArray<Int>()
            for number in new { appended.append(number) }
            step.isMultiple(of: 2) ? chunked.replace(range, with: new) : chunked.replace(range, withChunksOf: appended)
            plain.replaceSubrange(range, with: new)
            try #require(chunked.elements(in: chunked.indices) == plain && copy.elements(in: copy.indices) == plainCopy)
            guard let index = plain.indices.randomElement(using: &random) else { continue }
            try #require(chunked[index] == plain[index] && chunked.firstIndex { $0 == plain[index] } == index)
        }
    }

    /// Songs come one by one and in packs of which only some are wanted, in numbers that fill tails, packs and blocks.
    @Test(arguments: UInt64(0)..<10) func packedEntriesActAsAnArray(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        var entries = QueueEntries()
        var model: [Song] = []
        var lastNumber = 0
        for step in 0..<40 {
            var builder = QueueEntries.Builder()
            var added: [Song] = []
            let share = [1, 0.6, 0.1].randomElement(using: &random)!
            for _ in 0..<[0, 1, 1, 5, 150].randomElement(using: &random)! {
                let songs = (0..<Int.random(in: 1...SongPack.capacity, using: &random)).map { song(lastNumber + $0) }
                lastNumber += songs.count
                var pack = SongPack()
                try pack.load(SongPack.packing(songs))
                let comesPacked = Bool.random(using: &random)
                for (place, song) in songs.enumerated() where Double.random(in: 0..<1, using: &random) < share {
                    comesPacked ? builder.append(song, at: place, in: pack) : builder.append(QueueEntry(song))
                    added.append(song)
                }
            }
            let start = Int.random(in: 0...model.count, using: &random)
            let range = start..<min(model.count, start + [0, 0, 3, 3000].randomElement(using: &random)!)
            let (copy, modelCopy) = (entries, model)
            entries.apply(.replace(range, with: builder.finish()))
            model.replaceSubrange(range, with: added)
            if step % 8 == 7 {
                entries.apply(.shuffle(model.indices, seed: step))
                model.shuffle(seed: UInt64(step))
            }
            try #require(entries.map(\.song) == model && copy.map(\.song) == modelCopy, "step \(step)")

            let matcher = try SongMatcher(.text(TextCondition(.tag(.artist), .equals, "\(step)")))
            let matches = try model.indices.filter { try matcher.matches(model[$0]) }
            try #require(Set(entries.possibleMatches(of: matcher)).isSuperset(of: matches), "step \(step)")
        }
    }

    @Test func fullBlocksLeaveOutTheSongsThatDoNotMatch() throws {
        let entries = QueueEntries((0..<2100).map { QueueEntry(song($0)) })
        let matcher = try SongMatcher(.text(TextCondition(.tag(.artist), .equals, "699")))
        #expect(try entries.possibleMatches(of: matcher) == [699, 1399] + Array(2048..<2100))
    }

    @Test func aBuilderPlacesEntriesWhereItIsTold() {
        var builder = QueueEntries.Builder()
        for number in 0..<3 { builder.append(QueueEntry(song(number))) }
        #expect(builder.finish(placingAt: [2, 0, 1]).map(\.song) == [1, 2, 0].map(song))
    }
}
