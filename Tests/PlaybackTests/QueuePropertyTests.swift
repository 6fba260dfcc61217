import Model
import SongLists
import Testing

@testable import Playback

func entries(_ numbers: some Sequence<Int>) -> QueueEntries {
    QueueEntries(numbers.map { QueueEntry(Song(uri: SongURI("\($0).flac" as Text))) })
}

@Suite struct QueuePropertyTests {
    /// The model is a plain array of song numbers. A client's copy follows by `plchanges`, and the store's by the log.
    @Test(arguments: UInt64(0)..<40) func theQueueFollowsASimpleModel(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        var state = PartitionState(maximumLength: 1000, seed: seed)
        var model: [Int] = []
        var seenByClient: (entries: [QueueEntry], version: Int) = ([], state.queue.version)
        func number(below limit: Int) -> Int { Int.random(in: 0..<max(limit, 1), using: &random) }

        for step in 0..<300 {
            let start = number(below: model.count + 1)
            let range = start..<start + number(below: min(4, model.count - start + 1))
            let (playing, token) = (state.transport == .stop ? nil : state.currentEntry?.id, state.start.token)
            try state.perform { state in
                switch number(below: 12) {
                case 0...2:
                    let new = step * 10..<step * 10 + number(below: 4)
                    try state.insert(entries(new), at: start)
                    model.insert(contentsOf: new, at: start)
                case 3:
                    try state.remove(range)
                    model.removeSubrange(range)
                case 4 where !range.isEmpty:
                    let destination = number(below: model.count - range.count + 1)
                    try state.move(range, to: destination)
                    let moved = Array(model[range])
                    model.removeSubrange(range)
                    model.insert(contentsOf: moved, at: destination)
                case 5 where !range.isEmpty:
                    let other = number(below: model.count)
                    try state.swap(start, other)
                    model.swapAt(start, other)
                case 6:
                    try state.shuffle(range)
                    let shuffled = range.map { Int(state.queue[$0].song.uri.description.dropLast(5))! }
                    try #require(shuffled.sorted() == model[range].sorted())
                    model.replaceSubrange(range, with: shuffled)
                case 7: state.setPriority(UInt8(number(below: 3)), in: [range])
                case 8: state.setOptions { ($0.isRandom, $0.repeats) = (number(below: 2) == 0, number(below: 2) == 0) }
                case 9 where !range.isEmpty: try state.play(at: start)
                case 10 where state.transport != .stop:
                    number(below: 2) == 0 ? try state.skipForward() : try state.skipBack()
                default: break
                }
            }
            let actual = Array(state.queue.entries)
            try #require(actual.map(\.song) == entries(model).map(\.song), "step \(step)")
            try #require(Set(actual.map(\.id)).count == actual.count)
            try #require(
                (state.order?.ids(in: actual.indices) ?? actual.map(\.id)).sorted() == actual.map(\.id).sorted())
            if state.transport != .stop, state.start.token == token { try #require(state.currentEntry?.id == playing) }
            if number(below: 3) > 0 { continue }

            let changed = Set(state.queue.positions(changedSince: seenByClient.version).joined())
            let patched = actual.indices.map { changed.contains($0) ? actual[$0] : seenByClient.entries[$0] }
            try #require(patched == actual, "step \(step)")
            seenByClient = (actual, state.queue.version)
        }
        #expect(try PlayQueue.replay(state.queue.unsavedEdits) == state.queue.entries)
    }

    /// A queue that an earlier version has stored must come back in the same order.
    @Test func aStoredShuffleAlwaysGivesTheSameOrder() throws {
        let log: [QueueEdit] = [.replace(0..<0, with: entries(0..<8)), .shuffle(0..<8, seed: 7)]
        #expect(try PlayQueue.replay(log) == entries([2, 6, 5, 7, 1, 4, 0, 3]))
    }

    @Test func changesOlderThanTheHistoryAreStillReported() throws {
        var state = PartitionState(maximumLength: .max, seed: 0)
        try state.perform { _ = try $0.insert(entries(0..<10)) }
        let version = state.queue.version
        try state.perform { try $0.swap(1, 2) }
        for _ in 0..<2000 { try state.perform { try $0.swap(8, 9) } }
        #expect(Set(state.queue.positions(changedSince: version).joined()).isSuperset(of: [1, 2, 8, 9]))
    }
}
