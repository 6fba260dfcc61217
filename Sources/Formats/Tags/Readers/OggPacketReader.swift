/// Reads the packet that follows a stream's first page, and passes over parts of it without fetching them.
struct OggPacketReader: ByteSequenceReader {
    private static let largestPiece = 128 << 20

    /// The page that is being read, which in the end is the packet's last.
    private(set) var page: OggPage
    /// The offset of the page that the last leap led to.
    private(set) var lastLanding: Int?
    private let file: BufferedFile
    private let serial: Int
    /// What is left of the packet on this page.
    private var unread = 0..<0
    private var isLastPage = false

    init(_ file: BufferedFile, after first: OggPage) {
        self.file = file
        serial = first.serial
        page = first
    }

    mutating func take(_ count: Int) -> ArraySlice<UInt8> {
        var bytes: ArraySlice<UInt8> = []
        while bytes.count < min(count, Self.largestPiece), !unread.isEmpty || turnPage() {
            let wanted = min(count - bytes.count, unread.count)
            let piece = file.bytes(wanted, at: unread.lowerBound)
            if bytes.isEmpty { bytes = piece } else { bytes += piece }
            unread = unread.dropFirst(wanted)
            if piece.count < wanted { break }
        }
        return bytes
    }

    mutating func skip(_ count: Int) {
        var left = count
        var mayLeap = true
        while left > 0, !unread.isEmpty || turnPage() {
            let passed = min(left, unread.count)
            unread = unread.dropFirst(passed)
            left -= passed
            if mayLeap, !isLastPage, left > page.body.count, page.body.count > 0 {
                mayLeap = false
                left -= leap(over: left / page.body.count)
            }
        }
    }

    /// The pages of a long packet are mostly of one size. If the page that this predicts has the number that it should,
    /// those in between hold just so many bytes. Returns that count, or zero if it stays where it is.
    private mutating func leap(over pages: Int) -> Int {
        let size = page.body.count
        let offset = page.body.upperBound + pages * (page.body.upperBound - page.start)
        guard let target = OggPage(file, at: offset), target.serial == serial, target.continuesPacket,
            target.sequenceNumber == page.sequenceNumber + pages + 1
        else { return 0 }
        enter(target)
        lastLanding = offset
        return pages * size
    }

    /// Returns false at the packet's end.
    private mutating func turnPage() -> Bool {
        while !isLastPage, let next = OggPage(file, at: page.body.upperBound) {
            page = next
            guard next.serial == serial else { continue }
            enter(next)
            return true
        }
        return false
    }

    private mutating func enter(_ next: OggPage) {
        page = next
        unread = next.body.prefix(next.packetSizes.first ?? next.body.count)
        isLastPage = !next.packetSizes.isEmpty
    }

    /// Goes on to the packet's last page.
    mutating func finish() { while turnPage() {} }
}
