import Glibc
import Model
import Platform
import PlaylistFormats

/// An `.nsp` file, among the music or in the playlist folder.
public struct SmartPlaylistFile: Sendable {
    /// In the library, or else only its name.
    public let path: SongURI
    public let isInLibrary: Bool
    public let modified: Timestamp

    fileprivate let content: Result<[UInt8], SystemError>
    private let tags: TagSet

    fileprivate init(
        _ path: SongURI, isInLibrary: Bool, modified: Timestamp, content: Result<[UInt8], SystemError>, tags: TagSet
    ) {
        self.path = path
        self.isInLibrary = isInLibrary
        self.modified = modified
        self.content = content
        self.tags = tags
    }

    /// The rules as they are written. Nil if they cannot be read.
    public var text: [UInt8]? { try? content.get() }

    /// Its errors name the file.
    public func rules(now: Timestamp) throws -> SmartRules {
        let bytes = try content.mapError { SystemError("Failed to read \(path)", code: $0.code) }.get()
        do { return try NSP.parse(bytes, now: now, tags: tags) } catch {
            throw PlaylistError.malformed(name: path.text, cause: error)
        }
    }
}

extension Library {
    private static let smartPlaylistPatience = Duration.seconds(5)

    /// Those that a scan has found. One whose disk is away stays as it is among the `known` ones.
    public func smartPlaylistFiles(known: [SmartPlaylistFile]) async throws -> [SmartPlaylistFile] {
        var files: [SmartPlaylistFile] = []
        for (uri, modified) in try await songs.playlistFiles() where uri.suffix == NSP.suffix {
            let content = await smartPlaylistContent(at: uri)
            if case .failure = content, let old = known.first(where: { $0.path == uri && $0.modified == modified }) {
                files.append(old)
            } else {
                files.append(
                    SmartPlaylistFile(uri, isInLibrary: true, modified: modified, content: content, tags: tags))
            }
        }
        return files
    }

    /// As they are now, in order of name. A folder that is missing has none.
    public func smartPlaylistFiles(in folder: FilePath) async throws -> [SmartPlaylistFile] {
        try await ThreadPool.files.run { [tags] in
            let items = try? folder.items { name, _ in FileKind(name: name.bytes) == .smartPlaylist }
            return (items ?? []).sorted { $0.name.text < $1.name.text }.compactMap { item in
                guard let status = try? item.status.get(), status.kind == .file else { return nil }
                let content = Result { () throws(SystemError) in
                    try LocatedFile(folder.appending(item.name)).readAll(ifSuffixIs: NSP.suffix, limit: NSP.sizeLimit)
                }
                return SmartPlaylistFile(
                    SongURI(item.name.text), isInLibrary: false, modified: status.modified, content: content, tags: tags
                )
            }
        }
    }

    private func smartPlaylistContent(at uri: SongURI) async -> Result<[UInt8], SystemError> {
        do {
            let content = try await runBlocking(on: music.disk(of: .original(uri)), atMost: Self.smartPlaylistPatience)
            { [music] in
                try music.locate(music.reference(to: uri, rule: nil)).readAll(
                    ifSuffixIs: NSP.suffix, limit: NSP.sizeLimit)
            }
            return .success(content)
        } catch {
            return .failure(error as? SystemError ?? SystemError("Failed to read \(uri)", code: ECANCELED))
        }
    }
}

extension LocatedFile {
    /// Refuses a link to another kind of file. Whoever can write among the music could otherwise have clients read any
    /// file of the server's.
    func readAll(ifSuffixIs suffix: Text, limit: Int) throws(SystemError) -> [UInt8] {
        guard SongURI(realPath.text).suffix == suffix else {
            throw SystemError("Failed to open a link to what is no .\(suffix) file", code: EACCES)
        }
        return try openForReading().readAll(limit: limit)
    }
}
