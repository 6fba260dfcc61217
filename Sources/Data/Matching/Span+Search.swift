import Glibc
import Model

// Searches that treat A to Z as a to z on the way, so that ASCII text need not be folded first. On folded text that
// changes nothing.
extension Span<UInt8> {
    @inline(__always) func holds(_ needle: Span<UInt8>, at start: Int, ignoresCase: Bool) -> Bool {
        guard needle.count <= count - start else { return false }
        for index in needle.indices
        where (ignoresCase ? self[start + index].lowercasedASCII : self[start + index]) != needle[index] {
            return false
        }
        return true
    }

    func contains(_ needle: Span<UInt8>, ignoresCase: Bool) -> Bool {
        if needle.isEmpty { return true }
        var start = 0
        while start <= count - needle.count {
            if !ignoresCase { start = firstIndex(of: needle[0], from: start) }
            if holds(needle, at: start, ignoresCase: ignoresCase) { return true }
            start += 1
        }
        return false
    }

    /// `count` if there is none.
    @inline(__always) private func firstIndex(of byte: UInt8, from start: Int) -> Int {
        withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress, let found = memchr(base + start, Int32(byte), bytes.count - start)
            else { return bytes.count }
            return UnsafeRawPointer(found) - base
        }
    }
}
