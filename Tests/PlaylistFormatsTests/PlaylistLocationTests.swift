import Model
import PlaylistFormats
import Testing

struct PlaylistLocationTests {
    private func candidates(_ location: Text, in folder: SongURI? = "Lists") -> [SongURI] {
        PlaylistLocation.candidates(for: location, in: folder, musicFolder: "/home/music/")
    }

    @Test func relativePathsStartBesideThePlaylistThenAtTheRoot() {
        #expect(candidates("./A//b") == ["Lists/A/b", "A/b"])
        #expect(candidates("A/b", in: nil) == ["A/b"])
        #expect(candidates("../A/b") == ["A/b"])
        #expect(candidates("../../music/A/b") == ["A/b"])
        #expect(candidates("../../secret").isEmpty)
    }

    @Test func theLiteralNameComesFirst() {
        #expect(candidates("A\\b", in: nil) == ["A\\b", "A/b"])
        #expect(candidates("a%20b", in: nil) == ["a%20b", "a b"])
    }

    @Test(arguments: ["/home/music/A/é", "file:///home/music/A/%C3%A9", "FILE://localhost/home/music/A/é"] as [Text])
    func pathsInTheMusicFolderBecomeRelative(location: Text) {
        #expect(candidates(location).first == "A/é")
    }

    @Test func otherAbsolutePathsStayAbsolute() {
        #expect(candidates("/home/music2/b").first == "/home/music2/b")
        #expect(candidates("/home/music/../b").first == "/home/b")
    }

    @Test func pathsFromAnotherMachineAreLookedForByTheirEnds() {
        #expect(candidates("D:\\Music\\A\\b").suffix(3) == ["Lists/A/b", "A/b", "Lists/b"])
        #expect(candidates("/sdcard/A/b", in: nil) == ["/sdcard/A/b", "sdcard/A/b", "A/b"])
    }

    @Test func onlyPlayableURLsPass() {
        #expect(candidates("HTTPS://h/a/../b%20c") == ["HTTPS://h/a/../b%20c"])
        #expect(candidates("gopher://h/a").isEmpty)
    }

    @Test func relativePathsNeverLeaveTheLibrary() {
        var random = SeededGenerator(seed: 1)
        let pieces = ["..", "..", ".", "/", "/", "\\", "a", "%2e%2e", "%2F", "%00", "music", "http:", "C:"]
        for _ in 0..<3000 {
            let location = Text("../" + (0..<8).map { _ in pieces.randomElement(using: &random)! }.joined())
            #expect(candidates(location).allSatisfy { $0.isInLibrary && $0.isSafeRelativePath }, "\(location)")
        }
    }
}
