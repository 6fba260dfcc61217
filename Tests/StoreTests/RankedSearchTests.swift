import Model
import Testing

@Suite struct RankedSearchTests {
    private static let library = [
        song("a/joga.flac", [.artist: "Björk", .title: "Jóga"]),
        song("a/eple.flac", [.artist: "Röyksopp", .title: "Eple"]),
        song("a/lodz.flac", [.title: "Łódź nocą"]),
        song("a/elka.flac", [.artist: "Ёлка"]),
        song("a/glow.flac", [.title: "Luminescence"]),
        song("a/sol.flac", [.artist: "Søren Weiß", .album: "Άνοιξη"]),
        song("a/quote.flac", [.title: "Don’t Stop — Near \"AND\" Far"]),
        song("a/duo.flac", [.artist: "Salt & Tide"]),
        song("a/kana.flac", [.title: "ｶﾞﾗｽの月"]),
        song("a/id.flac", [.musicBrainzTrackID: "86f63caf-c2c1", .composer: "Otto Penhallow"]),
    ]

    @Test(arguments: [
        ("lumine", "glow"), ("bjork joga", "joga"), ("JOGA bj", "joga"), ("royksopp", "eple"), ("lodz", "lodz"),
        ("елка", "elka"), ("soren weiss", "sol"), ("ανοιξη", "sol"), ("n't stop", "quote"), ("NEAR AND", "quote"),
        ("\"and\" (far*", "quote"), ("tide & salt", "duo"), ("&", "duo"), ("ガラス", "kana"), ("月", "kana"),
        ("3CAF-C2", "id"), ("enhall", "id"), ("Jo\u{301}ga", "joga"),
    ])
    func finds(text: String, name: String) async throws {
        #expect(try await Shelf(Self.library).search(Text(text)) == ["a/\(name).flac"])
    }

    /// Accents and word order are free only at the start of words of artist, title, album and album artist.
    @Test(arguments: [
        "yksopp eple", "oyksopp", "penhallow otto", "bjork eple", "lumine OR eple", "artist:bjork", "*", "^",
    ])
    func findsNothing(text: String) async throws {
        #expect(try await Shelf(Self.library).search(Text(text)).isEmpty)
    }

    private static let albums =
        [
            song("a/1.flac", [.album: "Signs", .track: "1", .title: "Illumined"]),
            song("b/2.flac", [.album: "Dusk", .track: "10", .title: "Lumine", .genre: "Pop"]),
            song("b/3.flac", [.album: "Dusk", .track: "2", .title: "Illumined", .genre: "Jazz"]),
            song("b/4.flac", [.album: "Dusk", .track: "3", .title: "Other", .genre: "Jazz"]),
            song("b/5.flac", [.title: "Lumine and a great many other words that go on", .genre: "Jazz"]),
            song("b/6.flac", [.title: "Lumine Lumine"]),
            song("c/7.flac", [.album: "Dusk", .title: "Lumine in the hills", .genre: "Jazz"]),
        ] + (0..<20).map { song("z/\($0).flac", [.title: "Filler"]) }

    @Test func albumsStayTogetherAtTheRankOfTheirBestSong() async throws {
        #expect(
            try await Shelf(Self.albums).search("lumine")
                == ["b/6.flac", "b/3.flac", "b/2.flac", "c/7.flac", "b/5.flac", "a/1.flac"])
    }

    @Test func aSongThatAnotherTermExcludesLendsNoRank() async throws {
        let jazz = Filter.text(TextCondition(.tag(.genre), .equals, "Jazz"))
        #expect(try await Shelf(Self.albums).search("lumine", and: [jazz]) == ["c/7.flac", "b/5.flac", "b/3.flac"])
    }

    @Test func windowsPageWithoutGapsOrRepeats() async throws {
        let shelf = try await Shelf(
            (0..<1500).map { song("f\($0 % 7)/\($0).flac", [.title: $0 % 3 == 0 ? "Tide" : "Riptide"]) })
        var pages: [String] = []
        for start in stride(from: 0, to: 1600, by: 400) {
            pages += try await shelf.search("tide", window: start..<start + 400)
        }
        #expect(Set(pages).count == 1500)
        #expect(try await shelf.search("tide") == pages)
    }

    @Test func aNegatedTermIsNotWidened() async throws {
        let term = Filter.text(TextCondition(.anyTag, .contains, "bjork", folding: .letterCase))
        #expect(try await Shelf(Self.library).find(SongQuery(Filter.not(term).widened())).count == Self.library.count)
    }
}
