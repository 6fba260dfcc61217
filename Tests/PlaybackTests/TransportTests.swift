import Model
import Testing

@testable import Playback

@Suite struct TransportTests {
    private func playing(_ count: Int, seed: UInt64 = 0, _ options: (inout PlaybackOptions) -> Void) throws
        -> PartitionState
    {
        var state = PartitionState(maximumLength: .max, seed: seed)
        try state.perform { state in
            try state.insert(entries(0..<count))
            state.setOptions(options)
            state.play()
        }
        return state
    }

    @Test(arguments: UInt64(0)..<20) func eachRandomRoundPlaysEverySongOnceAsAnnounced(seed: UInt64) throws {
        var state = try playing(7, seed: seed) { ($0.isRandom, $0.repeats) = (true, true) }
        var played: [Int] = []
        for _ in 0..<28 {
            played.append(try #require(state.current))
            let announced = state.next
            state.perform { $0.songEnded() }
            #expect(state.current == announced && state.current != played.last)
        }
        let rounds = played.batches(of: 7)
        #expect(rounds.allSatisfy { $0.sorted() == Array(0..<7) })
        #expect(Set(rounds).count > 1)
    }

    @Test(arguments: UInt64(0)..<20) func songsAddedInRandomModeAreStillPlayed(seed: UInt64) throws {
        var state = try playing(4, seed: seed) { $0.isRandom = true }
        var played: [QueueEntry.ID] = []
        while let entry = state.currentEntry {
            played.append(entry.id)
            if played.count == 2 || played.count == 7 { try state.perform { _ = try $0.insert(entries(0..<3), at: 0) } }
            state.perform { $0.songEnded() }
        }
        #expect(played.sorted() == Array(1...10))
    }

    /// Every mix of modes: `nextsong` names the song that then plays, and only `consume` shortens the queue.
    @Test(arguments: 0..<36, [1, 3]) func theEndOfASongDoesWhatStatusAnnounced(mix: Int, count: Int) throws {
        let modes: [OneShotMode] = [.off, .on, .once]
        var state = try playing(count) {
            ($0.repeats, $0.isRandom, $0.single, $0.consume) = (
                mix & 1 != 0, mix & 2 != 0, modes[mix / 4 % 3], modes[mix / 12]
            )
        }
        for _ in 0..<5 where state.transport != .stop {
            let (before, announced) = (state, state.next.map { state.queue[$0].id })
            state.perform { $0.songEnded() }
            let pauses = before.options.single != .off && !before.options.repeats
            #expect(state.currentEntry?.id == announced)
            #expect(state.transport == (announced == nil ? .stop : pauses ? .pause : .play))
            #expect(state.queue.count == before.queue.count - (before.options.consume == .off ? 0 : 1))
            #expect(state.options.consume != .once)
            state.perform { $0.setPaused(false) }
        }
    }

    @Test(arguments: 0..<8) func aQueueOfBrokenSongsStopsAndLosesNone(mix: Int) throws {
        var state = try playing(3) {
            ($0.repeats, $0.isRandom, $0.single, $0.consume) = (
                true, mix & 1 != 0, mix & 2 != 0 ? .on : .off, mix & 4 != 0 ? .on : .off
            )
        }
        var tried: Set<Int?> = []
        for _ in 0..<3 {
            tried.insert(state.current)
            state.perform { $0.songFailed("broken") }
        }
        #expect(tried == [0, 1, 2] && state.transport == .stop && state.error == "broken" && state.queue.count == 3)
    }
}
