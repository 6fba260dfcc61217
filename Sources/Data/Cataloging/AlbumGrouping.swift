import Model
import Platform

/// Groups songs into albums. docs/library.md has the rules in words.
///
/// Each folder is cut into pieces that are certainly one album. Pieces are then joined, the surest pairs first, as long
/// as no track gets there twice. The result does not depend on the order of the songs, nor on songs that share no
/// link with them, so a scan need only regroup what is linked to the songs that it changes.
public enum AlbumGrouping {
    /// A piece is compared with this many that follow it, so that thousands of one title cost no more than linear time.
    private static let mostNeighbours = 16

    private struct Cell: Hashable {
        let folder: SongURI
        let title: Text
        let albumArtist: Text
        let release: Text
    }

    private struct Candidate {
        let left: Int
        let right: Int
        let bond: Bond
        let likeness: [Int]
    }

    public static func albums(of songs: [CatalogSong]) -> [AlbumDraft] {
        let cells = songs.runs.grouped { tags, _ in
            Cell(
                folder: tags.folder.uri, title: tags.titleKey, albumArtist: tags.albumArtists.key, release: tags.release
            )
        }
        let splitCells = cells.mapOnAllProcessors { runs in FolderSplit.albums(among: runs.flatMap(\.songs)) }
        let pieces = splitCells.enumerated().flatMap { origin, parts in parts.map { AlbumPiece($0, origin: origin) } }
        let albums = join(pieces, by: candidates(among: pieces))
        let members = pieces.indices.grouped { albums[$0] }.map { $0.flatMap { pieces[$0].songs } }
        return members.mapOnAllProcessors(AlbumDraft.init)
    }

    /// The best come first.
    private static func candidates(among pieces: [AlbumPiece]) -> [Candidate] {
        var linked: [Int: [Int]] = [:]
        for (index, piece) in pieces.enumerated() {
            for link in piece.songs.links { linked[link, default: []].append(index) }
        }
        var seen: Set<[Int]> = []
        var candidates: [Candidate] = []
        for members in linked.values where members.count > 1 {
            let ordered = members.sorted { pieces[$0].place < pieces[$1].place }
            for (place, left) in ordered.enumerated() {
                for right in ordered[(place + 1)...].prefix(mostNeighbours) where seen.insert([left, right]).inserted {
                    let pair = PiecePair(left: pieces[left], right: pieces[right])
                    guard let bond = pair.bond else { continue }
                    candidates.append(Candidate(left: left, right: right, bond: bond, likeness: pair.likeness))
                }
            }
        }
        return candidates.sorted { first, second in
            if first.bond != second.bond { return first.bond > second.bond }
            if first.likeness != second.likeness { return second.likeness.lexicographicallyPrecedes(first.likeness) }
            return (pieces[first.left].place, pieces[first.right].place)
                < (pieces[second.left].place, pieces[second.right].place)
        }
    }

    /// For each piece, the number of its album.
    private static func join(_ pieces: [AlbumPiece], by candidates: [Candidate]) -> [Int] {
        var leaders = Array(pieces.indices)
        var joined: [Int: AlbumContents] = [:]
        func album(of piece: Int) -> Int { leaders[piece] == piece ? piece : album(of: leaders[piece]) }
        func contents(of album: Int) -> AlbumContents { joined[album] ?? pieces[album].contents }

        for candidate in candidates {
            var larger = album(of: candidate.left)
            var smaller = album(of: candidate.right)
            guard larger != smaller, fit(contents(of: larger), contents(of: smaller), by: candidate.bond) else {
                continue
            }
            if contents(of: larger).count < contents(of: smaller).count { swap(&larger, &smaller) }
            let added = contents(of: smaller)
            joined[larger, default: pieces[larger].contents].formUnion(added)
            joined[smaller] = nil
            leaders[smaller] = larger
        }
        return pieces.indices.map(album)
    }

    /// A piece that fits each of two albums must not make one of them.
    private static func fit(_ left: AlbumContents, _ right: AlbumContents, by bond: Bond) -> Bool {
        switch bond {
        case .parts:
            !left.repeatsTitles(of: right)
        case .flag:
            !left.collides(with: right) && !left.namesOtherRelease(than: right)
        case .neighbours, .artist:
            !left.collides(with: right) && !left.namesOtherRelease(than: right) && !left.namesOtherArtist(than: right)
        case .mixedReleases, .release, .home:
            !left.collides(with: right)
        }
    }
}
