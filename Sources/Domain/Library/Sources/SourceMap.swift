import Glibc
import Model
import Platform
import Store

/// The way from a name in the library to its file. The music folder is the root; each source is a top-level folder.
public struct SourceMap: Sendable {
    public let root: FilePath
    /// Holds the copies, under their names in the library. No walk enters it.
    public let dataFolder: FilePath
    /// The same with no symbolic link in it.
    let realDataFolder: FilePath
    let watchdog = StallWatchdog()
    public var followsInsideLinks = true
    public var followsOutsideLinks = true
    /// Goes with each song that is opened.
    public var synthesis = SynthesizerSettings()
    /// In order of name.
    public internal(set) var sources: [Source] = []
    public internal(set) var rules = ImportRules()

    public init(root: FilePath, dataFolder: FilePath) {
        self.root = root
        self.dataFolder = dataFolder
        // Only a check of the settings meets a data folder that is not there yet.
        realDataFolder = (try? dataFolder.resolved()) ?? dataFolder
    }

    var withoutRules: SourceMap {
        var map = self
        map.rules = ImportRules()
        return map
    }

    /// Nil for the music folder.
    public func source(holding uri: SongURI) -> Source? { sources.first { SongURI($0.name).covers(uri) } }

    /// Where the source that holds `uri` begins in the library.
    func top(of uri: SongURI) -> SongURI { SongURI(source(holding: uri)?.name ?? "") }

    func mode(of uri: SongURI) -> ImportMode { source(holding: uri) == nil ? .linked : rules.mode(of: uri) }

    /// A correction file goes with its song, which may be imported alone.
    func isCopied(_ file: SongURI) -> Bool {
        let isCorrection = FileKind(name: file.name.bytes) == .correction
        return mode(of: isCorrection ? SongURI(Text(bytes: file.text.bytes.dropLast())) : file) == .copied
    }

    /// The original. `uri` is an absolute path, or a relative one that has been checked.
    public func path(of uri: SongURI) -> FilePath {
        if uri.isAbsolute { return FilePath(text: uri.text) }
        guard let source = source(holding: uri) else { return root.appending(FilePath(text: uri.text)) }
        return source.folder.appending(
            FilePath(text: Text(bytes: uri.text.bytes.dropFirst(source.name.bytes.count + 1))))
    }

    func copyPath(of uri: SongURI) -> FilePath { dataFolder.appending("copies").appending(FilePath(text: uri.text)) }

    /// The file to read for a song that is not a stream: its copy, if it has one.
    public func path(of song: Song) -> FilePath {
        song.isCopy ? copyPath(of: song.audioFile) : path(of: song.audioFile)
    }

    /// The library's name for an absolute path, if that lies in the music folder or a source.
    public func libraryURI(for absolute: SongURI) -> SongURI? {
        for (top, folder) in [(.root, root)] + sources.map({ (SongURI($0.name), $0.folder) }) {
            let prefix = folder.text == "/" ? folder.text : folder.text + "/"
            guard (absolute.text + "/").hasPrefix(prefix) else { continue }
            let rest = Text(bytes: absolute.text.bytes.dropFirst(prefix.bytes.count))
            let uri = rest.isEmpty ? top : top.appending(rest)
            return uri.isSafeRelativePath && uri.isInLibrary && self.top(of: uri) == top ? uri : nil
        }
        return nil
    }

    /// For a folder that a client names and no scan has vetted. A copy stands in for an original that is away. It may
    /// block. Files are read through `open`.
    public func reachablePath(of uri: SongURI) throws(SystemError) -> FilePath {
        let path = path(of: uri)
        if uri.isAbsolute { return path }
        if isReplacedByCopy(uri) { return copyPath(of: uri) }
        guard allows(try LocatedFile(path), as: uri) else { throw SystemError("Failed to open \(path)", code: ENOENT) }
        return path
    }

    /// Whether the settings allow the symbolic links, if any, that lead to this file now. It may block.
    func allowsLinks(to uri: SongURI) -> Bool {
        if followsInsideLinks && followsOutsideLinks { return true }
        // A link that leads nowhere is not followed.
        return (try? path(of: uri).resolved()).map { allowsLinks(from: uri, to: $0) } ?? false
    }

    func isReplacedByCopy(_ uri: SongURI) -> Bool {
        source(holding: uri) != nil && !path(of: uri).exists && copyPath(of: uri).exists
    }
}
