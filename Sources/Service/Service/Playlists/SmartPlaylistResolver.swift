import Library
import Listening
import Model
import Platform

/// Works out smart playlists together with the playlists that their rules name. It serves one request.
@EventLoop
final class SmartPlaylistResolver {
    private enum Target {
        case smart(SmartPlaylist)
        case listed(PlaylistContent)
    }

    private static let deepestPath = 32

    private let session: Session
    private let others: [SmartPlaylist]
    /// By name, the playlists that have passed `check`, with what each of their references stands for.
    private var targets: [Text: [Text: Target]] = [:]
    private var members: [Text: Set<SongID>] = [:]

    init(session: Session, others: [SmartPlaylist]) {
        self.session = session
        self.others = others
    }

    /// Throws if its rules are bad, name a playlist that is missing or bad, or lead back to one of the `outer` ones.
    func check(_ playlist: SmartPlaylist, inside outer: Set<Text> = []) async throws {
        if targets[playlist.name] != nil { return }
        func fault(_ cause: String) -> ServiceError {
            ServiceError(.system, "Failed to read \(playlist.file?.path.text ?? playlist.name): \(cause)")
        }
        if outer.contains(playlist.name) { throw fault("its rules lead back to itself") }
        var found: [Text: Target] = [:]
        for reference in try playlist.rules.get().rule.playlistNames.sorted() {
            guard let target = try await target(of: reference, in: playlist) else {
                throw fault("no playlist is named \(reference.quoted); give its name or its path")
            }
            if case .smart(let other) = target { try await check(other, inside: outer.union([playlist.name])) }
            found[reference] = target
        }
        targets[playlist.name] = found
    }

    /// The playlist has passed `check`.
    func songs(of playlist: SmartPlaylist) async throws -> [Song] {
        let rules = try playlist.rules.get()
        var named: [Text: Set<SongID>] = [:]
        for (reference, target) in targets[playlist.name, default: [:]] { named[reference] = try await ids(in: target) }
        let seed = StableHash.of(StableHash(playlist.name.bytes).number, Int(Timestamp.now) / rules.secondsPerShuffle)
        return try await session.smartSelection.songs(of: rules, playlists: named, seed: seed)
    }

    private func ids(in target: Target) async throws -> Set<SongID> {
        switch target {
        case .listed(let content):
            return Set(try await session.library.resolve(content, rule: nil).compactMap(\.entry.song.id))
        case .smart(let playlist):
            if let known = members[playlist.name] { return known }
            let ids = Set(try await songs(of: playlist).compactMap(\.id))
            members[playlist.name] = ids
            return ids
        }
    }

    /// A rule names another playlist as clients do, or by a path. Nil if there is none.
    private func target(of reference: Text, in playlist: SmartPlaylist) async throws -> Target? {
        if let builtIn = SmartPlaylist(builtIn: reference) { return .smart(builtIn) }
        if let other = others.first(where: { $0.name == reference }) { return .smart(other) }
        if let content = try await session.service.playlists.content(of: reference, owner: session.user.id) {
            return .listed(content)
        }
        let isInLibrary = playlist.file?.isInLibrary == true
        for path in Self.paths(for: SongURI(reference), from: playlist.file?.path.parent ?? .root) {
            // A bare name may be both at the top of the library and in the playlist folder.
            if let target = try await target(at: path, inLibrary: isInLibrary) { return target }
            if let target = try await target(at: path, inLibrary: !isInLibrary) { return target }
        }
        return nil
    }

    private func target(at path: SongURI, inLibrary: Bool) async throws -> Target? {
        if let other = others.first(where: { $0.file?.path == path && $0.file?.isInLibrary == inLibrary }) {
            return .smart(other)
        }
        if inLibrary {
            guard try await session.library.playlistFiles().contains(where: { $0.uri == path }) else { return nil }
            return .listed(try await session.library.playlist(at: path, rule: nil))
        }
        guard path.suffix == "m3u", path.parent.isRoot else { return nil }
        return try await session.service.playlists.content(of: path.stem, owner: session.user.id).map(Target.listed)
    }

    /// What a reference may stand for, with the likeliest first. An absolute path is often one of another machine, so
    /// only its end counts.
    private static func paths(for reference: SongURI, from folder: SongURI) -> [SongURI] {
        let steps = reference.components.filter { !$0.isEmpty && $0 != "." }
        func follow(_ steps: ArraySlice<Text>, from start: SongURI) -> SongURI {
            steps.reduce(start) { $1 == ".." ? $0.parent : $0.appending($1) }
        }
        guard reference.isAbsolute else { return [folder, .root].map { follow(steps[...], from: $0) } }
        return steps.indices.suffix(deepestPath).map { follow(steps[$0...], from: .root) }
    }
}
