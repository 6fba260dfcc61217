import Foundation
import MPDProtocol
import Model
import Testing

@Suite struct ReplyTests {
    @Test func timesAreWrittenAsFoundationWritesThem() throws {
        var random = SeededGenerator(seed: 1)
        let edges: [Timestamp] = [0, 951_782_399, 951_782_400, 951_868_800, 4_107_542_400, 253_402_300_799]
        for time in edges + (0..<2000).map({ _ in .random(in: 0...253_402_300_799, using: &random) }) {
            var reply = Reply()
            reply.field("At", time: time)
            try #require(
                Text(bytes: reply.bytes) == "At: \(Date(timeIntervalSince1970: Double(time)).ISO8601Format())\n")
        }
    }

    @Test func theLongestLinesForTheSmallestValuesFit() {
        let tags = [TagValue](repeating: TagValue(.musicBrainzReleaseGroupID, ""), count: 1000)
        var reply = Reply()
        reply.song(Song(Song.Fields(uri: "a", metadata: Metadata(tags: tags))), tags: .all)
        #expect(
            Text(bytes: reply.bytes) == "file: a\n"
                + Text(String(repeating: "MUSICBRAINZ_RELEASEGROUPID: \n", count: 1000)))
    }

    @Test(arguments: [0, 9, 10, -1, 1_000_000, Int.max, Int.min]) func numbers(number: Int) {
        var reply = Reply()
        reply.field("N", number)
        #expect(Text(bytes: reply.bytes) == "N: \(number)\n")
    }
}
