import Matching
import Model

/// Finds the songs that another program's tracks are: by how their paths end, and then by tags and length.
public struct TrackMatcher {
    private static let lengthToleranceMilliseconds = Int(Duration.lengthTolerance / .milliseconds(1))
    /// An artist's folder, an album's and a name.
    private static let tellingDepth = 3
    /// A shorter ending that more songs share, such as "01", is left to the tags, or each track would try them all.
    private static let mostNamesakes = 64

    private let songs: [Song]
    /// Positions in `songs`, by a hash of the last one, two and three parts of their paths.
    private var byEnding: [Int: [Int]] = [:]
    /// The same by artist and title. It is made when the first path fails.
    private var byCredits: [Text: [Int]]?

    /// Of songs that fit equally well, the first is taken.
    public init(songs: [Song]) {
        self.songs = songs
        for (position, song) in songs.enumerated() {
            for ending in Self.endings(of: song.uri.text).prefix(Self.tellingDepth) {
                byEnding[ending, default: []].append(position)
            }
        }
    }

    public mutating func song(for track: ForeignLibrary.Track) -> Song? {
        songByPath(of: track) ?? songByTags(of: track)
    }

    private func songByPath(of track: ForeignLibrary.Track) -> Song? {
        let endings = Self.endings(of: track.path)
        for (index, ending) in endings.prefix(Self.tellingDepth).enumerated().reversed() {
            let depth = index + 1
            guard let positions = byEnding[ending], depth == Self.tellingDepth || positions.count <= Self.mostNamesakes
            else { continue }
            let found = positions.map { songs[$0] }
            // Many albums have a "Disc 1/01 Intro", so so little of a path needs something else that agrees.
            let fitting = found.filter { song in
                let isWholePath = depth > 1 && song.uri.components.count == depth
                if depth == Self.tellingDepth || isWholePath { return !Self.contradicts(song, track) }
                return Self.agrees(song, with: track, needsTitle: found.count > 1)
            }
            if fitting.count == 1 { return fitting[0] }
            let suffix = SongURI(track.path).suffix
            let ranks = fitting.map { song in
                let shared = zip(Self.endings(of: song.uri.text), endings).count { $0 == $1 }
                return [-shared, song.uri.suffix == suffix ? 0 : 1] + Self.differences(of: song, from: track)
            }
            if let best = Self.indexOfLeast(ranks) { return fitting[best] }
        }
        return nil
    }

    private mutating func songByTags(of track: ForeignLibrary.Track) -> Song? {
        guard !track.title.isEmpty else { return nil }
        if byCredits == nil { byCredits = Self.indexByCredits(songs) }
        let found = byCredits?[Self.credits(track.artist, track.title)]?.map { songs[$0] } ?? []
        let fitting = found.filter { song in
            Self.lengthGap(of: song, from: track).map { $0 <= Self.lengthToleranceMilliseconds }
                ?? Self.same(.album, of: song, as: track.album)
        }
        return Self.indexOfLeast(fitting.map { Self.differences(of: $0, from: track) }).map { fitting[$0] }
    }

    private static func indexByCredits(_ songs: [Song]) -> [Text: [Int]] {
        var index: [Text: [Int]] = [:]
        for (position, song) in songs.enumerated() {
            let artists = song.values(of: .artist)
            // Apple has one text for all of a song's artists.
            let spellings: [Text] = artists.count > 1 ? artists + [artists.joined(by: " ")] : [artists.first ?? ""]
            for artist in spellings { index[credits(artist, song.title), default: []].append(position) }
        }
        return index
    }

    private static func credits(_ artist: Text, _ title: Text) -> Text { artist.letters + "/" + title.letters }

    /// Even three parts, such as "Greatest Hits/Disc 1/01", can be those of another song. Another length alone does not
    /// tell, since Apple only estimates that of some MP3 files.
    private static func contradicts(_ song: Song, _ track: ForeignLibrary.Track) -> Bool {
        guard let gap = lengthGap(of: song, from: track), gap > lengthToleranceMilliseconds else { return false }
        return !same(.title, of: song, as: track.title) || !same(.artist, of: song, as: track.artist)
    }

    /// The length must not differ. Where that is not enough to go by, the title and the artist must be the same.
    private static func agrees(_ song: Song, with track: ForeignLibrary.Track, needsTitle: Bool) -> Bool {
        let gap = lengthGap(of: song, from: track)
        if let gap, gap > lengthToleranceMilliseconds { return false }
        if !song.has(.title), !song.has(.artist) { return gap != nil && !needsTitle }
        let isSameTitle = same(.title, of: song, as: track.title)
        let isSameArtist = same(.artist, of: song, as: track.artist)
        return gap == nil || needsTitle
            ? isSameTitle && isSameArtist : isSameArtist || isSameTitle && same(.album, of: song, as: track.album)
    }

    /// The weightiest comes first.
    private static func differences(of song: Song, from track: ForeignLibrary.Track) -> [Int] {
        let agreements = [
            same(.title, of: song, as: track.title), same(.album, of: song, as: track.album),
            song.number(of: .track) == track.number,
        ]
        return agreements.map { $0 ? 0 : 1 } + [lengthGap(of: song, from: track) ?? 0]
    }

    private static func indexOfLeast(_ ranks: [[Int]]) -> Int? {
        ranks.indices.min { ranks[$0].lexicographicallyPrecedes(ranks[$1]) }
    }

    private static func same(_ tag: Tag, of song: Song, as value: Text) -> Bool {
        (song.firstValue(of: tag) ?? "").letters == value.letters
    }

    /// Nil if one of the lengths is unknown.
    private static func lengthGap(of song: Song, from track: ForeignLibrary.Track) -> Int? {
        guard let microseconds = song.microseconds, track.milliseconds > 0 else { return nil }
        return abs(Int(microseconds / 1000) - track.milliseconds)
    }

    /// A hash of the name, then of the last two parts, and so on. Letter case, the spelling of accents and the suffix,
    /// which a conversion changes, do not count.
    private static func endings(of path: Text) -> [Int] {
        var parts = Folding.ignoringCase(path.bytes.span).split { $0 == "/" }
        if let name = parts.last, let dot = name.lastIndex(where: { $0 == "." }) {
            parts[parts.count - 1] = name[..<dot]
        }
        var hash = StableHash()
        return parts.reversed().map { part in
            hash.add(span: part.span)
            return hash.number
        }
    }
}
