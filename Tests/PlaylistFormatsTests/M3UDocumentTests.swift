import Model
import PlaylistFormats
import Testing

struct M3UDocumentTests {
    private static let file = "\u{FEFF}#EXTM3U\r\n#EXTINF:1,A\r\na\r\n\r\n# loud\r\n#EXTINF:2,B\r\nb\r\nc\r\n# end\r\n"

    private func lines(after edit: (inout M3UDocument) -> Void) throws -> String {
        var document = try M3UDocument(parsing: Array(Self.file.utf8))
        edit(&document)
        return String(decoding: document.bytes.dropFirst(3), as: UTF8.self).replacing("\r\n", with: "|")
    }

    @Test func anUneditedFileStaysAsItIs() throws {
        #expect(try M3UDocument(parsing: Array(Self.file.utf8)).bytes == Array(Self.file.utf8))
    }

    @Test func editsKeepComments() throws {
        #expect(try lines { $0.replace(1..<2, with: ["x"]) } == "#EXTM3U|#EXTINF:1,A|a||# loud|x|c|# end|")
        #expect(try lines { $0.replace(0..<3, with: []) } == "#EXTM3U||# loud|# end|")
        #expect(try lines { $0.move(0..<1, to: 2) } == "#EXTM3U||# loud|#EXTINF:2,B|b|c|#EXTINF:1,A|a|# end|")
    }

    @Test func aURLStaysOnItsLine() {
        #expect(M3UDocument.lines(for: ["http://h/a b\rc "]) == Array("http://h/a b%0Dc%20\n".utf8))
    }

    @Test(arguments: UInt64(0)..<20) func randomEditsReadBack(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        let names: [Text] = ["#1.flac", " a", "b ", "c\t", "\u{FEFF}d", "e\\f", "100%25", "C:/g", "/h/i", "http://j/k"]
        var document = try M3UDocument(parsing: Array(Self.file.utf8))
        var model: [Text] = ["a", "b", "c"]
        for _ in 0..<30 {
            let start = Int.random(in: 0...model.count, using: &random)
            let range = start..<Int.random(in: start...model.count, using: &random)
            let moved = Array(model[range])
            model.removeSubrange(range)
            if Bool.random(using: &random) {
                let added = Array(names.shuffled(using: &random).prefix(3))
                document.replace(range, with: added)
                model.insert(contentsOf: added, at: start)
            } else {
                let destination = Int.random(in: 0...model.count, using: &random)
                document.move(range, to: destination)
                model.insert(contentsOf: moved, at: destination)
            }
            let entries = try M3UDocument(parsing: document.bytes).entries
            let songs = entries.map { PlaylistLocation.candidates(for: $0.location, in: nil, musicFolder: "/m").first }
            try #require(songs.map { $0?.text } == model)
            try #require(entries == document.entries)
        }
    }
}
