import Glibc
import Model
import Platform
import PlaylistFormats
import Store

/// The `.m3u` files of `playlist_directory`. Every method may block.
struct PlaylistFolder: Sendable {
    private static let suffix: Text = ".m3u"

    let path: FilePath

    var isAvailable: Bool { (try? path.status().kind) == .folder }

    func names() throws(SystemError) -> [Text] {
        try path.items { name, _ in name.text.hasSuffix(Self.suffix) }.compactMap { item in
            let name = item.name.text
            guard name.hasSuffix(Self.suffix), name != Self.suffix, !name.hasPrefix("._"),
                item.kind == .file
            else { return nil }
            return Text(bytes: name.bytes.dropLast(Self.suffix.bytes.count))
        }
    }

    /// Nil if there is no such file.
    func header(of name: Text) throws(SystemError) -> PlaylistRepository.Header? {
        do {
            let status = try file(name).status()
            var stamp = StableHash()
            // An editor that saves by renaming may keep size and time, but not the inode.
            for number in [status.stamp, Int(truncatingIfNeeded: status.inode)] { stamp.add(number) }
            guard status.kind == .file else { return nil }
            return PlaylistRepository.Header(
                name: name, modified: status.modified, fileStamp: Int(truncatingIfNeeded: stamp.value))
        } catch  where error.isMissingFile || error.code == ENAMETOOLONG {
            return nil
        }
    }

    func read(_ name: Text) throws -> M3UDocument {
        let content = try File(reading: file(name)).readAll(limit: PlaylistContent.fileSizeLimit)
        do throws(PlaylistFormatError) {
            return try M3UDocument(parsing: content)
        } catch {
            throw PlaylistError.malformed(name: name + Self.suffix, cause: error)
        }
    }

    func write(_ document: M3UDocument, to name: Text) throws(SystemError) {
        try file(name).replaceContent(with: document.bytes)
    }

    func append(_ locations: [Text], to name: Text) throws(SystemError) {
        let file = try File(file(name), flags: O_RDWR | O_APPEND)
        let size = try file.status().size
        let endsLine = size == 0 ? true : try file.read(1, at: size - 1) == [0x0A]
        do {
            try file.write((endsLine ? [] : [0x0A]) + M3UDocument.lines(for: locations))
        } catch {
            // A full disk may have taken half a line.
            ftruncate(file.descriptor, size)
            throw error
        }
    }

    func rename(_ name: Text, to newName: Text) throws(SystemError) { try file(name).rename(to: file(newName)) }
    func remove(_ name: Text) throws(SystemError) { try file(name).remove() }

    private func file(_ name: Text) -> FilePath { path.appending(FilePath(text: name + Self.suffix)) }
}
