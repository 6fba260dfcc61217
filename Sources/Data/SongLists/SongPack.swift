import CLZ4
import Model

/// The records of neighbouring songs in one LZ4 block. They mostly repeat each other, so a library is read from a
/// third of the pages and a tenth of the rows.
///
/// Stored, it is the size of its content, the block, and a checksum of both, since one wrong byte would repeat itself
/// in many songs. The content is each record after its size.
public struct SongPack: Sendable {
    public static let placeBits = 4
    public static let capacity = 1 << placeBits
    private static let sizeBytes = 4

    /// What was loaded last.
    private(set) var stored: [UInt8] = []
    /// Kept from one `load` to the next, and so longer than the content.
    private var room: [UInt8] = []
    private var records: [Range<Int>] = []

    public init() {}

    public var count: Int { records.count }

    /// For at most `capacity` songs. The limits on their tags keep those far below LZ4's 2 GB.
    public static func packing(_ songs: some Collection<Song>) -> [UInt8] {
        var content: [UInt8] = []
        content.reserveCapacity(songs.reduce(0) { $0 + sizeBytes + $1.packed.count })
        for song in songs {
            withUnsafeBytes(of: UInt32(song.packed.count).littleEndian) { content += $0 }
            content += song.packed
        }
        let bound = LZ4_compressBound(Int32(content.count))
        var stored = [UInt8](repeating: 0, count: sizeBytes + Int(bound))
        let size = stored.withUnsafeMutableBytes { stored in
            stored.storeBytes(of: UInt32(content.count).littleEndian, as: UInt32.self)
            return LZ4_compress_default(
                content, stored.baseAddress?.advanced(by: sizeBytes), Int32(content.count), bound)
        }
        stored.removeLast(Int(bound - size))
        stored += withUnsafeBytes(of: stored.withUnsafeBytes(checksum).littleEndian, Array.init)
        // A queue may keep it for long, so it gets no more memory than it needs.
        return stored.withUnsafeBufferPointer { Array($0) }
    }

    public mutating func load(_ stored: [UInt8]) throws {
        self.stored = stored
        try stored.withUnsafeBytes { try unpack($0) }
    }

    public func load(_ place: Int, into song: inout Song) throws {
        try room.withUnsafeBytes { try song.load(packed: UnsafeRawBufferPointer(rebasing: $0[records[place]])) }
    }

    public func record(at place: Int) -> [UInt8] { room.withUnsafeBufferPointer { Array($0[records[place]]) } }

    private mutating func unpack(_ row: UnsafeRawBufferPointer) throws(MalformedRecord) {
        records.removeAll(keepingCapacity: true)
        let stored = UnsafeRawBufferPointer(rebasing: row.dropLast(Self.sizeBytes))
        guard Self.size(in: row, at: stored.count) == Int(Self.checksum(of: stored)) else { throw MalformedRecord() }
        // LZ4 cannot shrink anything further than that.
        guard let size = Self.size(in: stored, at: 0), size <= min(255 * stored.count, Int(LZ4_MAX_INPUT_SIZE)) else {
            throw MalformedRecord()
        }
        if room.count < size { room = [UInt8](repeating: 0, count: size + size / 2) }
        let unpacked = LZ4_decompress_safe(
            stored.baseAddress?.advanced(by: Self.sizeBytes), &room, Int32(stored.count - Self.sizeBytes), Int32(size))
        guard unpacked == size else { throw MalformedRecord() }
        var offset = 0
        while offset < size {
            let start = offset + Self.sizeBytes
            guard let length = room.withUnsafeBytes({ Self.size(in: $0, at: offset) }), start + length <= size else {
                throw MalformedRecord()
            }
            guard records.count < Self.capacity else { throw MalformedRecord() }
            offset = start + length
            records.append(start..<offset)
        }
    }

    /// A plain sum, which the compiler vectorises.
    private static func checksum(of bytes: UnsafeRawBufferPointer) -> UInt32 {
        guard let start = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return 0 }
        var sum: UInt32 = 0
        for index in 0..<bytes.count { sum &+= UInt32(start[index]) }
        return sum
    }

    private static func size(in bytes: UnsafeRawBufferPointer, at offset: Int) -> Int? {
        guard offset + sizeBytes <= bytes.count else { return nil }
        return Int(UInt32(littleEndian: bytes.loadUnaligned(fromByteOffset: offset, as: UInt32.self)))
    }
}
