import MPDProtocol
import Model
import Testing

@Suite struct ParserPropertyTests {
    private static let pieces = [
        "(", ")", "!", " ", "\"", "'", "\\", "AND", "artist", "any", "base", "prio", ">=", "==", "=~", "contains",
        "_ci", "é",
        "\u{301}", "-", "1", "99999999999999999999", ":", "nan", "1e400", "modified-since", "2024-06-01", "AudioFormat",
        "*",
    ]

    private func text(_ random: inout SeededGenerator) -> Text {
        Text(
            (0..<Int.random(in: 0..<8, using: &random)).map { _ in Self.pieces.randomElement(using: &random)! }.joined()
        )
    }

    @Test(arguments: UInt64(0)..<10) func quotedArgumentsComeBackByteForByte(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        for _ in 0..<200 {
            let arguments = (0..<3).map { _ in text(&random) }
            let line = arguments.reduce("find" as Text) { $0 + " " + $1.quoted }
            try #require(try Request(line.bytes[...]).arguments == arguments)
        }
    }

    @Test(arguments: UInt64(0)..<10) func aFiltersSpellingReadsBackAsTheSameFilter(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        let conditions = ["Title ==", "any !=", "file contains", "album !starts_with_ci", "genre eq_ci", "date !~"]
        for _ in 0..<100 {
            let parts = (0..<2).map { _ in "(\(conditions.randomElement(using: &random)!) \(text(&random).quoted))" }
            let filter = try Filter(expression: "((!\(parts[0]))AND\(parts[1]) AND (added-since '5'))", folding: .none)
            try #require(try Filter(expression: filter.expression, folding: .none) == filter)
        }
    }

    @Test(arguments: UInt64(0)..<10) func whatIsAcceptedAsANumberIsInBounds(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        for _ in 0..<2000 {
            let argument = text(&random)
            _ = try? Filter(expression: "(" + argument, folding: .letterCase)
            if let range = try? argument.range() { try #require((0...Int(Int32.max)).contains(range.lowerBound)) }
            if let time = try? argument.seconds() { try #require(time >= .zero && time <= .longestSong) }
        }
    }

    @Test(arguments: [
        "2024-06-01", "2024-06", "20240601", "2024-06-01T00:00:00Z", "2024-06-01T02:00+02:00", "20240531T2300-0100",
        "1717200000",
    ])
    func datesAreReadInEveryForm(date: String) throws {
        #expect(try Filter(arguments: ["modified-since", Text(date)], folding: .none) == .modifiedSince(1_717_200_000))
    }

    @Test func nestingIsLimited() throws {
        func nested(_ depth: Int) -> Text {
            Text(String(repeating: "(", count: depth) + "title == 'x'" + String(repeating: ")", count: depth))
        }
        #expect(try Filter(expression: nested(256), folding: .none) == .text(TextCondition(.tag(.title), .equals, "x")))
        #expect(throws: Ack(.argument, "Filter nested deeper than the limit of 256")) {
            try Filter(expression: nested(257), folding: .none)
        }
    }
}
