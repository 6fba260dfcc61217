import Foundation
import Library
import Model
import Platform
import Store
import Testing

/// Playlists by id. The owner's have files, and the guest's have none.
@EventLoop struct StoredPlaylistTests {
    nonisolated static let guest = UserID(rawValue: 2)

    let home: Home
    let server: TestServer
    var playlists: StoredPlaylists { server.playlists }

    init() async throws {
        home = try Home()
        server = try await TestServer(in: home)
    }

    func locations(_ id: PlaylistID) async throws -> [Text] {
        try await playlists.content(of: id).content.entries.map(\.location)
    }

    func write(_ text: String, toFile name: FilePath) throws {
        try home.playlists.createFolder()
        try home.playlists.appending(name).replaceContent(with: Array(text.utf8))
    }

    func failure(of work: () async throws -> Void) async -> String? {
        do { try await work() } catch { return "\(error)" }
        return nil
    }

    @Test(arguments: [UserID.owner, guest]) func anEditAgainstAnOldVersionChangesNothing(owner: UserID) async throws {
        let first = try await playlists.create("mix", owner: owner, songs: ["a", "b", "c"])
        let second = try await playlists.edit(first.id, ifVersion: first.version, [.remove(0..<1)])
        let refusal = await failure { try await playlists.edit(first.id, ifVersion: first.version, [.remove(0..<1)]) }
        #expect(refusal == PlaylistError.changed.description)
        #expect(try await playlists.playlist(first.id) == second)
        #expect(try await locations(first.id) == ["b", "c"])
    }

    @Test(arguments: [UserID.owner, guest]) func severalEditsTakeEffectTogether(owner: UserID) async throws {
        let id = try await playlists.create("mix", owner: owner, songs: ["a", "b"]).id
        let refusal = await failure {
            try await playlists.edit(id, ifVersion: nil, [.remove(0..<1), .move(1..<2, to: 0)])
        }
        #expect(refusal == PlaylistError.badRange.description)
        #expect(try await locations(id) == ["a", "b"])
        try await playlists.edit(id, ifVersion: nil, [.insert(["c"], at: nil), .move(2..<3, to: 0), .remove(1..<2)])
        #expect(try await locations(id) == ["c", "b"])
    }

    /// Most edits are near the front, so that the gaps between the rows' keys run out.
    @Test(arguments: [UserID.owner, guest], ["", "# kept\n"])
    func editsFollowASimpleModel(owner: UserID, comment: String) async throws {
        var random = SeededGenerator(seed: 1)
        func number(upTo limit: Int) -> Int { Int.random(in: 0...limit, using: &random) }
        if owner == .owner { try write(comment, toFile: "mix.m3u") }
        let existing = try await playlists.playlist(named: "mix", owner: owner)
        let id = if let existing { existing.id } else { try await playlists.create("mix", owner: owner, songs: []).id }
        var model: [SongURI] = []
        for step in 0..<120 {
            let start = number(upTo: 2) == 0 ? number(upTo: model.count) : min(1, model.count)
            let range = start..<start + number(upTo: min(3, model.count - start))
            let edit: PlaylistEdit
            switch number(upTo: 5) {
            case 0:
                edit = .remove(range)
                model.removeSubrange(range)
            case 1:
                let destination = number(upTo: model.count - range.count)
                edit = .move(range, to: destination)
                model.move(range, to: destination)
            default:
                let songs = (0...number(upTo: 4)).map { SongURI("\(step)-\($0)" as Text) }
                edit = .insert(songs, at: start)
                model.insert(contentsOf: songs, at: start)
            }
            try #require(try await playlists.edit(id, ifVersion: nil, [edit]).count == model.count)
            try #require(try await locations(id) == model.map(\.text), "step \(step)")
            let part = try await playlists.content(of: "mix", owner: owner, in: range)
            try #require(part?.entries.map(\.location) == model[window: range].map(\.text))
        }
        guard owner == .owner else { return }
        let file = try File(reading: home.playlists.appending("mix.m3u")).readAll(limit: 1 << 20)
        #expect(Text(bytes: file).string == comment + model.map { "\($0)\n" }.joined())
    }

    @Test func idsAndVersionsAreNeverGivenTwice() async throws {
        let first = try await playlists.create("mix", owner: .owner, songs: ["a"])
        try await playlists.delete(first.id)
        let second = try await playlists.create("mix", owner: .owner, songs: ["b"])
        #expect(second.id != first.id && second.version != first.version)
        #expect(await failure { _ = try await playlists.playlist(first.id) } == PlaylistError.missing.description)
    }

    @Test func aFileThatIsChangedOrRenamedByHandKeepsItsID() async throws {
        try write("a\n", toFile: "mix.m3u")
        let before = try #require(try await playlists.all().first)
        try await playlists.describe(before.id, comment: "For the road", isPublic: true)
        try write("b\na\n", toFile: "mix.m3u")
        let refusal = await failure { try await playlists.remove(0..<1, from: "mix", ifVersion: before.version) }
        #expect(refusal == PlaylistError.changed.description)

        try home.playlists.appending("mix.m3u").rename(to: home.playlists.appending("road.m3u"))
        let after = try await playlists.playlist(before.id)
        #expect(after.name == "road" && after.comment == "For the road" && after.isPublic)
        #expect(try await locations(before.id) == ["b", "a"])
        try home.playlists.appending("road.m3u").rename(to: home.playlists.appending("trip.m3u"))
        #expect(try await playlists.playlist(named: "trip")?.id == before.id)
    }

    @Test func eachUserHasTheirOwnNamesAndStickers() async throws {
        try home.write(Home.flac(sound: 1, title: "One"), to: "1.flac")
        await server.update()
        let record = try #require(try await server.library.songs.song("1.flac"))
        let song = try #require(record.id)
        let stickers = server.userData.stickers
        let guests = server.userData.annotations(of: Self.guest)
        try await guests.apply(.rate(8), to: [.song(song)])
        #expect(try await server.userData.plays(of: Self.guest).count([.init(song: record, time: 1000)], now: .now))
        try await stickers.set("rating", to: "2", on: .init(type: "song", name: "1.flac"))
        let annotation = try await guests.annotations(of: [.song(song)])[.song(song)]
        #expect(annotation?.rating == 8 && annotation?.playCount == 1)
        #expect(
            try await server.userData.annotations(of: .owner).annotations(of: [.song(song)])[.song(song)]?.rating == 2)
        #expect(try await stickers.names().map(\.name) == ["rating"])

        _ = try await playlists.create("mix", owner: Self.guest, songs: ["1.flac"])
        #expect(try await playlists.list().isEmpty)
        try await playlists.save([], as: "mix", mode: .create)
        #expect(try await playlists.all().map(\.count) == [0, 1])
    }
}
