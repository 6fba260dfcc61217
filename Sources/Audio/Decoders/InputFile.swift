import Glibc
import Platform

/// A buffered file for the read and seek callbacks of codec libraries, which thus never open anything themselves.
final class InputFile {
    let container: Container?
    /// Where the audio container begins, after any ID3v2 tags.
    let contentOffset: Int
    private(set) var position = 0

    private let file: File
    private let end: Int
    /// The offset in the file that callbacks see as zero.
    private var origin: Int
    private var buffer: [UInt8] = []
    private var buffered = 0..<0
    /// Callbacks cannot throw, and libraries take a failed read for the end of the file.
    private var failure: SystemError?

    init(_ path: FilePath) throws {
        file = try File(reading: path)
        end = try file.status().size
        (container, contentOffset) = try Container.identify(file)
        origin = min(contentOffset, end)
    }

    /// A part of another file, such as a link of a chain.
    init(_ range: Range<Int>, of whole: InputFile) {
        file = whole.file
        container = whole.container
        contentOffset = whole.contentOffset + range.lowerBound
        origin = contentOffset
        end = contentOffset + range.count
    }

    var size: Int { end - origin }

    /// What a callback passes to `from`. The decoder keeps the file alive.
    var handle: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }
    static func from(_ handle: UnsafeMutableRawPointer?) -> InputFile {
        Unmanaged.fromOpaque(handle!).takeUnretainedValue()
    }

    /// Shows the ID3v2 tags too, for a library that reads them.
    func includeLeadingTags() { origin = 0 }

    /// Returns zero at the end, and -1 on failure.
    func read(into target: UnsafeMutableRawPointer?, count: Int) -> Int {
        guard let target else { return 0 }
        var copied = 0
        while copied < count {
            let offset = origin + position
            if !buffered.contains(offset), !refill(at: offset) { break }
            let length = min(count - copied, buffered.upperBound - offset)
            buffer.withUnsafeBytes {
                (target + copied).copyMemory(from: $0.baseAddress! + (offset - buffered.lowerBound), byteCount: length)
            }
            copied += length
            position += length
        }
        return copied == 0 && failure != nil ? -1 : copied
    }

    /// Works like lseek.
    func seek(_ offset: Int, whence: Int32) -> Int {
        let base = whence == SEEK_END ? size : whence == SEEK_CUR ? position : 0
        let (target, overflow) = base.addingReportingOverflow(offset)
        guard !overflow, (0..<1 << 60).contains(target) else { return -1 }
        position = target
        return position
    }

    func checkReads() throws { if let failure { throw failure } }

    /// Offsets count from the start of the container.
    func bytes(_ count: Int, at offset: Int = 0) throws -> [UInt8] { try file.read(count, at: contentOffset + offset) }

    func lastBytes(_ count: Int) throws -> [UInt8] { try file.read(min(count, size), at: end - min(count, size)) }

    private func refill(at offset: Int) -> Bool {
        if buffer.isEmpty { buffer = [UInt8](repeating: 0, count: 1 << 16) }
        // A jump is often followed by another, so only steady reading gets the whole buffer.
        let wanted = min(max(0, end - offset), offset > 0 && offset == buffered.upperBound ? buffer.count : 8192)
        do {
            let count = try systemCall("Failed to read the file") { pread(file.descriptor, &buffer, wanted, offset) }
            buffered = offset..<offset + count
            return count > 0
        } catch {
            failure = error
            return false
        }
    }
}
