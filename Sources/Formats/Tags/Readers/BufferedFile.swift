import Platform

/// Serves a parser's many small reads from the file's start and from one movable window.
///
/// A read that fails looks like the end of the file, which parsers must cope with anyway; `failure` tells them apart.
final class BufferedFile {
    private static let windowSize = 16 << 10

    let file: File
    let size: Int
    private(set) var failure: SystemError?
    private let head: [UInt8]
    private var window: [UInt8] = []
    private var windowStart = 0

    init(_ file: File) throws(SystemError) {
        self.file = file
        size = try file.status().size
        head = try file.read(min(size, Self.windowSize), at: 0)
    }

    /// As `bytes`, for a place near which nothing else is wanted. It leaves the window where it is.
    func glance(_ count: Int, at offset: Int) -> ArraySlice<UInt8> {
        let isBuffered = offset >= windowStart && offset + count <= windowStart + window.count
        guard !isBuffered, (head.count..<size).contains(offset) else { return bytes(count, at: offset) }
        do { return try file.read(count, at: offset)[...] } catch {
            failure = error
            return []
        }
    }

    /// Returns fewer bytes at the end of the file.
    func bytes(_ count: Int, at offset: Int) -> ArraySlice<UInt8> {
        guard offset >= 0, offset < size, count > 0 else { return [] }
        let end = offset + min(count, size - offset)
        if end <= head.count { return head[offset..<end] }
        if offset < windowStart || end > windowStart + window.count {
            // Tags at the end of a file are read backwards, so there the window covers what comes before, too.
            windowStart = max(0, min(offset, size - Self.windowSize))
            do {
                window = try file.read(min(max(end - windowStart, Self.windowSize), size), at: windowStart)
            } catch {
                window = []
                failure = error
            }
        }
        return window.dropFirst(offset - windowStart).prefix(end - offset)
    }
}

// Offsets count from the slice's start. Bytes past its end read as zero, so a short file cannot cause a trap.
extension ArraySlice<UInt8> {
    func byte(at offset: Int) -> Int { offset >= 0 && offset < count ? Int(self[startIndex + offset]) : 0 }

    /// Eight bytes give a signed number, and fewer an unsigned one.
    func bigEndian(at offset: Int, size: Int) -> Int { (0..<size).reduce(0) { $0 &<< 8 | byte(at: offset + $1) } }

    func littleEndian(at offset: Int, size: Int) -> Int {
        (0..<size).reduce(0) { $0 | byte(at: offset + $1) &<< (8 * $1) }
    }

    func has(_ signature: StaticString, at offset: Int = 0) -> Bool {
        signature.withUTF8Buffer { dropFirst(offset).starts(with: $0) }
    }
}
