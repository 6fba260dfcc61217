import Codecs
import Model
import Platform
import Testing

@testable import Tags

/// The ways in which a scan is spared the bulk of a file.
@Suite struct SparingReadTests {
    private let studio: Studio

    init() throws { studio = try Studio() }

    private func sampledLength(of name: String) throws -> Duration? {
        let file = try BufferedFile(File(reading: studio[name]))
        return ConstantRateMP3(file, sound: SoundExtent(of: file, container: .mpeg, start: 0).range)?.properties?.length
    }

    private func countedLength(of name: String) throws -> Duration {
        try #require(try AudioProbe(MediaFile(opening: studio[name])).length)
    }

    private func bareMP3(_ name: String, _ options: String) throws -> [UInt8] {
        try studio.record(name, "-af apad=whole_dur=20 -write_xing 0 -id3v2_version 0 " + options)
        return try studio.bytes(name)
    }

    @Test(arguments: ["-b:a 128k", "-b:a 320k -write_id3v1 1", "-b:a 192k -ar 48000", "-b:a 40k -ar 22050 -ac 1"])
    func aConstantRateGivesTheLengthThatCountingDoes(options: String) throws {
        _ = try bareMP3("a.mp3", options)
        let counted = try countedLength(of: "a.mp3")
        let sampled = try #require(try sampledLength(of: "a.mp3"))
        #expect(abs(sampled.seconds - counted.seconds) < 0.0001)
    }

    /// Each piece begins its round of extra bytes anew, so the frames drift from their places.
    @Test(arguments: ["-b:a 128k", "-b:a 160k", "-b:a 192k"]) func joinedPiecesLoseNoFrame(options: String) throws {
        let piece = try bareMP3("piece.mp3", options)
        var sampledCount = 0
        for count in 2...12 {
            try studio.write("joined.mp3", repeatElement(piece, count: count).flatMap(\.self))
            guard let sampled = try sampledLength(of: "joined.mp3") else { continue }
            let counted = try countedLength(of: "joined.mp3")
            #expect(abs(sampled.seconds - counted.seconds) < 0.0001)
            sampledCount += 1
        }
        #expect(sampledCount > 0)
    }

    @Test func framesOfAnotherSizeOrJunkInBetweenAreNoticed() throws {
        let plain = try bareMP3("plain.mp3", "-b:a 128k")
        let variable = try bareMP3("variable.mp3", "-q:a 2")
        let others = [variable, try bareMP3("advert.mp3", "-b:a 64k"), [UInt8](repeating: 0, count: 1000)]
        #expect(try sampledLength(of: "variable.mp3") == nil)
        for other in others {
            try studio.write("joined.mp3", plain + other + plain)
            #expect(try sampledLength(of: "joined.mp3") == nil)
        }
    }

    @Test(arguments: ["a.ogg", "a.opus"], UInt64(0)..<3)
    func tagsAfterPicturesOfAnySizeAreFoundAndTheSoundKeyStays(name: String, seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        try studio.record(name)
        let plain = try studio.metadata(name)
        let sizes = [Int.random(in: 100_000..<400_000, using: &random), .random(in: 0..<9000, using: &random)]
        let comments = sizes.map { "('METADATA_BLOCK_PICTURE', 'A' * \($0)), ('ARTIST', 'After \($0)')" }
        try studio.tag(name, "f.tags.clear()\nf.tags.extend([\(comments.joined(separator: ","))])")
        #expect(try studio.tags(name) == sizes.map { "Artist=After \($0)" })
        let tagged = try studio.metadata(name)
        #expect(tagged.length == plain.length && tagged.soundKey == plain.soundKey)
        let file = try BufferedFile(File(reading: studio[name]))
        #expect(
            try #require(OggHeaders(file, start: 0, container: name == "a.ogg" ? .oggVorbis : .oggOpus)).pastPictures
                > 90_000)
    }
}
