private struct OggPageHeader {
    static let largestSize = 27 + 255

    let beginsStream: Bool
    let serialNumber: [UInt8]
    let sequenceNumber: Int
    /// With the header.
    let pageSize: Int

    init?(_ bytes: [UInt8]) {
        guard bytes.count >= 27, bytes.starts(with: "OggS\0".utf8) else { return nil }
        beginsStream = bytes[5] & 2 != 0
        serialNumber = Array(bytes[14..<18])
        sequenceNumber = bytes[18..<22].reversed().reduce(0) { $0 << 8 | Int($1) }
        let segments = Int(bytes[26])
        pageSize = bytes[27...].prefix(segments).reduce(27 + segments) { $0 + Int($1) }
    }
}

extension InputFile {
    /// Throws if an Ogg file stops in the middle of a page, which the Ogg libraries take for a proper end.
    func checkOggEnding() throws {
        try checkReads()
        if let (header, available) = try lastOggPage(), header.pageSize > available { throw AudioError.truncated }
    }

    /// Whether this may be a chain of FLAC on a server that is too large to be searched for its links. libFLAC, unlike the
    /// other Ogg libraries, would stop after the first.
    func hasUnknownFLACLinks() throws -> Bool {
        try isRemote && container == .oggFLAC && !isQuicklyRead && mayBeOggChain()
    }

    private var isQuicklyRead: Bool { size < 1 << 20 }

    /// Where each stream of a chained Ogg file begins. Any other file is its only link. Finding the links takes reading
    /// every page, so a large file is sampled first, and of those on servers only a small one of FLAC is searched.
    func oggLinkStarts() throws -> [Int] {
        guard try isRemote ? container == .oggFLAC && isQuicklyRead : isQuicklyRead || mayBeOggChain() else {
            return [0]
        }
        var starts = [0]
        var offset = 0
        var isInHeaders = true
        while offset < size, let page = try oggPage(at: offset) {
            // The first pages of streams that play together come in a row.
            if page.beginsStream, !isInHeaders { starts.append(contentOffset + offset) }
            isInHeaders = page.beginsStream
            offset += page.pageSize
        }
        return starts
    }

    /// Links should differ in their serial numbers. Where they do not, the page numbers start again, which shows in
    /// a few samples if each lies more than half as far into the file as the one before.
    private func mayBeOggChain() throws -> Bool {
        guard let first = try oggPage(at: 0), let last = try lastOggPage() else { return false }
        var offset = size
        var later = last.header
        var laterStart = size - last.available
        while later.serialNumber == first.serialNumber {
            offset = offset / 3 * 2
            guard offset > 1 << 13 else { return false }
            guard let (start, page) = try oggPage(after: offset), start < laterStart else { continue }
            if page.beginsStream || page.sequenceNumber >= later.sequenceNumber { return true }
            later = page
            laterStart = start
        }
        return true
    }

    private func oggPage(after offset: Int) throws -> (start: Int, header: OggPageHeader)? {
        for reach in [1 << 13, 1 << 16] {
            let window = try bytes(reach, at: offset)
            for start in window.indices where window[start] == UInt8(ascii: "O") {
                guard window[start...].starts(with: "OggS".utf8), let page = try oggPage(at: offset + start) else {
                    continue
                }
                return (offset + start, page)
            }
        }
        return nil
    }

    private func oggPage(at offset: Int) throws -> OggPageHeader? {
        OggPageHeader(try bytes(OggPageHeader.largestSize, at: offset))
    }

    private func lastOggPage() throws -> (header: OggPageHeader, available: Int)? {
        let tail = try lastBytes(1 << 16)
        for start in tail.indices.reversed() where tail[start] == UInt8(ascii: "O") {
            guard let header = OggPageHeader(Array(tail[start...].prefix(OggPageHeader.largestSize))) else { continue }
            return (header, tail.count - start)
        }
        return nil
    }
}
