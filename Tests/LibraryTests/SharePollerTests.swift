import Foundation
import Model
import Platform
import Testing

@testable import Library

@Suite struct SharePollerTests {
    private let home: Home
    private let map: SourceMap
    private let poller = SharePoller()

    /// As after a scan of two artists with an album each, and a song at the top.
    init() throws {
        home = try Home()
        map = SourceMap(root: home.music, dataFolder: home.path.appending("data"))
        for uri in ["Ann/Tides/1.flac", "Bo/Rocks/1.flac", "loose.flac"] { try home.write([1], to: SongURI(Text(uri))) }
        for uri in ["", "Ann", "Ann/Tides", "Bo", "Bo/Rocks"].map({ SongURI(Text($0)) }) {
            let past = [FileAttributeKey.modificationDate: Date(timeIntervalSince1970: 1e9)]
            try FileManager.default.setAttributes(past, ofItemAtPath: map.path(of: uri).description)
            poller.note(uri, status: try map.path(of: uri).status(), names: try Folder(map.path(of: uri)).names())
        }
    }

    /// In how many of the rounds each path is to be scanned.
    private func scans(in rounds: Range<Int>) -> [String: Int] {
        let all = rounds.flatMap { Set(poller.changes(inRound: $0, under: .root, in: map)) }
        return Dictionary(all.map { ($0.text.string, 1) }, uniquingKeysWith: +)
    }

    @Test func whereNothingChangesEachFileIsScannedOnceInAllRounds() {
        #expect(scans(in: 0..<SharePoller.roundsPerScan) == ["Ann/Tides": 1, "Bo/Rocks": 1, "loose.flac": 1])
    }

    @Test(arguments: ["Ann/New/1.flac": "Ann/New", "Cy/First/1.flac": "Cy", "other.flac": "other.flac"])
    func whatIsNewIsFoundInTheNextRoundAndAgainWhileItMayBeGrowing(file: String, expected: String) throws {
        try home.write([1], to: SongURI(Text(file)))
        #expect(scans(in: 0..<1)[expected] == 1)
        let later = scans(in: 1..<SharePoller.roundsPerAlbum)
        #expect(later[expected] == SharePoller.settlingRounds)
        #expect(later[""] == nil && later["Ann"] == nil)
    }

    @Test func aSongAddedToAnAlbumIsFoundWithinItsTurn() throws {
        try home.write([1], to: "Ann/Tides/2.flac")
        let rounds = 0..<SharePoller.roundsPerAlbum + SharePoller.settlingRounds
        #expect(scans(in: rounds)["Ann/Tides", default: 0] > SharePoller.settlingRounds)
    }

    @Test func anAlbumThatIsGoneIsFoundInTheNextRoundAndThenForgotten() throws {
        try FileManager.default.removeItem(atPath: home.file("Bo/Rocks").description)
        #expect(scans(in: 0..<1)["Bo/Rocks"] == 1)
        _ = scans(in: 1..<2 * SharePoller.roundsPerAlbum)
        #expect(scans(in: 0..<SharePoller.roundsPerScan)["Bo/Rocks"] == nil)
    }
}
