import Glibc
import Model

public struct FolderItem: Sendable {
    public let name: FilePath
    /// Of what a link points to.
    public let status: Result<FileStatus, SystemError>
    public let isLink: Bool
}

extension FilePath {
    /// The folder's items, in no order. `isWanted` spares looking at plain files that are of no interest.
    public func items(where isWanted: (FilePath) -> Bool = { _ in true }) throws(SystemError) -> [FolderItem] {
        guard let stream = withCString({ opendir($0) }) else {
            let code = errno
            throw SystemError("Failed to open \(self)", code: code)
        }
        defer { closedir(stream) }
        var items: [FolderItem] = []
        while true {
            errno = 0
            guard let entry = readdir(stream) else { break }
            // The record ends with its name, so reading all of `d_name` could run past the buffer.
            let start = (UnsafeRawPointer(entry) + Self.nameOffset).assumingMemoryBound(to: CChar.self)
            let name = FilePath(cString: start)
            if name.bytes == [0x2E] || name.bytes == [0x2E, 0x2E] { continue }
            if entry.pointee.d_type == DT_REG, !isWanted(name) { continue }
            var raw = stat()
            var result = fstatat(dirfd(stream), start, &raw, AT_SYMLINK_NOFOLLOW)
            let isLink = result == 0 && raw.st_mode & S_IFMT == S_IFLNK
            if isLink { result = fstatat(dirfd(stream), start, &raw, 0) }
            let code = errno
            let status: Result =
                result == 0
                ? .success(FileStatus(raw)) : .failure(SystemError("Failed to access \(appending(name))", code: code))
            items.append(FolderItem(name: name, status: status, isLink: isLink))
        }
        let code = errno
        guard code == 0 else { throw SystemError("Failed to read \(self)", code: code) }
        return items
    }

    private static let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0

    /// Creates this folder and those above it, where they are missing.
    public func createFolder(mode: mode_t = 0o777) throws(SystemError) {
        if (try? status().kind) == .folder { return }
        if parent != self { try parent.createFolder(mode: mode) }
        do {
            try systemCall("Failed to create \(self)") { withCString { mkdir($0, mode) } }
        } catch  where error.code == EEXIST && (try? status().kind) == .folder {}
    }

    /// The absolute path, with no symbolic link left in it.
    public func resolved() throws(SystemError) -> FilePath {
        guard let result = withCString({ realpath($0, nil) }) else {
            let code = errno
            throw SystemError("Failed to access \(self)", code: code)
        }
        defer { free(result) }
        return FilePath(cString: result)
    }

    public func isInside(_ folder: FilePath) -> Bool {
        self == folder || bytes.starts(with: folder.bytes.last == 0x2F ? folder.bytes : folder.bytes + [0x2F])
    }

    public func remove() throws(SystemError) {
        try systemCall("Failed to delete \(self)") { withCString { unlink($0) } }
    }

    public func rename(to target: FilePath) throws(SystemError) {
        try systemCall("Failed to rename \(self)") {
            withCString { source in target.withCString { Glibc.rename(source, $0) } }
        }
    }

    /// Afterwards the file holds all of the old content or all of the new, whatever happens in between.
    public func replaceContent(with content: [UInt8]) throws(SystemError) {
        let target = (try? resolved()) ?? self
        let temporary = target.parent.appending(".rondo-\(String(UInt64.random(in: 0...(.max)), radix: 36)).tmp")
        let file = try File(temporary, flags: O_WRONLY | O_CREAT | O_EXCL)
        do {
            if let old = try? target.status() { fchmod(file.descriptor, old.permissions) }
            try file.write(content)
            try file.synchronize()
            try temporary.rename(to: target)
        } catch {
            try? temporary.remove()
            throw error
        }
    }
}

extension FileStatus {
    /// Changes when the file does, as far as size and time can tell.
    public var stamp: Int {
        var hash = StableHash()
        for number in [size, Int(modified), modifiedNanoseconds] { hash.add(number) }
        return Int(truncatingIfNeeded: hash.value)
    }
}

extension Timestamp {
    public static var now: Timestamp { Timestamp(time(nil)) }
}
