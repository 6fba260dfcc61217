import Library
import Model
import Platform
import SongLists
import Store

/// Songs to put into a queue or a playlist. Whoever may add them need not be allowed to read the library.
public enum Selection: Sendable {
    /// A song of the library, a stream's URL or a local file.
    case song(Text)
    /// The same, or all the songs in and below a folder of the library.
    case songOrFolder(Text)
    case matching(SongQuery)
    /// A stored playlist, a playlist file or a playlist's URL. Entries that name no song are left out.
    case playlist(Text, Range<Int>)
}

/// What has been looked up for the calls that are about to come.
struct Prefetched {
    var songs: [SongURI: Song] = [:]
    var remotePlaylists: [SongURI: Result<[PlaylistItem], any Error>] = [:]
}

extension Session {
    /// Looks up songs that are about to be named one by one, since the way to the index and back takes several times as
    /// long as one look-up. They take the place of those before.
    public func prefetch(songs uris: [SongURI]) async {
        prefetched.songs.removeAll(keepingCapacity: true)
        // Whatever fails here fails again for the call that names the song, which then reports it.
        guard !uris.isEmpty, let found = try? await library.songs.songsThatAreNoFolders(uris) else { return }
        for (uri, song) in zip(uris, found) { prefetched.songs[uri] = song }
    }

    public func forgetPrefetched() { prefetched = Prefetched() }

    func entries(in selection: Selection) async throws -> QueueEntries {
        switch selection {
        case .song(let name):
            return [QueueEntry(try await song(at: locator.locate(name, prefersLibrary: true)))]
        case .songOrFolder(let name):
            let uri = try await locator.locateFolder(name, prefersLibrary: true)
            guard uri.isInLibrary, prefetched.songs[uri] == nil else { return [QueueEntry(try await song(at: uri))] }
            return try await library.songs.queueEntries(at: uri)
        case .matching(let query):
            return try await library.songs.queueEntries(matching: query)
        case .playlist(let name, let range):
            var items: [PlaylistItem] = []
            try await PlaylistReader(session: self).read(name, in: range) { items += $0 }
            logMissing(items.filter { !$0.isFound }, of: name)
            return QueueEntries(items.lazy.filter(\.isFound).map(\.entry))
        }
    }

    /// `uri` has passed the locator.
    func song(at uri: SongURI) async throws -> Song {
        if uri.isStream { return Song(uri: uri) }
        if uri.isAbsolute, let rule = peer.fileRule { return try await library.song(outside: uri, rule: rule) }
        if let song = prefetched.songs[uri] { return song }
        guard let song = try await library.songs.song(uri) else { throw ServiceError.noSuchSong }
        return song
    }

    private func logMissing(_ missing: [PlaylistItem], of playlist: Text) {
        for item in missing.prefix(100) { Log.warning("\(playlist): \(item.entry.song.uri) is not in the library") }
        if missing.count > 100 { Log.warning("\(playlist): nor are \(missing.count - 100) more") }
    }
}
