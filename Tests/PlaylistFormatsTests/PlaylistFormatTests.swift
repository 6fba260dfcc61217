import Model
import PlaylistFormats
import Testing

extension PlaylistFormat {
    func parse(_ text: String) throws -> [PlaylistEntry] { try parse(Array(text.utf8)) }

    func failure(_ bytes: some Sequence<UInt8>) -> String? {
        #expect(throws: PlaylistFormatError.self) { try parse(Array(bytes)) }?.description
    }

    /// Two songs, "a b.flac" and "Café.flac".
    var sample: String {
        switch self {
        case .m3u: "#EXTM3U\n#EXTINF:12,One\na b.flac\nCafé.flac\n"
        case .pls: "[playlist]\nFile1=a b.flac\nTitle1=One\nLength1=12\nFile2=Café.flac\nNumberOfEntries=2\n"
        case .xspf:
            """
            <?xml version="1.0"?>
            <playlist xmlns="http://xspf.org/ns/0/"><trackList>
            <track><location>a%20b.flac</location><title>One</title><duration>12000</duration></track>
            <track><location>Café.flac</location></track>
            </trackList></playlist>
            """
        case .cue:
            """
            REM DATE 1994
            FILE "a b.flac" WAVE
            TRACK 01 AUDIO
            TITLE "One"
            INDEX 01 00:00:00
            FILE "Café.flac" WAVE
            TRACK 02 AUDIO
            INDEX 01 00:00:00
            """
        }
    }
}

struct PlaylistFormatTests {
    @Test(arguments: PlaylistFormat.allCases) func untidyFilesReadAsCleanOnes(format: PlaylistFormat) throws {
        let clean = try format.parse(format.sample)
        #expect(clean.map(\.location) == ["a b.flac", "Café.flac"])
        let lines = format.sample.split(separator: "\n")
        for start in ["", "\u{FEFF}", "\n \n", "\u{FEFF}\r\n"] {
            for separator in ["\r\n", "\r", "\n\n", " \t\n  "] {
                #expect(try format.parse(start + lines.joined(separator: separator)) == clean)
            }
        }
        let keywords = ["#EXTINF", "File", "Title", "Length", "trackList", "FILE", "TRACK", "AUDIO", "INDEX", "DATE"]
        #expect(try format.parse(keywords.reduce(format.sample) { $0.replacing($1, with: $1.lowercased()) }) == clean)
        #expect(try format.parse("").isEmpty)
    }

    @Test(arguments: PlaylistFormat.allCases) func latin1IsRefusedByName(format: PlaylistFormat) {
        let line = format.sample.prefix { $0 != "é" }.count { $0 == "\n" } + 1
        let failure = format.failure(format.sample.unicodeScalars.map { UInt8($0.value) })
        #expect(failure?.hasPrefix("line \(line): not UTF-8") == true)
    }

    @Test(arguments: [PlaylistFormat.m3u, .pls, .cue]) func utf16IsRefusedByName(format: PlaylistFormat) {
        #expect(format.failure("a.flac".utf8.flatMap { [$0, 0] })?.contains("not UTF-8") == true)
    }

    @Test(arguments: [PlaylistFormat.pls, .xspf, .cue]) func aWebPageIsRefused(format: PlaylistFormat) {
        #expect(format.failure("<html>Not found</html>".utf8)?.hasPrefix("not ") == true)
    }

    @Test func extendedM3UGivesNamesAndLengths() throws {
        let text = "#EXTINF:-1 group=\"a,b\",Radio, Live\nhttp://h/r\n#EXTINF:1.5,\n# note\na\nb\n#EXTINF:nan,\nc"
        let expected = [
            PlaylistEntry(location: "http://h/r", tags: [TagValue(.name, "Radio, Live")]),
            PlaylistEntry(location: "a", length: .milliseconds(1500)),
            PlaylistEntry(location: "b"), PlaylistEntry(location: "c"),
        ]
        #expect(try PlaylistFormat.m3u.parse(text) == expected)
    }

    @Test func plsEntriesGoByTheirNumbers() throws {
        let entries = try PlaylistFormat.pls.parse("Title10=T\nFile10 = c=d\nFile2=b\nLength2=-1\nTitle3=x\nFile2=z")
        let titled = PlaylistEntry(location: "c=d", tags: [TagValue(.title, "T")])
        #expect(entries == [PlaylistEntry(location: "b"), titled, PlaylistEntry(location: "z")])
    }

    @Test func xspfDecodesOnlyRelativeLocations() throws {
        let tracks = ["R&amp;B%20100%", "file:///a%20b", "http://h/a%20b", "a%0Ab"]
            .map { "<track><location>\($0)</location><extension><title>no</title></extension></track>" }
        let entries = try PlaylistFormat.xspf.parse("<playlist><trackList>\(tracks.joined())</trackList></playlist>")
        let locations: [Text] = ["R&B 100%", "file:///a%20b", "http://h/a%20b", "a\u{EF0A}b"]
        #expect(entries == locations.map { PlaylistEntry(location: $0) })
    }

    @Test func xspfRefusesEntitiesAndBrokenXML() {
        let entity = "<!DOCTYPE p [<!ENTITY a 'b'>]><playlist>&a;</playlist>"
        #expect(PlaylistFormat.xspf.failure(entity.utf8) == "line 1: bad XML: it declares an entity")
        #expect(PlaylistFormat.xspf.failure("\n<playlist>\n</track>".utf8) == "line 3: bad XML: mismatched tag")
    }

    @Test(arguments: PlaylistFormat.allCases) func damagedFilesGiveSoundEntriesOrAnError(format: PlaylistFormat) {
        var random = SeededGenerator(seed: 1)
        let noise = ["\"", "\n", ":", "%", "99999999999999999999", "-1", "é", "<", "=", " ", "#", "INDEX 01 ", "../"]
        for _ in 0..<1000 {
            var bytes = Array(format.sample.utf8)
            for _ in 0..<3 {
                let start = Int.random(in: 0..<bytes.count - 3, using: &random)
                let range = start..<start + .random(in: 0...3, using: &random)
                bytes.replaceSubrange(range, with: noise.randomElement(using: &random)!.utf8)
            }
            for entry in (try? format.parse(bytes)) ?? [] {
                #expect(Text(validating: entry.location.bytes) != nil && !entry.location.bytes.contains(10))
                #expect(entry.range.end.map { $0 > entry.range.start } ?? true)
            }
        }
    }
}
