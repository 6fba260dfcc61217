import Glibc
import Model
import PlaylistFormats
import Store

/// An m3u file in which every line is an entry, as rondo and MPD write it. It is edited as bytes, without being parsed.
struct PlainPlaylistFile {
    private(set) var bytes: [UInt8]

    /// `entryCount` is what parsing the file has given. Nil if the file has anything besides its entries.
    init?(_ bytes: [UInt8], entryCount: Int) {
        self.bytes = bytes
        let hasByteOrderMark = bytes.first == 0xEF
        guard !hasByteOrderMark, memchr(bytes, 0x0D, bytes.count) == nil, offset(afterLines: entryCount) == bytes.count
        else { return nil }
    }

    /// The splice must lie within the entries.
    mutating func apply(_ splice: PlaylistRepository.Splice) {
        switch splice {
        case .replace(let range, let entries):
            bytes.replaceSubrange(offsets(of: range), with: M3UDocument.lines(for: entries.map(\.location)))
        case .move(let range, let destination):
            let source = offsets(of: range)
            let moved = Array(bytes[source])
            bytes.removeSubrange(source)
            bytes.insert(contentsOf: moved, at: offsets(of: destination..<destination).lowerBound)
        }
    }

    private func offsets(of lines: Range<Int>) -> Range<Int> {
        let start = offset(afterLines: lines.lowerBound) ?? bytes.count
        return start..<(offset(afterLines: lines.count, from: start) ?? bytes.count)
    }

    /// Nil if there are fewer.
    private func offset(afterLines count: Int, from start: Int = 0) -> Int? {
        bytes.withUnsafeBytes { bytes in
            var offset = start
            for _ in 0..<count {
                guard let base = bytes.baseAddress, let end = memchr(base + offset, 0x0A, bytes.count - offset) else {
                    return nil
                }
                offset = UnsafeRawPointer(end) - base + 1
            }
            return offset
        }
    }
}
