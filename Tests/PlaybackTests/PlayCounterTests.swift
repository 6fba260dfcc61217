import Model
import SongLists
import Testing

@testable import Playback

@Suite struct PlayCounterTests {
    private struct Room {
        var state = PartitionState(maximumLength: 10, seed: 1)
        var counter = PlayCounter()
        var playTime = Duration.zero

        init(lengths: [Int]) throws {
            let songs = lengths.map {
                Song(Song.Fields(uri: SongURI("\($0).flac"), metadata: Metadata(tags: [], length: .seconds($0))))
            }
            try state.perform { _ = try $0.insert(QueueEntries(songs.map { QueueEntry($0) })) }
            _ = try after(0) { $0.play() }
        }

        /// Plays for that long, and then makes the change.
        mutating func after(_ seconds: Int, _ change: (inout PartitionState) throws -> Void) throws -> Play? {
            playTime += .seconds(seconds)
            try state.perform(change)
            defer { state.ending = nil }
            let playTime = playTime
            return counter.follow(state, playTime: playTime, now: playTime.components.seconds)
        }
    }

    @Test(arguments: [(100, 49, false), (100, 50, true), (1000, 239, false), (1000, 240, true), (10, 10, false)])
    func halfOfASongOrFourMinutesIsAPlay(length: Int, heard: Int, counts: Bool) throws {
        var room = try Room(lengths: [length, 60])
        let play = try room.after(heard) { try $0.skipForward() }
        #expect((play?.isSkip == false) == counts)
    }

    @Test func goingOnToAnotherSongAfterTenSecondsIsASkip() throws {
        var room = try Room(lengths: [100, 101, 102, 103])
        #expect(try room.after(9) { try $0.skipForward() } == nil)
        #expect(try room.after(10) { try $0.skipForward() }?.isSkip == true)
        #expect(try room.after(20) { $0.songFailed("damaged") } == nil)
        #expect(try room.after(20) { $0.stop() } == nil)
    }

    @Test func seeksAndPausesBelongToOneListeningAndWhatIsSkippedDoesNotCount() throws {
        var room = try Room(lengths: [100, 200])
        #expect(try room.after(30) { try $0.seek(at: 0, to: .seconds(75)) } == nil)
        #expect(try room.after(5) { $0.setPaused(true) } == nil)
        #expect(try room.after(0) { $0.setPaused(false) } == nil)
        #expect(try room.after(20) { $0.songEnded() }?.heard == .seconds(55))
        #expect(try room.after(1) { try $0.seek(at: 1, to: .seconds(190)) } == nil)
        #expect(try room.after(10) { $0.songEnded() } == nil)
    }

    @Test func eachRoundOfARepeatedSongIsAPlay() throws {
        var room = try Room(lengths: [100])
        _ = try room.after(0) { $0.setOptions { $0.repeats = true } }
        #expect(try room.after(100) { $0.songEnded() }?.startedAt == 0)
        #expect(try room.after(60) { $0.stop() }?.startedAt == 100)
    }
}
