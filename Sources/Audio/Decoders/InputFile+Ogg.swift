private struct OggPageHeader {
    static let largestSize = 27 + 255

    let beginsStream: Bool
    let serialNumber: [UInt8]
    /// With the header.
    let pageSize: Int

    init?(_ bytes: [UInt8]) {
        guard bytes.count >= 27, bytes.starts(with: "OggS\0".utf8) else { return nil }
        beginsStream = bytes[5] & 2 != 0
        serialNumber = Array(bytes[14..<18])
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

    /// The streams that follow one another in a chained Ogg file. Any other file is its only link.
    func oggLinks() throws -> [Range<Int>] {
        guard try lastOggPage()?.header.serialNumber != oggPage(at: 0)?.serialNumber else { return [0..<size] }
        var starts = [0]
        var (offset, isInHeaders) = (0, true)
        while offset < size, let page = try oggPage(at: offset) {
            // The first pages of streams that play together come in a row.
            if page.beginsStream, !isInHeaders { starts.append(offset) }
            isInHeaders = page.beginsStream
            offset += page.pageSize
        }
        return zip(starts, starts.dropFirst() + [size]).map { $0..<$1 }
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
