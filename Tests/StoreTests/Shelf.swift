import Foundation
import Matching
import Model
import Platform

@testable import Store

/// An index in a temporary folder.
final class Shelf {
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent("rondo-\(UUID())")
    let songs: SongRepository

    var path: FilePath { FilePath(folder.path) }

    init(_ library: [Song] = []) async throws {
        try FilePath(folder.path).createFolder()
        songs = try SongRepository(at: FilePath(folder.path).appending("index.db"), origin: "test")
        try await store(library)
    }

    deinit { try? FileManager.default.removeItem(at: folder) }

    /// Replaces the songs of each folder that `library` or `emptied` names.
    func store(_ library: [Song], emptying emptied: [SongURI] = []) async throws {
        var folders = Dictionary(grouping: library, by: \.uri.parent)
        for uri in emptied where folders[uri] == nil { folders[uri] = [] }
        try await songs.store(
            folders.map { uri, songs in
                var content = FolderContent(uri: uri, modified: 0, stamp: nil)
                content.files = songs.map { FolderContent.File(song: $0, stamp: 0) }
                return content
            })
    }

    func find(_ query: SongQuery) async throws -> [Song] { try await songs.songs(matching: query).allSongs() }

    /// What is searched for instead.
    func correction(of text: Text) async throws -> Text? {
        try await songs.searchers.read { [songs] in try songs.corrector.correction(of: [.words(text)], on: $0) }
    }

    func corrected(_ filter: Filter) async throws -> Filter {
        try await songs.searchers.read { [songs] in try songs.corrector.corrected(filter, on: $0) }
    }

    /// The paths that `search any TEXT` gives.
    func search(_ text: Text, and others: [Filter] = [], window: Range<Int> = .everything) async throws -> [String] {
        let term = Filter.text(TextCondition(.anyTag, .contains, text, folding: .letterCase))
        return try await find(SongQuery(Filter.all([term] + others).widened(), window: window)).map(\.uri.description)
    }
}

func song(_ path: String, _ tags: KeyValuePairs<Model.Tag, String> = [:], seconds: Int = 1) -> Song {
    let metadata = Metadata(tags: tags.map { TagValue($0, Text($1)) }, length: .seconds(seconds))
    return Song(Song.Fields(uri: SongURI(Text(path)), metadata: metadata))
}

extension Tally {
    func value(of group: Group) -> Text { withValue(of: group) { Text($0) } }
}
