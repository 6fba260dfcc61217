import Codecs
import Glibc
import Model
import Platform
import Synchronization

/// Writes raw samples to a named pipe in real time, whether or not anything reads them.
final class FIFODriver: OutputDriver {
    static let entry = OutputRegistry.Entry(type: "fifo") { parameters in
        guard let path = try parameters.takeText("path", expecting: "the path of a named pipe") else {
            throw parameters.missing("path", example: "\"/tmp/mpd.fifo\"")
        }
        return FIFODriver(path: FilePath(path))
    }

    private let path: FilePath
    /// Open between songs too, so that a reader neither waits to open the pipe nor sees it end.
    private let pipe = Mutex<NamedPipe?>(nil)

    init(path: FilePath) { self.path = path }

    func probe() throws {
        guard let status = try? path.status() else { return try path.checkCanBeCreated() }
        try NamedPipe.check(status, of: path)
        try path.checkIsWritable()
    }

    /// Always opens anew, because a reader may have replaced the pipe.
    func start() throws { try pipe.withLock { $0 = try NamedPipe(path) } }
    func stop() { pipe.withLock { $0 = nil } }

    func open(_ format: AudioFormat) -> any OutputDevice {
        PacedDevice(
            format: format, deliver: { [self] pcm, frames in try pipe.withLock { $0 }?.write(pcm, frames) })
    }
}

private struct NamedPipe {
    /// For reading too: then writing needs no other reader, and unread sound can be taken out again.
    private let file: File

    init(_ path: FilePath) throws {
        guard path.withCString({ mkfifo($0, 0o666) == 0 || errno == EEXIST }) else {
            throw SystemError("Failed to create \(path)", code: errno)
        }
        file = try File(path, flags: O_RDWR | O_NONBLOCK)
        try Self.check(file.status(), of: path)
    }

    static func check(_ status: FileStatus, of path: FilePath) throws {
        guard status.kind == .pipe else {
            throw AudioError("\(path) is not a named pipe; remove it, or choose another path")
        }
    }

    /// A full pipe loses its oldest sound. Whole frames go in and out, so the reader never loses step.
    func write(_ pcm: PCMBuffer, _ frames: Range<Int>) throws {
        let frameSize = pcm.format.frameSize
        // A write of up to PIPE_BUF bytes is all or nothing.
        let step = Int(PIPE_BUF) / frameSize
        for start in stride(from: frames.lowerBound, to: frames.upperBound, by: step) {
            let size = min(step, frames.upperBound - start) * frameSize
            while pcm.withSamples(from: start, as: UInt8.self, { Glibc.write(file.descriptor, $0, size) }) < 0 {
                guard errno == EAGAIN else { throw SystemError("Failed to write to the pipe", code: errno) }
                withUnsafeTemporaryAllocation(byteCount: step * frameSize, alignment: 1) {
                    _ = read(file.descriptor, $0.baseAddress, step * frameSize)
                }
            }
        }
    }
}
