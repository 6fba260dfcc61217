import Library
import Model
import Platform
import PlaylistFormats
import Store

/// Makes and changes the user's own smart playlists. Those of files can only be read, and so copied.
///
/// Whoever writes rules can ask for the user's ratings and plays, so that takes the same rights.
@EventLoop
public struct SmartPlaylistEditor {
    private static let mostPlaylists = 1000

    let session: Session

    private var repository: SmartPlaylistRepository { session.service.userData.smartPlaylists(of: session.user.id) }

    /// As JSON on one line.
    public func rules(of name: Text) async throws -> Text {
        try session.require(.read)
        let playlist = try await existing(name)
        guard let text = playlist.saved?.rules.bytes ?? playlist.file?.text else {
            throw ServiceError(.impossible, "The rules of \(name.quoted) cannot be read")
        }
        return try Self.oneLine(text)
    }

    /// The songs that a playlist with these rules would have.
    public func preview(_ rules: Text) async throws -> [Song] {
        try session.requireOwnData()
        return try await session.smartPlaylists.songs(of: draft(rules, named: "the preview"))
    }

    /// With `former`, it takes that one's place.
    public func save(_ rules: Text, as name: Text, replacing former: Text?) async throws {
        try session.requireOwnData()
        guard StoredPlaylists.name(like: name) == name
        else { throw PlaylistError.badName }
        let replaced = if let former { try await savedName(of: former) } else { Text?.none }
        let others = try await session.smartPlaylists.custom().filter { $0.name != former }
        guard others.count(where: \.isEditable) < Self.mostPlaylists else {
            throw ServiceError(.tooLarge, "Over the limit of \(Self.mostPlaylists) smart playlists")
        }
        let stored = try await session.service.playlists.playlist(named: name, owner: session.user.id)
        guard stored == nil, !others.contains(where: { $0.name == name }) else { throw PlaylistError.exists }
        let playlist = draft(rules, named: name)
        try await SmartPlaylistResolver(session: session, others: others + [playlist]).check(playlist)
        guard try await repository.save(Self.oneLine(rules.bytes), as: name, replacing: replaced) else {
            throw PlaylistError.exists
        }
        session.service.events.sendPlaylists(of: session.user.id)
    }

    public func remove(_ name: Text) async throws {
        try session.requireOwnData()
        try await repository.remove(savedName(of: name))
        session.service.events.sendPlaylists(of: session.user.id)
    }

    private func draft(_ rules: Text, named name: Text) -> SmartPlaylist {
        let parsed = SmartPlaylist.parse(rules, tags: session.library.tags)
        return SmartPlaylist(name: name, modified: .now, origin: .builtIn(isPersonal: false), rules: parsed)
    }

    private func existing(_ name: Text) async throws -> SmartPlaylist {
        guard let playlist = try await session.smartPlaylists.named(name) else { throw PlaylistError.missing }
        return playlist
    }

    /// Clients know it under another name if a stored playlist has taken its own.
    private func savedName(of name: Text) async throws -> Text {
        guard let entry = try await existing(name).saved else {
            throw ServiceError(.forbidden, "\(name.quoted) was not made through rondo, which leaves it as it is")
        }
        return entry.name
    }

    private static func oneLine(_ rules: [UInt8]) throws(ServiceError) -> Text {
        do { return try NSP.plainJSON(of: rules) } catch { throw ServiceError(.invalid, "Bad rules: \(error)") }
    }
}

extension Session {
    public var smartEditor: SmartPlaylistEditor { SmartPlaylistEditor(session: self) }
}
