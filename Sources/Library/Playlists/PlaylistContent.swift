import Model
import Platform
import PlaylistFormats

public enum PlaylistError: Error {
    case badName, missing, exists, badPosition, badIndex, badRange, tooLarge
    case malformed(name: Text, cause: PlaylistFormatError)
}

extension PlaylistError: CustomStringConvertible {
    public var description: String {
        switch self {
        case .badName: "Bad playlist name"
        case .missing: "No such playlist"
        case .exists: "Playlist already exists"
        case .badPosition: "Bad position"
        case .badIndex: "Bad song index"
        case .badRange: "Bad range"
        case .tooLarge: "Playlist is too large"
        case .malformed(let name, let cause): "Failed to read \(name): \(cause)"
        }
    }
}

/// A playlist's entries as they were written, with what is needed to find their songs.
public struct PlaylistContent: Sendable {
    /// Room for the two million entries that a playlist may have.
    static let fileSizeLimit = 512 << 20

    public var entries: [PlaylistEntry]
    /// Where relative paths start; nil for a stored playlist.
    var folder: SongURI?
    var isCueSheet = false
}

/// What a playlist's entry has turned out to mean.
public struct PlaylistItem: Sendable {
    public var entry: QueueEntry
    /// False if it names nothing that can be played; the entry then has only that name.
    public var isFound: Bool
}

extension Library {
    /// A playlist file in the music folder, or at an absolute path.
    public func playlist(at uri: SongURI) async throws -> PlaylistContent {
        let folder = uri.isAbsolute ? music.libraryURI(for: uri.parent) ?? uri.parent : uri.parent
        guard let format = PlaylistFormat(suffix: uri.suffix) else {
            return PlaylistContent(entries: try await embeddedCueSheet(of: uri), folder: folder, isCueSheet: true)
        }
        do {
            return PlaylistContent(
                entries: try await playlistFile(uri, format: format), folder: folder, isCueSheet: format == .cue)
        } catch let error as SystemError where error.isMissingFile {
            throw PlaylistError.missing
        }
    }

    /// A sheet inside a song is about that song, whatever file it names.
    private func embeddedCueSheet(of uri: SongURI) async throws -> [PlaylistEntry] {
        let isKnown = uri.isAbsolute ? true : try await songs.song(uri) != nil
        let comments = isKnown ? try? await tagReader.comments(of: music.path(of: uri)) : nil
        guard let sheet = comments?.first(where: { $0.name.lowercasedASCII == "cuesheet" }) else {
            throw PlaylistError.missing
        }
        return try PlaylistFormat.cue.parse(sheet.value.bytes, named: uri).map {
            PlaylistEntry(location: uri.name, tags: $0.tags, length: $0.length, range: $0.range)
        }
    }

    func playlistFile(_ uri: SongURI, format: PlaylistFormat) async throws -> [PlaylistEntry] {
        try await runBlocking {
            let content = try File(reading: music.reachablePath(of: uri)).readAll(limit: PlaylistContent.fileSizeLimit)
            return try format.parse(content, named: uri)
        }
    }

    /// `mayRead` is nil for a client that may name no file outside the library.
    @concurrent
    public func resolve(_ playlist: PlaylistContent, mayRead: (@Sendable (FileStatus) -> Bool)?) async throws
        -> [PlaylistItem]
    {
        let root = music.root.text
        let candidates = playlist.entries.map { entry in
            guard let folder = playlist.folder, folder.isAbsolute else {
                return PlaylistLocation.candidates(for: entry.location, in: playlist.folder, musicFolder: root)
            }
            let location = SongURI(entry.location)
            let absolute = location.isInLibrary ? folder.appending(entry.location) : location
            return PlaylistLocation.candidates(for: absolute.text, in: nil, musicFolder: root)
        }
        let firstChoices = try await songs.songs(candidates.map { $0.first ?? .root })
        var neighbours: (songs: [Song], targets: CueTargets)?
        var items: [PlaylistItem] = []
        for (index, entry) in playlist.entries.enumerated() {
            var song = firstChoices[index]
            for (rank, uri) in candidates[index].enumerated() where song == nil && (rank > 0 || !uri.isInLibrary) {
                song = try await self.song(uri, for: entry, mayRead: mayRead)
            }
            if song == nil, playlist.isCueSheet, let folder = playlist.folder {
                if neighbours == nil {
                    let found = try await songs.contents(of: [folder])[0]?.files.map(\.song) ?? []
                    neighbours = (found, CueTargets(found))
                }
                song = neighbours?.targets.index(for: entry.location).flatMap { neighbours?.songs[$0] }
            }
            let name = candidates[index].first ?? SongURI(entry.location.asLine(limit: TagValue.maximumSize))
            let queued = song.map {
                playlist.isCueSheet ? QueueEntry($0.playing(entry), overrides: [.range, .tags]) : QueueEntry($0)
            }
            items.append(PlaylistItem(entry: queued ?? QueueEntry(Song(uri: name)), isFound: song != nil))
        }
        return items
    }

    private func song(_ uri: SongURI, for entry: PlaylistEntry, mayRead: (@Sendable (FileStatus) -> Bool)?) async throws
        -> Song?
    {
        if uri.isStream {
            return Song(Song.Fields(uri: uri, metadata: Metadata(tags: entry.tags, length: entry.length)))
        }
        guard uri.isAbsolute else { return try await songs.song(uri) }
        guard let mayRead, (try? await runBlocking { try mayRead(music.path(of: uri).status()) }) == true else {
            return nil
        }
        return try? await song(outside: uri)
    }
}

extension PlaylistFormat {
    fileprivate func parse(_ content: [UInt8], named uri: SongURI) throws(PlaylistError) -> [PlaylistEntry] {
        do { return try parse(content) } catch { throw .malformed(name: uri.text, cause: error) }
    }
}
