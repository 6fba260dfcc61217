import Library
import Listening
import Model
import Platform
import Store

/// The smart playlists, with the songs that they have for the session's user.
@EventLoop
public struct SmartPlaylists {
    let session: Session

    public var readyMade: [SmartPlaylist] { ReadyList.allCases.map(SmartPlaylist.init) }

    /// The ready-made one that apps have no list of their own for.
    public var forgotten: SmartPlaylist { SmartPlaylist(.forgotten) }

    /// Those that the user has saved, and then those of files. A name that is taken gets a number.
    public func custom() async throws -> [SmartPlaylist] {
        let saved = try await session.service.userData.smartPlaylists(of: session.user.id).all()
        if session.user == .owner { session.service.smartFiles.areSomeSaved = !saved.isEmpty }
        let files = try await session.service.smartFiles.all()
        var all = saved.map { SmartPlaylist($0, tags: session.library.tags) } + files.map(SmartPlaylist.init)
        if all.isEmpty { return [] }
        // A playlist folder that cannot be read has no names to avoid.
        var taken = Set((try? await session.service.playlists.list(owner: session.user.id).map(\.name)) ?? [])
        for index in all.indices {
            let wish = all[index].name
            let names = (1...).lazy.map { StoredPlaylists.name(like: wish, attempt: $0) }
            all[index].name = names.first { !taken.contains($0) } ?? wish
            taken.insert(all[index].name)
        }
        return all
    }

    /// By its name, or by the path of its file in the library.
    public func named(_ name: Text) async throws -> SmartPlaylist? {
        if let builtIn = SmartPlaylist(builtIn: name) { return builtIn }
        return try await custom().first {
            $0.name == name || $0.file?.isInLibrary == true && $0.file?.path.text == name
        }
    }

    /// Those of `custom`, each with what is wrong with its rules or with a playlist that it names, if anything.
    public func checked() async throws -> [(playlist: SmartPlaylist, fault: String?)] {
        let all = try await custom()
        let resolver = SmartPlaylistResolver(session: session, others: all)
        var checked: [(SmartPlaylist, String?)] = []
        for playlist in all {
            do {
                try await resolver.check(playlist)
                checked.append((playlist, nil))
            } catch {
                checked.append((playlist, session.explain(error).message))
            }
        }
        return checked
    }

    /// The ready-made ones show what the user has played, which takes the rights that stickers do.
    public func songs(of playlist: SmartPlaylist) async throws -> [Song] {
        if case .builtIn(isPersonal: true) = playlist.origin { try session.requireOwnData() }
        let others = try playlist.rules.get().rule.playlistNames.isEmpty ? [] : try await custom()
        let resolver = SmartPlaylistResolver(session: session, others: others)
        try await resolver.check(playlist)
        return try await resolver.songs(of: playlist)
    }

    public func totals(of playlist: SmartPlaylist) async throws -> PlaylistTotals {
        let songs = try await songs(of: playlist)
        let first = try await session.tracks.tracks(of: Array(songs.prefix(1))).first
        return PlaylistTotals(of: songs, firstAlbum: first??.album.id)
    }
}

extension Session {
    public var smartPlaylists: SmartPlaylists { SmartPlaylists(session: self) }

    var smartSelection: SmartSelection {
        SmartSelection(library: library, annotations: service.userData.annotations(of: user.id))
    }
}
