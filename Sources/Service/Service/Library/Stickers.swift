import Library
import Model
import Platform
import Store

/// What kind of thing a sticker is on.
public enum StickerType: Equatable, Sendable {
    case filter, playlist, song
    case tag(Tag)

    private static let tags: [Tag] = [
        .artist, .album, .albumArtist, .title, .genre, .composer, .performer, .conductor, .work, .ensemble, .location,
        .label, .musicBrainzArtistID, .musicBrainzAlbumID, .musicBrainzAlbumArtistID, .musicBrainzReleaseTrackID,
        .musicBrainzWorkID,
    ]
    public static let all: [StickerType] = [.filter, .playlist, .song] + tags.map { .tag($0) }

    /// As it is stored.
    public var name: Text {
        switch self {
        case .filter: "filter"
        case .playlist: "playlist"
        case .song: "song"
        case .tag(let tag): tag.protocolName
        }
    }
}

/// The thing that a sticker is on.
public enum StickerSubject: Sendable {
    case song(SongURI)
    case playlist(Text)
    case tag(Tag, Text)
    /// `spelling` is the same for equal filters.
    case filter(Filter, spelling: Text)
}

/// Named values that clients attach to songs, playlists, tag values and filters.
@EventLoop
public struct Stickers {
    let session: Session

    private var repository: StickerRepository {
        get throws(ServiceError) {
            try session.require(.admin)
            return session.service.stickers
        }
    }

    /// All of the subject's stickers, or the one of that name.
    public func stickers(on subject: StickerSubject, named name: Text?) async throws -> [(name: Text, value: Text)] {
        try await repository.stickers(of: existing(subject), named: name)
    }

    /// The same for many songs at once. The answers end before the first song that is not in the library.
    public func stickers(onSongs questions: [(song: SongURI, name: Text?)]) async throws -> [[(
        name: Text, value: Text
    )]] {
        let repository = try repository
        let known = try await session.library.songs.contains(questions.map(\.song)).prefix { $0 }.count
        return try await repository.stickers(
            of: questions.prefix(known).map { (.init(type: StickerType.song.name, name: $0.song.text), $0.name) })
    }

    public func set(_ name: Text, to value: Text, on subject: StickerSubject) async throws {
        let repository = try repository
        var isAbsorbed = false
        if let song = try await countedSong(name, on: subject), let count = Int(value.string) {
            isAbsorbed = try await session.service.roomPlays.absorbsSetting(name, to: count, of: song)
        }
        if name == StickerName.elapsed { try await moveBookmark(to: value, on: subject) }
        if !isAbsorbed { try await repository.set(name, to: value, on: existing(subject)) }
        try await announce(name, on: subject)
    }

    /// A missing sticker counts as zero.
    public func add(_ amount: Int, to name: Text, on subject: StickerSubject) async throws {
        let repository = try repository
        let song = try await countedSong(name, on: subject)
        let isAbsorbed = song.map { session.service.roomPlays.absorbsAdding(amount, to: name, of: $0) } ?? false
        if !isAbsorbed { try await repository.add(amount, to: name, on: existing(subject)) }
        try await announce(name, on: subject)
    }

    /// Removes all of the subject's stickers, or the one of that name. Returns whether there was any.
    public func remove(_ name: Text?, from subject: StickerSubject) async throws -> Bool {
        guard try await repository.remove(name, from: existing(subject)) else { return false }
        if name == nil || name == StickerName.elapsed { try await moveBookmark(to: "0", on: subject) }
        try await announce(name, on: subject)
        return true
    }

    public func find(_ search: StickerSearch) async throws -> [(subject: Text, value: Text)] {
        let found = try await repository.find(search)
        guard search.prefix.type == StickerType.song.name else { return found }
        // A song that is gone keeps its stickers for its return, but they are not shown.
        let arePresent = try await session.library.songs.contains(found.map { SongURI($0.subject) })
        return zip(found, arePresent).filter(\.1).map(\.0)
    }

    /// The names in use, each with the types that use it.
    public func names() async throws -> [(name: Text, type: Text)] { try await repository.names() }

    /// myMPD keeps its place in a song as a sticker, and the rooms and the apps go on from there.
    private func moveBookmark(to seconds: Text, on subject: StickerSubject) async throws {
        guard case .song(let uri) = subject, let elapsed = Double(seconds.string).flatMap(Duration.init(songSeconds:)),
            let song = try await session.library.songs.song(uri), song.resumes, let id = song.id
        else { return }
        try await session.service.userData.bookmarks(of: .owner).set(in: id, at: song.placeToResume(after: elapsed))
    }

    /// The song whose plays or skips this sticker counts, if it does.
    private func countedSong(_ name: Text, on subject: StickerSubject) async throws -> SongID? {
        guard name == StickerName.playCount || name == StickerName.skipCount, case .song(let uri) = subject else {
            return nil
        }
        return try await session.library.songs.song(uri)?.id
    }

    private func announce(_ name: Text?, on subject: StickerSubject) async throws {
        defer { session.service.events.send(.stickers) }
        guard case .filter(let filter, let spelling) = subject else { return }
        try await session.service.followSticker(name, on: filter, spelling: spelling)
    }

    private func existing(_ subject: StickerSubject) async throws -> StickerRepository.Subject {
        func missing(_ problem: String, _ name: Text) -> ServiceError {
            ServiceError(.invalid, "\(problem): \(name.quoted)")
        }
        switch subject {
        case .song(let uri):
            guard try await session.library.songs.contains([uri])[0] else { throw ServiceError.noSuchSong }
            return .init(type: StickerType.song.name, name: uri.text)
        case .playlist(let name):
            guard try await session.service.playlists.content(of: name, in: 0..<0) != nil else {
                throw missing("no such playlist", name)
            }
            return .init(type: StickerType.playlist.name, name: name)
        case .tag(let tag, let value):
            guard try await hasSongs(.text(TextCondition(.tag(tag), .equals, value))) else {
                throw missing("no such \(tag.protocolName)", value)
            }
            return .init(type: StickerType.tag(tag).name, name: value)
        case .filter(let filter, let spelling):
            guard try await hasSongs(filter) else { throw missing("no matches found", spelling) }
            return .init(type: StickerType.filter.name, name: spelling)
        }
    }

    private func hasSongs(_ filter: Filter) async throws -> Bool {
        try await !session.library.songs.songs(matching: SongQuery(filter, window: 0..<1)).allSongs().isEmpty
    }
}
