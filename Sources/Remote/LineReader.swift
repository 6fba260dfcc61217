import Glibc
import Model
import Platform

/// Reads the lines of a socket or a pipe, and blocks until each is complete.
struct LineReader {
    private static let longestLine = 1 << 20

    private let file: File
    private var pending: ArraySlice<UInt8> = []

    init(_ file: File) { self.file = file }

    /// Without its line feed, which the last line need not have. Nil at the end.
    mutating func next() throws(SystemError) -> ArraySlice<UInt8>? {
        while true {
            if let end = pending.firstIndex(of: 0x0A) {
                defer { pending = pending[(end + 1)...] }
                return pending[..<end]
            }
            guard pending.count < Self.longestLine else { throw SystemError("Failed to read a line", code: EMSGSIZE) }
            var block = [UInt8](repeating: 0, count: 1 << 16)
            let count = try systemCall("Failed to read a line") { read(file.descriptor, &block, 1 << 16) }
            if count == 0 { return pending.isEmpty ? nil : exchange(&pending, with: []) }
            pending = (Array(pending) + block.prefix(count))[...]
        }
    }
}
