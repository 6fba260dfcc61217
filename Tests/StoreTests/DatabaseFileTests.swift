import Foundation
import Model
import Platform
import SongLists
import Store
import Testing

@Suite struct DatabaseFileTests {
    @Test func aNewerFormatIsRefusedUntouched() async throws {
        let shelf = try await Shelf()
        let path = shelf.path.appending("user.db")
        _ = try UserData(at: path)
        let url = URL(fileURLWithPath: path.description)
        var bytes = try Data(contentsOf: url)
        // The last byte of `user_version` in SQLite's file header.
        bytes[63] = 99
        try bytes.write(to: url)
        let error = #expect(throws: StoreError.self) { try UserData(at: path) }
        #expect(error?.description.contains("format 99") == true)
        #expect(try Data(contentsOf: url) == bytes)
    }

    @Test func aDamagedIndexStartsAfresh() async throws {
        let shelf = try await Shelf()
        let path = shelf.path.appending("other.db")
        try path.replaceContent(with: [UInt8](repeating: 7, count: 9000))
        #expect(try await SongRepository(at: path, origin: "test").statistics().songs == 0)
    }

    @Test func queueEditsComeBackWithWhatTheLibraryCannotSupply() async throws {
        let shelf = try await Shelf()
        var stream = QueueEntry(song("http://radio/one", [.title: "Tide", .title: "Ebb"], seconds: 9))
        stream.priority = 200
        let track = QueueEntry(
            song("a/live.flac", [.title: "Encore"]).changing {
                $0.range = TimeRange(start: .microseconds(13_333), end: .seconds(1))
            },
            overrides: [.range, .tags])
        let many = (0..<5000).map { number in
            QueueEntry(Song(uri: SongURI("a/\(number).flac" as Text)).changing { $0.id = SongID(rawValue: number + 1) })
        }
        var change = PartitionChange()
        change.edits = [
            .replace(0..<0, with: [stream, track]), .move(0..<1, to: 1), .replace(1..<2, with: QueueEntries(many)),
        ]
        try await UserData(at: shelf.path.appending("user.db")).queues.save(change, to: "default")

        let log = try await UserData(at: shelf.path.appending("user.db")).queues.edits(of: "default")
        #expect(
            log == change.edits[..<2] + [
                .replace(1..<2, with: QueueEntries(many[..<4096])),
                .replace(4097..<4097, with: QueueEntries(many[4096...])),
            ])
    }
}
