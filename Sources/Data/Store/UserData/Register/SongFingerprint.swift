import Matching
import Model

/// The hashes by which a song is known again under another name. Nil parts are unknown, or missing from its tags.
///
/// They are stored, so the way in which they are computed must not change.
public struct SongFingerprint: Equatable, Sendable {
    /// For a cue track, of its file's sound and of where it starts in that.
    var sound: Int?
    /// Of all tags, and the length.
    var tags: Int?
    /// Of the MusicBrainz release track.
    var releaseTrack: Int?
    /// Of artist, album, disc, track and title, however they are spelt.
    var credits: Int?
    /// Of the artist, and the title without additions such as "(Remastered)".
    var title: Int?
    var length: Duration?
}

extension SongFingerprint {
    /// Those that format 1 read, so that its hashes still fit.
    private static let hashedTags = TagSet.all.subtracting(TagSet(tag: .discSubtitle))

    /// Format 1 kept nothing of a vanished song but the hash of its tags.
    var isOnlyOfTags: Bool { tags != nil && length == nil && sound == nil }

    /// Whether the file's name ends with its title, as "03 - Dawn.flac" does.
    public static func isNamedAfterTitle(_ song: Song) -> Bool {
        guard let title = song.firstValue(of: .title).map(folded), !isPlaceholder(title) else { return false }
        let name = folded(song.uri.name).dropLast(song.uri.suffix.bytes.count).filter(isPartOfWord)
        return [title[...], withoutAdditions(title)].map { $0.filter(isPartOfWord) }.contains { letters in
            !letters.allSatisfy(\.isDigit) && name.suffix(letters.count).elementsEqual(letters)
        }
    }

    /// `fileStamp` stands in for the tags of a song that has none.
    public init(_ song: Song, fileStamp: Int) {
        length = song.duration
        sound = song.soundKey
        if let key = song.soundKey, song.audioFile != song.uri {
            sound = StableHash.of(key, Int(song.range.start.microseconds))
        }

        var allTags = StableHash()
        var named = StableHash()
        var hasTags = false
        song.forEachValue(of: Self.hashedTags) { tag, value in
            hasTags = true
            allTags.add(Int(tag.rawValue))
            allTags.add(span: value)
            if tag == .musicBrainzReleaseTrackID { releaseTrack = StableHash(Folding.ignoringCase(value)).number }
        }
        allTags.add(Int(song.microseconds ?? 0))
        if !hasTags { allTags.add(fileStamp) }
        tags = allTags.number

        guard let fullTitle = song.firstValue(of: .title).map(Self.folded), !Self.isPlaceholder(fullTitle) else {
            return
        }
        let artist = Self.letters(of: .artist, in: song)
        named.add(fullTitle.filter(Self.isPartOfWord))
        named.add(artist)
        named.add(Self.letters(of: .album, in: song))
        named.add(max(song.number(of: .disc), 1))
        named.add(song.number(of: .track))
        credits = named.number
        var short = StableHash(artist)
        short.add(Self.withoutAdditions(fullTitle).filter(Self.isPartOfWord))
        title = short.number
    }

    /// Whether the sounds are the same, or one is unknown.
    func maySound(like other: SongFingerprint) -> Bool { sound == nil || other.sound == nil || sound == other.sound }

    /// Whether nothing that is known tells the two files apart.
    func isIdentical(to other: SongFingerprint) -> Bool { tags == other.tags && maySound(like: other) }

    func isAboutAsLong(as other: SongFingerprint) -> Bool {
        guard let length, let otherLength = other.length else { return true }
        return abs(length.microseconds - otherLength.microseconds) <= Duration.lengthTolerance.microseconds
    }

    private static func letters(of tag: Tag, in song: Song) -> [UInt8] {
        song.firstValue(of: tag).map(folded)?.filter(isPartOfWord) ?? []
    }

    private static func folded(_ text: Text) -> [UInt8] { Folding.ignoringAccents(text.bytes.span) }

    private static func isPartOfWord(_ byte: UInt8) -> Bool { byte >= 0x80 || byte.isLetter || byte.isDigit }

    /// What a ripper writes when it knows no title.
    private static func isPlaceholder(_ title: [UInt8]) -> Bool {
        title.starts(with: "track".utf8) && title.dropFirst(5).allSatisfy { $0.isDigit || $0 == " " }
    }

    private static func withoutAdditions(_ title: [UInt8]) -> ArraySlice<UInt8> {
        let addition = title.indices.dropFirst().first { index in
            title[index - 1] == " " && (title[index] == "(" || title[index] == "[" || title[index] == "-")
        }
        return title[..<(addition ?? title.endIndex)]
    }
}
