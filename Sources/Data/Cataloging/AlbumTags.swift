import Model

/// What a song says about its album and its artists. Neighbours mostly say the same, and then share one of these.
final class AlbumTags: Sendable {
    /// The tags that are read here.
    static let tags = TagSet(tags: [
        .album, .albumSort, .albumArtist, .albumArtistSort, .artist, .artistSort, .composer, .composerSort, .date,
        .originalDate, .genre, .musicBrainzAlbumID, .musicBrainzArtistID, .musicBrainzAlbumArtistID,
    ])
    /// The keys of what rippers write when they know nothing.
    private static let placeholderTitles: Set<Text> = [
        "unknown", "unknown album", "unknown title", "unknown disc", "untitled album", "no title", "no album",
        "non album tracks", "audio cd", "album inconnu", "unbekanntes album", "album desconocido",
    ]

    /// Empty without an Album tag.
    let title: Text
    let titleKey: Text
    /// Whether the title is missing or says nothing, so that only folders can hold the album together.
    let isPlaceholder: Bool
    let sortTitle: Text
    let folder: AlbumFolder
    /// The disc that the title or the folder names.
    let namedDisc: Int?
    let albumArtistValues: [Text]
    let albumArtists: Credit
    let artists: Credit
    let composers: Credit
    /// The first name of the album artist, or else of the artist.
    let leadKey: Text
    let isCompilation: Bool
    let date: Text
    let year: Int?
    let genres: [Text]
    /// The MusicBrainz id of the release, or empty.
    let release: Text
    let format: Text

    init(_ song: Song) {
        var found: [(tag: Tag, value: Text)] = []
        song.forEachValue(of: Self.tags) { found.append(($0, Text($1).trimmed)) }
        func values(_ tag: Tag) -> [Text] { found.compactMap { $0.tag == tag && !$0.value.isEmpty ? $0.value : nil } }
        func first(_ tag: Tag) -> Text? { found.first { $0.tag == tag && !$0.value.isEmpty }?.value }

        let tagged = first(.album) ?? ""
        let discName = DiscName(title: tagged).flatMap { $0.rest.isEmpty ? nil : $0 }
        title = discName?.rest ?? tagged
        titleKey = Names.key(title)
        isPlaceholder = titleKey.isEmpty || Self.placeholderTitles.contains(titleKey)
        sortTitle = first(.albumSort).map { DiscName(title: $0)?.rest ?? $0 } ?? ""

        albumArtistValues = values(.albumArtist)
        albumArtists = Credit(
            albumArtistValues, sortNames: values(.albumArtistSort), musicBrainzIDs: values(.musicBrainzAlbumArtistID))
        artists = Credit(values(.artist), sortNames: values(.artistSort), musicBrainzIDs: values(.musicBrainzArtistID))
        composers = Credit(values(.composer), sortNames: values(.composerSort))
        leadKey = albumArtists.main.isEmpty ? artists.leadKey : albumArtists.leadKey
        isCompilation = song.isCompilation || leadKey == Names.variousKey

        let uri = song.uri
        let audioFile = song.audioFile
        folder = AlbumFolder(
            uri.parent, isCueSheet: audioFile != uri, titleKey: isPlaceholder ? "" : titleKey,
            albumArtistKey: albumArtists.key)
        namedDisc = discName?.number ?? folder.disc

        date = first(.date) ?? ""
        year = song.year
        genres = song.genres
        release = first(.musicBrainzAlbumID)?.lowercasedASCII ?? ""
        format = Self.format(suffix: audioFile.suffix, song.format)
    }

    /// Songs can only be on one album if a chain of shared links leads from one to the other.
    var links: [Int] {
        func link(_ kind: Int, _ title: Text, _ value: Text) -> Int {
            var hash = StableHash(title.bytes)
            hash.add(kind)
            hash.add(value.bytes)
            return Int(truncatingIfNeeded: hash.value)
        }
        var links = [link(0, titleKey, isPlaceholder ? folder.home.text : folder.home.parent.text)]
        if isPlaceholder { return links }
        if !leadKey.isEmpty { links.append(link(1, titleKey, leadKey)) }
        if isCompilation, leadKey != Names.variousKey { links.append(link(1, titleKey, Names.variousKey)) }
        if !release.isEmpty { links.append(link(2, "", release)) }
        return links
    }

    private static func format(suffix: Text, _ format: AudioFormat?) -> Text {
        let name = Text(bytes: suffix.bytes.map { $0.isLetter ? $0 - 0x20 : $0 })
        guard let format, format.sample != .dsd else { return name }
        let isLossless = format.sample == .int24 || format.sample == .int32 && format.rate > 48000
        let kilohertz = format.rate % 1000 == 0 ? "\(format.rate / 1000)" : "\(Double(format.rate) / 1000)"
        let resolution: Text = isLossless && suffix != "mp3" ? " \(format.sample.name)/\(kilohertz)" : ""
        return name + resolution + (format.channels > 2 ? " \(format.channels)ch" : "")
    }
}
