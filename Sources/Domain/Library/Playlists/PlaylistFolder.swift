import Glibc
import Model
import Platform
import PlaylistFormats
import Store

/// The `.m3u` files of `playlist_directory`. Every method may block.
struct PlaylistFolder: Sendable {
    private static let suffix: Text = ".m3u"
    /// The smallest that Linux has.
    static let pageSize = 4096
    static let sectorSize = 512

    let path: FilePath
    private let repairs = PlaylistFileRepairs()

    init(path: FilePath) { self.path = path }

    var isAvailable: Bool { (try? path.status().kind) == .folder }

    /// In no order.
    func headers() throws(SystemError) -> [PlaylistRepository.Header] {
        try path.items { name, _ in name.text.hasSuffix(Self.suffix) }.compactMap { item in
            let name = item.name.text
            // A file that cannot be looked at, or a link that leads astray, is no playlist.
            guard name != Self.suffix, !name.hasPrefix("._"), let status = try? item.status.get() else { return nil }
            let playlist = Text(bytes: name.bytes.dropLast(Self.suffix.bytes.count))
            return item.isLink ? try? header(of: playlist) : Self.header(of: playlist, status: status)
        }
    }

    /// Nil if there is no such file.
    func header(of name: Text) throws(SystemError) -> PlaylistRepository.Header? {
        do {
            return try locate(name).flatMap { Self.header(of: name, status: $0.status) }
        } catch  where error.isMissingFile || error.code == ENAMETOOLONG {
            return nil
        }
    }

    private static func header(of name: Text, status: FileStatus) -> PlaylistRepository.Header? {
        guard status.kind == .file else { return nil }
        // An editor that saves by renaming may keep size and time, but not the inode.
        let stamp = StableHash.of(status.stamp, Int(truncatingIfNeeded: status.inode))
        return PlaylistRepository.Header(name: name, modified: status.modified, fileStamp: stamp)
    }

    func content(of name: Text) throws(SystemError) -> [UInt8] {
        try existing(name).openForReading().readAll(limit: PlaylistContent.fileSizeLimit)
    }

    func read(_ name: Text) throws -> M3UDocument { try Self.parse(content(of: name), as: name) }

    static func parse(_ content: [UInt8], as name: Text) throws -> M3UDocument {
        do throws(PlaylistFormatError) {
            return try M3UDocument(parsing: content)
        } catch {
            throw PlaylistError.malformed(name: name + Self.suffix, cause: error)
        }
    }

    func write(_ document: M3UDocument, to name: Text) throws(SystemError) {
        try replaceContent(of: name, with: document.bytes)
    }

    /// Appends in place, which needs no sync, where that cannot leave part of a line. Otherwise replaces the file.
    func append(_ locations: [Text], to name: Text) throws(SystemError) {
        let file = try existing(name).open(flags: O_RDWR | O_APPEND)
        let size = try file.status().size
        let lines = M3UDocument.lines(for: locations)
        // A kill can end a write between two pages. A power cut can tear it between two sectors, which can be undone
        // for one line, but would leave some of several.
        let unit = locations.count == 1 ? Self.pageSize : Self.sectorSize
        let room = (unit - size % unit) % unit
        guard lines.count <= room, try file.read(1, at: max(size - 1, 0)) == [0x0A] else {
            let old = try content(of: name)
            let lineBreak: [UInt8] = old.isEmpty || old.last == 0x0A ? [] : [0x0A]
            return try replaceContent(of: name, with: old + lineBreak + lines)
        }
        defer { DelayedSync.schedule(self.file(name)) }
        do {
            try file.write(lines)
        } catch {
            // A full disk may have taken half a line.
            ftruncate(file.descriptor, size)
            throw error
        }
    }

    func replaceContent(of name: Text, with content: [UInt8]) throws(SystemError) {
        // Behind a link, the file is replaced in another folder.
        let target = file(name).exists ? try existing(name).realPath : file(name)
        try target.replaceEntry(with: content)
        DelayedSync.schedule(target.parent)
    }

    func rename(_ name: Text, to newName: Text) throws(SystemError) {
        try file(name).rename(to: file(newName))
        DelayedSync.schedule(path)
    }

    func remove(_ name: Text) throws(SystemError) {
        try file(name).remove()
        DelayedSync.schedule(path)
    }

    private func file(_ name: Text) -> FilePath { path.appending(FilePath(text: name + Self.suffix)) }

    /// Nil for a link that leads to anything but a playlist file. Whoever can write in the folder could otherwise have
    /// clients read or empty any file of the server's.
    private func locate(_ name: Text) throws(SystemError) -> LocatedFile? {
        let located = try LocatedFile(file(name))
        guard ["m3u", "m3u8"].contains(SongURI(located.realPath.text).suffix) else { return nil }
        return repairs.dropTornAppend(from: located) ? try locate(name) : located
    }

    private func existing(_ name: Text) throws(SystemError) -> LocatedFile {
        guard let located = try locate(name) else { throw SystemError("Failed to open \(file(name))", code: EACCES) }
        return located
    }
}

extension M3UDocument {
    var storedEntries: [PlaylistRepository.Entry] {
        entries.map { .init(location: $0.location, name: $0.tags.first?.value, length: $0.length) }
    }
}
