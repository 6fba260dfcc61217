import Model
import Platform
import Store
import Tags

/// The music folder, its index, and the means to read its files.
public struct Library: Sendable {
    public let music: MusicFolder
    public let songs: SongRepository
    public let tagReader: TagReader
    /// The tags that are taken from files.
    public let tags: TagSet
    let history: HistoryRepository

    public init(music: MusicFolder, tags: TagSet, index: FilePath, history: HistoryRepository, tagReader: TagReader)
        throws
    {
        self.music = music
        self.tags = tags
        self.history = history
        self.tagReader = tagReader
        songs = try SongRepository(at: index, origin: Self.origin(music, tags))
    }

    /// Whether an earlier run has indexed songs of this folder.
    public static func hasIndex(of music: MusicFolder, tags: TagSet, at index: FilePath) -> Bool {
        SongRepository.hasSongs(at: index, origin: origin(music, tags))
    }

    private static func origin(_ music: MusicFolder, _ tags: TagSet) -> Text {
        music.root.text + " tags \(tags.rawValue)"
    }

    /// Reads a song that a local client names by its absolute path.
    public func song(outside uri: SongURI) async throws -> Song {
        let path = music.path(of: uri)
        let status = try await runBlocking { try path.status() }
        var fields = Song.Fields(uri: uri, metadata: try await tagReader.metadata(of: [path])[0].get())
        fields.metadata.tags.removeAll { !tags.has($0.tag) }
        fields.modified = status.modified
        return Song(fields)
    }
}
