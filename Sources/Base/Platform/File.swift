import CLinux
import Glibc

/// An open file descriptor, closed with its last reference.
public final class File: Sendable {
    public let descriptor: Int32
    private let name: String

    /// `name` appears in error messages.
    public init(owning descriptor: Int32, name: String) {
        self.descriptor = descriptor
        self.name = name
    }

    public convenience init(_ path: FilePath, flags: Int32, mode: mode_t = 0o666) throws(SystemError) {
        let descriptor = try systemCall("Failed to open \(path)") {
            path.withCString { open($0, flags | O_CLOEXEC | O_NOCTTY, mode) }
        }
        self.init(owning: descriptor, name: path.description)
    }

    /// Refuses all but regular files: a pipe or a device could block forever.
    public convenience init(reading path: FilePath) throws(SystemError) {
        try self.init(path, flags: O_RDONLY | O_NONBLOCK)
        let kind = try status().kind
        guard kind == .file else {
            throw SystemError("Failed to open \(path)", code: kind == .folder ? EISDIR : EINVAL)
        }
    }

    deinit { close(descriptor) }

    public static func pipe(name: String) throws(SystemError) -> (reading: File, writing: File) {
        var ends: [Int32] = [-1, -1]
        try systemCall("Failed to create a pipe") { rondo_pipe(&ends) }
        return (File(owning: ends[0], name: name), File(owning: ends[1], name: name))
    }

    public static func socketPair(name: String) throws(SystemError) -> (File, File) {
        var ends: [Int32] = [-1, -1]
        let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        try systemCall("Failed to create a socket") { socketpair(AF_UNIX, type, 0, &ends) }
        return (File(owning: ends[0], name: name), File(owning: ends[1], name: name))
    }

    public func status() throws(SystemError) -> FileStatus {
        var raw = stat()
        try systemCall("Failed to access \(name)") { InputActivity.waiting { fstat(descriptor, &raw) } }
        return FileStatus(raw)
    }

    /// Returns fewer bytes only at the end of the file.
    public func read(_ count: Int, at offset: Int) throws(SystemError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        var filled = 0
        while filled < count {
            let received = try systemCall("Failed to read \(name)") {
                bytes.withUnsafeMutableBytes { target in
                    InputActivity.waiting {
                        pread(descriptor, target.baseAddress! + filled, count - filled, offset + filled)
                    }
                }
            }
            if received == 0 { break }
            filled += received
        }
        bytes.removeLast(count - filled)
        InputActivity.noteRead(filled, at: offset)
        return bytes
    }

    /// The system reads on past what is asked for, unless it is told that the next read is elsewhere.
    public func expectReads(inOrder: Bool) {
        posix_fadvise(descriptor, 0, 0, inOrder ? POSIX_FADV_SEQUENTIAL : POSIX_FADV_RANDOM)
    }

    public func readAll(limit: Int) throws(SystemError) -> [UInt8] {
        let size = try status().size
        guard size <= limit else {
            throw SystemError("Failed to read \(name), which is over the limit of \(limit >> 20) MiB", code: EFBIG)
        }
        return try read(size, at: 0)
    }

    public func write(_ bytes: [UInt8]) throws(SystemError) {
        var written = 0
        while written < bytes.count {
            written += try systemCall("Failed to write \(name)") {
                bytes.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress! + written, bytes.count - written) }
            }
        }
    }

    public func setModificationTime(asIn other: FileStatus) throws(SystemError) {
        let time = timespec(tv_sec: time_t(other.modified), tv_nsec: other.modifiedNanoseconds)
        try systemCall("Failed to write \(name)") { futimens(descriptor, [time, time]) }
    }

    public func synchronize() throws(SystemError) {
        try systemCall("Failed to write \(name)") { fsync(descriptor) }
    }
}
