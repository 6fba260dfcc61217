import Audio
import Glibc
import Model
import Platform

/// The way from a song's name to its file.
public struct MusicFolder: Sendable {
    public let root: FilePath
    private let followsInsideLinks: Bool
    private let followsOutsideLinks: Bool

    public init(root: FilePath, followsInsideLinks: Bool = true, followsOutsideLinks: Bool = true) {
        self.root = root
        self.followsInsideLinks = followsInsideLinks
        self.followsOutsideLinks = followsOutsideLinks
    }

    /// `uri` is an absolute path, or a relative one that has been checked.
    public func path(of uri: SongURI) -> FilePath {
        uri.isAbsolute ? FilePath(text: uri.text) : root.appending(FilePath(text: uri.text))
    }

    public func source(of song: Song) -> AudioSource {
        let uri = song.audioFile
        return uri.isStream ? .stream(uri.text) : .file(path(of: uri))
    }

    /// The library's name for an absolute path, if that lies in this folder.
    public func libraryURI(for absolute: SongURI) -> SongURI? {
        let prefix = root.text.bytes == [0x2F] ? root.text : root.text + "/"
        guard (absolute.text + "/").hasPrefix(prefix) else { return nil }
        let uri = SongURI(Text(bytes: absolute.text.bytes.dropFirst(prefix.bytes.count)))
        return uri.isSafeRelativePath && uri.isInLibrary ? uri : nil
    }

    /// For a file that a client names and no scan has vetted. It may block.
    public func reachablePath(of uri: SongURI) throws(SystemError) -> FilePath {
        let path = path(of: uri)
        guard uri.isAbsolute || allowsLinks(to: uri) else { throw SystemError("Failed to open \(path)", code: ENOENT) }
        return path
    }

    /// Whether the settings allow the symbolic links, if any, that lead to this file. It may block.
    func allowsLinks(to uri: SongURI) -> Bool {
        if followsInsideLinks && followsOutsideLinks { return true }
        guard let realRoot = try? root.resolved(), let target = try? path(of: uri).resolved() else { return false }
        if target == realRoot.appending(FilePath(text: uri.text)) { return true }
        return target.isInside(realRoot) ? followsInsideLinks : followsOutsideLinks
    }
}
