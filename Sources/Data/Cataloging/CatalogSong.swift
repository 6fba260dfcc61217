import Model

/// A track's place on an album.
struct TrackPosition: Hashable, Comparable {
    var disc = 1
    /// Zero except on records.
    var side = 0
    var track = 0

    func advanced(by step: Int) -> TrackPosition { TrackPosition(disc: disc, side: side, track: track + step) }

    static func < (left: Self, right: Self) -> Bool {
        (left.disc, left.side, left.track) < (right.disc, right.side, right.track)
    }
}

/// A song, read for the rules that group songs into albums.
public struct CatalogSong: Sendable {
    public let song: Song
    /// The caller's own number for the song.
    public let row: Int
    let tags: AlbumTags
    /// Nil if neither a tag nor a name tells it.
    public let disc: Int?
    /// Nil for a song without a number.
    let position: TrackPosition?

    /// Numbers the songs from `firstRow` on.
    public static func reading(_ songs: [Song], firstRow: Int) -> [CatalogSong] {
        var previous: (signature: [UInt8], tags: AlbumTags)?
        var signature: [UInt8] = []
        return zip(firstRow..., songs).map { row, song in
            song.writeAlbumSignature(to: &signature)
            if let previous, previous.signature == signature { return CatalogSong(song, row: row, tags: previous.tags) }
            let tags = AlbumTags(song)
            previous = (signature, tags)
            return CatalogSong(song, row: row, tags: tags)
        }
    }

    private init(_ song: Song, row: Int, tags: AlbumTags) {
        self.song = song
        self.row = row
        self.tags = tags
        let tagged = song.discAndTrack
        let named = FileNumbers(song, taggedTrack: tagged.track)
        // Discs that were ripped one by one all call themselves the first, so a name outranks that.
        disc = tagged.disc > 1 ? tagged.disc : tags.namedDisc ?? named.disc ?? (tagged.disc == 1 ? 1 : nil)
        let track = tagged.track > 0 ? tagged.track : named.track
        if let sideTrack = song.sideTrack ?? named.sideTrack {
            position = TrackPosition(disc: disc ?? 1, side: Int(sideTrack.side), track: Int(sideTrack.number))
        } else {
            position = track.map { [disc] in TrackPosition(disc: disc ?? 1, track: $0) }
        }
    }

    /// The key of the Title tag.
    var titleKey: Text? { song.firstValue(of: .title).map(Names.key) }
    /// What stands for the position of a song without a number.
    var nameKey: Text { titleKey ?? Names.key(song.uri.stem) }
}

extension [CatalogSong] {
    /// Numbers that these songs share with all others that can be on an album with one of them.
    public var links: [Int] { runs.flatMap(\.tags.links).distinct }

    /// Each stretch of songs that say the same about their album.
    var runs: [(tags: AlbumTags, songs: ArraySlice<CatalogSong>)] {
        var runs: [(tags: AlbumTags, songs: ArraySlice<CatalogSong>)] = []
        var start = 0
        for end in indices where end + 1 == count || self[end + 1].tags !== self[end].tags {
            runs.append((self[end].tags, self[start...end]))
            start = end + 1
        }
        return runs
    }

    /// Whether all have a number, and each comes after the one before. Most albums do, and need no further look.
    var isInNumberedOrder: Bool {
        var last = TrackPosition(disc: 0)
        for index in indices {
            guard let position = self[index].position, last < position else { return false }
            last = position
        }
        return true
    }
}

/// The numbers with which a file's name begins: "07 Title", "2-07 Title", "207 Title" or "B2 Title".
private struct FileNumbers {
    var disc: Int?
    var track: Int?
    var sideTrack: SideTrack?

    /// A tag's track number, unless zero, must agree with the name before that can tell a disc.
    init(_ song: Song, taggedTrack: Int) {
        let path = song.uriBytes
        let name = path[(path.lastIndex { $0 == "/" }.map { $0 + 1 } ?? path.startIndex)...]
        let first = name.prefix(while: \.isDigit)
        let rest = name[first.endIndex...]
        if first.isEmpty {
            guard taggedTrack == 0 else { return }
            let code = name.prefix { $0.isLetter || $0.isDigit }
            let isSide = (2...3).contains(code.count) && code.dropFirst().allSatisfy(\.isDigit)
            if isSide, code[code.startIndex].lowercasedASCII <= 0x68 { sideTrack = SideTrack(Text(bytes: code)) }
            return
        }
        let hasSeparator = rest.first.map { $0 == "-" || $0 == "." } ?? false
        let second: ArraySlice<UInt8> = hasSeparator ? rest.dropFirst().prefix(while: \.isDigit) : []
        if first.count <= 2, first.number > 0, second.count == 2, taggedTrack == 0 || taggedTrack == second.number {
            disc = first.number
            track = second.number
        } else if first.count == 3, first.number > 100, taggedTrack > 0, taggedTrack == first.number % 100 {
            disc = first.number / 100
        } else if first.count <= 3 {
            track = first.number
        }
    }
}

extension Song {
    /// Zero for a tag that is missing.
    fileprivate var discAndTrack: (disc: Int, track: Int) {
        var numbers = (disc: 0, track: 0)
        forEachValue(of: [TagSet(tag: .disc), TagSet(tag: .track)]) { tag, value in
            var number = 0
            for index in 0..<min(value.count, 9) {
                guard value[index].isDigit else { break }
                number = number * 10 + Int(value[index] - 0x30)
            }
            if tag == .disc, numbers.disc == 0 { numbers.disc = number }
            if tag == .track, numbers.track == 0 { numbers.track = number }
        }
        return numbers
    }

    /// Bytes that are equal for two songs only if their `AlbumTags` are.
    fileprivate func writeAlbumSignature(to signature: inout [UInt8]) {
        signature.removeAll(keepingCapacity: true)
        let path = uriBytes
        signature += path[..<(path.lastIndex { $0 == "/" } ?? path.startIndex)]
        signature += path[(path.lastIndex { $0 == "." } ?? path.endIndex)...].prefix { $0 != "/" }
        signature.append(isCompilation ? 1 : 0)
        if let format {
            signature.append(format.sample.rawValue)
            signature.append(UInt8(truncatingIfNeeded: format.channels))
            withUnsafeBytes(of: format.rate) { signature += $0 }
        }
        forEachValue(of: AlbumTags.tags) { tag, value in
            signature.append(0)
            signature.append(tag.rawValue)
            value.withUnsafeBufferPointer { signature += $0 }
        }
    }
}
