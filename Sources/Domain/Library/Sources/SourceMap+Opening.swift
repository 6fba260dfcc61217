import Codecs
import Glibc
import Helpers
import Model
import Platform

// The one place where songs, pictures and playlist files are opened. All of it may block.
extension SourceMap {
    /// Finds the file, checks what was found, and opens just that, so a path that changes meanwhile leads nowhere else.
    public func open(_ reference: FileReference) throws(SystemError) -> File {
        // A scan opens every song, and this takes a third of the time. Where no link is followed there is none to check.
        if case .original(let uri) = reference, FileKind(name: uri.name.bytes) == .audio {
            let path = path(of: uri)
            if !path.isInside(dataFolder), !path.isInside(realDataFolder), let file = File.readingWithoutLinks(path) {
                return file
            }
        }
        return try locate(reference).openForReading()
    }

    /// As `open`, with the file's companion if it has one.
    public func openMedia(_ reference: FileReference) throws(SystemError) -> MediaFile {
        let file = try open(reference)
        // Most songs lack the companion that their format could have, and play without it.
        let companion = MediaFile.companionName(of: reference.uri).flatMap { try? open(reference.naming($0)) }
        return MediaFile(file, suffix: reference.uri.suffix, companion: companion, synthesis: synthesis)
    }

    /// The file that a client means by a name that no scan has vetted. A copy stands in for an original that is away.
    /// `rule` is nil for a client that may name no file outside the library.
    public func reference(to uri: SongURI, rule: FileRule?) throws(SystemError) -> FileReference {
        guard uri.isAbsolute else { return isReplacedByCopy(uri) ? .copy(uri) : .original(uri) }
        guard let rule else { throw SystemError("Failed to open \(uri)", code: EACCES) }
        return .outside(uri, rule)
    }

    /// For a helper's job. Unlike the rest, this does not block.
    func opener(of reference: FileReference) -> InputOpener {
        InputOpener(in: disk(of: reference)) { try openMedia(reference) }
    }

    /// A folder that hangs if the file's disk or share does.
    func disk(of reference: FileReference) -> FilePath {
        switch reference {
        case .original(let uri): path(of: top(of: uri))
        case .copy: dataFolder
        case .outside(let uri, _), .admitted(let uri): path(of: uri).parent
        }
    }

    /// Throws unless the file that the reference leads to may be read.
    func locate(_ reference: FileReference) throws(SystemError) -> LocatedFile {
        let path = if case .copy(let uri) = reference { copyPath(of: uri) } else { path(of: reference.uri) }
        let file = try LocatedFile(path)
        let isAllowed =
            switch reference {
            case .original(let uri): allows(file, as: uri)
            // Only rondo writes there.
            case .copy: true
            case .outside(_, let rule): rule.allows(path, leadingTo: file) && !isPrivateData(file)
            // A link may have taken the place of the file, or of a folder above it.
            case .admitted:
                (file.realPath == path || FileRule.anyone.allows(path, leadingTo: file)) && !isPrivateData(file)
            }
        guard isAllowed else {
            throw SystemError("Failed to open \(path)", code: reference.uri.isAbsolute ? EACCES : ENOENT)
        }
        return file
    }

    /// Whether a name in the library may lead to this file or folder.
    func allows(_ file: LocatedFile, as uri: SongURI) -> Bool {
        guard allowsLinks(from: uri, to: file.realPath) else { return false }
        guard file.realPath.isInside(realDataFolder) else { return true }
        // The music folder itself may lie in the data folder.
        guard let realRoot = try? root.resolved(), realRoot.isInside(realDataFolder) else { return false }
        return file.realPath.isInside(realRoot) && !isPrivateData(file)
    }

    /// Whether the settings allow a name in the library to lead to `target`, which is a real path.
    func allowsLinks(from uri: SongURI, to target: FilePath) -> Bool {
        if followsInsideLinks && followsOutsideLinks { return true }
        let top = path(of: top(of: uri))
        // A source that has gone holds nothing.
        guard let realTop = try? top.resolved() else { return false }
        let below = FilePath(bytes: Array(path(of: uri).bytes.dropFirst(top.bytes.count).drop { $0 == "/" }))
        if target == realTop.appending(below) { return true }
        return target.isInside(realTop) ? followsInsideLinks : followsOutsideLinks
    }

    /// Whether this is a file of the data folder, such as a database or a password, and no song, picture or playlist.
    private func isPrivateData(_ file: LocatedFile) -> Bool {
        guard file.status.kind == .file, file.realPath.isInside(realDataFolder) else { return false }
        return FileKind(name: SongURI(file.realPath.text).name.bytes) == nil
    }
}

extension FileReference {
    /// Another file, by the same right.
    fileprivate func naming(_ uri: SongURI) -> FileReference {
        switch self {
        case .original: .original(uri)
        case .copy: .copy(uri)
        case .outside(_, let rule): .outside(uri, rule)
        case .admitted: .admitted(uri)
        }
    }
}

extension SourceMap {
    /// What a folder holds, without the links that may not be followed. `rule` is as for `reference`.
    public func items(in folder: SongURI, rule: FileRule?) throws(SystemError) -> [FolderItem] {
        let items = try locate(reference(to: folder, rule: rule)).items()
        return items.filter { !$0.isLink || folder.isAbsolute || allowsLinks(to: folder.appending($0.name.text)) }
    }
}
