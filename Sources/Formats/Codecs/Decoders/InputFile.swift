import Glibc
import Model
import Platform

protocol RandomAccessFile {
    /// Whether reading all of it would be a download.
    var isRemote: Bool { get }
    var isOnLocalDisk: Bool { get }
    /// Returns fewer bytes only at the end.
    func read(_ count: Int, at offset: Int) throws -> [UInt8]
}

extension RandomAccessFile {
    var isOnLocalDisk: Bool { !isRemote }
}

extension File: RandomAccessFile {
    var isRemote: Bool { false }
}

private struct FilePart: RandomAccessFile {
    let whole: any RandomAccessFile
    let range: Range<Int>

    var isRemote: Bool { whole.isRemote }
    var isOnLocalDisk: Bool { whole.isOnLocalDisk }

    func read(_ count: Int, at offset: Int) throws -> [UInt8] {
        offset < range.count ? try whole.read(min(count, range.count - offset), at: range.lowerBound + offset) : []
    }
}

/// A buffered file for the read and seek callbacks of codec libraries, which thus never open anything themselves.
final class InputFile {
    let fileSize: Int
    let container: Container?
    /// Where the audio container begins, after any ID3v2 tags.
    let contentOffset: Int
    private(set) var position = 0
    /// See `MediaFile.companion`.
    private(set) var companion: File?
    private(set) var synthesis = SynthesizerSettings()

    private let file: any RandomAccessFile
    /// The offset in the file that callbacks see as zero.
    private var origin: Int
    private var buffer: [UInt8] = []
    private var buffered = 0..<0
    /// Callbacks cannot throw, and libraries take a failed read for the end of the file.
    private var failure: (any Error)?

    convenience init(_ media: MediaFile) throws {
        try self.init(media.file, size: media.file.status().size)
        companion = media.companion
        synthesis = media.synthesis
    }

    init(_ file: any RandomAccessFile, size: Int) throws {
        self.file = file
        fileSize = size
        (container, contentOffset) = try Container.identify(reading: file.read)
        origin = min(contentOffset, fileSize)
    }

    /// A link of a chain. The range counts from the first byte of the file.
    func part(_ range: Range<Int>) throws -> InputFile {
        try InputFile(FilePart(whole: file, range: range), size: range.count)
    }

    var size: Int { fileSize - origin }
    var isRemote: Bool { file.isRemote }
    var isOnLocalDisk: Bool { file.isOnLocalDisk }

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

    func lastBytes(_ count: Int) throws -> [UInt8] { try file.read(min(count, size), at: fileSize - min(count, size)) }

    private func refill(at offset: Int) -> Bool {
        // A jump is often followed by another, so only steady reading gets a large buffer.
        let wanted = min(max(0, fileSize - offset), offset > 0 && offset == buffered.upperBound ? 1 << 16 : 8192)
        do {
            buffer = try file.read(wanted, at: offset)
            buffered = offset..<offset + buffer.count
            return !buffer.isEmpty
        } catch {
            failure = error
            return false
        }
    }
}
