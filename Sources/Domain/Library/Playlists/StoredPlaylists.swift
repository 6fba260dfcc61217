import Model
import Platform
import Store

/// The playlists of all users. They live in SQLite, and `PlaylistMirror` keeps the owner's in step with the files of a
/// playlist folder. The calls by name mean the owner's playlists, unless they name another.
///
/// An edit with `ifVersion` throws `PlaylistError.changed`, and does nothing, unless the playlist has that version.
public actor StoredPlaylists {
    /// What `save` does about a playlist of that name. Raw values are the protocol's.
    public enum SaveMode: String, Sendable { case create, append, replace }

    private typealias Splice = PlaylistRepository.Splice

    private let executor = QueueExecutor(label: "rondo.playlists")
    private let repository: PlaylistRepository
    private let mirror: PlaylistMirror?
    private let locations: PlaylistLocations
    private let maximumLength: Int

    public nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    public init(
        repository: PlaylistRepository, folder: FilePath?, maximumLength: Int, savesAbsolutePaths: Bool,
        library: Library
    ) {
        let locations = PlaylistLocations(library: library, savesAbsolutePaths: savesAbsolutePaths)
        self.repository = repository
        self.maximumLength = maximumLength
        self.locations = locations
        mirror = folder.map {
            PlaylistMirror(folder: PlaylistFolder(path: $0), repository: repository, locations: locations)
        }
    }

    /// The name must do for a file, with its suffix.
    public static func isValid(name: Text) -> Bool {
        (1...251).contains(name.bytes.count) && !name.hasPrefix("._")
            && !name.bytes.contains { $0 == "/" || $0.isControl }
    }

    /// The nearest to a name from elsewhere that rondo takes. Later attempts, for a name that is taken, have a number.
    public static func name(like wish: Text, attempt: Int = 1) -> Text {
        // Clients take a name with a slash for a path.
        var name = Text(bytes: wish.asLine(limit: 240).bytes.map { $0 == "/" ? UInt8(ascii: "-") : $0 })
        if !isValid(name: name) { name = "Playlist" }
        return attempt == 1 ? name : "\(name) (\(attempt))"
    }

    // MARK: By name

    public func list(owner: UserID = .owner) throws -> [(name: Text, modified: Timestamp)] {
        let headers =
            try mirror(of: owner)?.files() ?? repository.records().filter { $0.playlist.owner == owner }.map(\.header)
        return headers.map { ($0.name, $0.modified) }
    }

    /// Nil if there is no such playlist.
    public func playlist(named name: Text, owner: UserID = .owner) throws -> Playlist? {
        Self.isValid(name: name) ? try state(of: name, owner: owner)?.playlist : nil
    }

    /// Nil if there is no such playlist.
    public func content(of name: Text, owner: UserID = .owner, in range: Range<Int> = .everything) throws
        -> PlaylistContent?
    {
        guard Self.isValid(name: name), let state = try state(of: name, owner: owner) else { return nil }
        return locations.content(of: try state.entries(in: range, from: repository))
    }

    public func save(_ songs: [SongURI], as name: Text, mode: SaveMode, owner: UserID = .owner) throws {
        try change(name, owner: owner, replacesAll: mode == .replace) { length in
            guard (length == nil) == (mode == .create) else { throw length == nil ? PlaylistError.missing : .exists }
            let length = length ?? 0
            return [.replace((mode == .append ? length : 0)..<length, with: locations.entries(for: songs))]
        }
    }

    public func remove(_ range: Range<Int>, from name: Text, owner: UserID = .owner, ifVersion: Int? = nil) throws {
        try apply([.remove(range)], to: name, owner: owner, ifVersion: ifVersion)
    }

    public func move(
        _ range: Range<Int>, to destination: Int, in name: Text, owner: UserID = .owner, ifVersion: Int? = nil
    ) throws {
        try apply([.move(range, to: destination)], to: name, owner: owner, ifVersion: ifVersion)
    }

    public func rename(_ name: Text, to newName: Text, owner: UserID = .owner) throws {
        guard Self.isValid(name: name), Self.isValid(name: newName) else { throw PlaylistError.badName }
        guard try !exists(newName, owner: owner) else { throw PlaylistError.exists }
        guard try exists(name, owner: owner) else { throw PlaylistError.missing }
        if let mirror = mirror(of: owner) { return try mirror.rename(name, to: newName) }
        try repository.rename(name, to: newName, owner: owner)
    }

    public func delete(_ name: Text, owner: UserID = .owner) throws {
        guard Self.isValid(name: name) else { throw PlaylistError.badName }
        guard try exists(name, owner: owner) else { throw PlaylistError.missing }
        if let mirror = mirror(of: owner) { return try mirror.delete(name) }
        try repository.remove(named: name, owner: owner, withStickers: true)
    }

    // MARK: By id

    /// Everybody's, in order of name.
    public func all() throws -> [Playlist] {
        try mirror?.synchronizeAll()
        return try repository.records().map(\.playlist)
    }

    /// Throws `PlaylistError.missing` if there is none, as do all calls by id.
    public func playlist(_ id: PlaylistID) throws -> Playlist {
        guard let stored = try repository.record(id)?.playlist else { throw PlaylistError.missing }
        if let current = try state(of: stored.name, owner: stored.owner)?.playlist, current.id == id { return current }
        // Its file may have been renamed.
        guard let renamed = try repository.record(id)?.playlist, renamed.name != stored.name else {
            throw PlaylistError.missing
        }
        return renamed
    }

    /// The entries, and the playlist as it was when they were read.
    public func content(of id: PlaylistID) throws -> (playlist: Playlist, content: PlaylistContent) {
        (try playlist(id), locations.content(of: try repository.entries(of: id)))
    }

    public func create(_ name: Text, owner: UserID, songs: [SongURI]) throws -> Playlist {
        try change(name, owner: owner) { length in
            guard length == nil else { throw PlaylistError.exists }
            return [.replace(0..<0, with: locations.entries(for: songs))]
        }
        guard let playlist = try playlist(named: name, owner: owner) else { throw PlaylistError.missing }
        return playlist
    }

    /// Makes all of the edits, one after another, or none.
    @discardableResult
    public func edit(_ id: PlaylistID, ifVersion: Int?, _ edits: [PlaylistEdit]) throws -> Playlist {
        let playlist = try playlist(id)
        try apply(edits, to: playlist.name, owner: playlist.owner, ifVersion: ifVersion)
        return try self.playlist(id)
    }

    /// What is nil stays as it is.
    public func describe(_ id: PlaylistID, name: Text? = nil, comment: Text? = nil, isPublic: Bool? = nil) throws {
        let playlist = try playlist(id)
        if let name, name != playlist.name { try rename(playlist.name, to: name, owner: playlist.owner) }
        try repository.describe(id, comment: comment, isPublic: isPublic)
    }

    public func delete(_ id: PlaylistID) throws {
        let playlist = try playlist(id)
        try delete(playlist.name, owner: playlist.owner)
    }

    /// Writes the new names of songs that have moved, and returns whether any playlist has changed. A playlist whose
    /// file cannot be rewritten leads to its songs all the same.
    public func follow(_ change: LibraryChange) throws -> Bool {
        if change.moved.isEmpty { return false }
        return try PlaylistRelocator(repository: repository, mirror: mirror, locations: locations).run()
    }

    private func mirror(of owner: UserID) -> PlaylistMirror? { owner == .owner ? mirror : nil }

    private func state(of name: Text, owner: UserID) throws -> PlaylistState? {
        if let mirror = mirror(of: owner) { return try mirror.synchronize(name) }
        return try repository.record(named: name, owner: owner).map { .stored($0.playlist) }
    }

    private func exists(_ name: Text, owner: UserID) throws -> Bool {
        do {
            return try state(of: name, owner: owner) != nil
        } catch PlaylistError.malformed {
            return true
        }
    }

    /// Makes all of the edits, one after another, or none. If it `mayCreate` the playlist, it does so unless there is
    /// nothing to add.
    public func apply(
        _ edits: [PlaylistEdit], to name: Text, owner: UserID, ifVersion: Int? = nil, mayCreate: Bool = true
    ) throws {
        let replacesAll = edits.first == .remove(.everything) && ifVersion == nil
        try change(name, owner: owner, ifVersion: ifVersion, replacesAll: replacesAll) { length in
            guard mayCreate || length != nil else { throw PlaylistError.missing }
            var length = length
            return try edits.compactMap { edit in
                guard let splice = try splice(for: edit, length: length) else { return nil }
                length = (length ?? 0) + splice.growth
                return splice
            }
        }
    }

    /// `length` is nil for a playlist that does not exist. The result is nil for an edit that changes nothing.
    private func splice(for edit: PlaylistEdit, length: Int?) throws(PlaylistError) -> Splice? {
        switch edit {
        case .insert(let songs, let position):
            let end = length ?? 0
            let position = position ?? end
            guard (0...end).contains(position) else { throw .badPosition }
            return songs.isEmpty ? nil : .replace(position..<position, with: locations.entries(for: songs))
        case .remove(let range):
            guard let length else { throw .missing }
            guard (0...length).contains(range.lowerBound) else { throw .badIndex }
            return .replace(range.clamped(to: 0..<length), with: [])
        case .move(let range, let destination):
            if range.isEmpty || range.lowerBound == destination { return nil }
            guard let length else { throw .missing }
            guard range.lowerBound >= 0, range.upperBound <= length, (0...length - range.count).contains(destination)
            else { throw .badRange }
            return .move(range, to: destination)
        }
    }

    /// `decide` is given the playlist's length, or nil if it does not exist.
    private func change(
        _ name: Text, owner: UserID = .owner, ifVersion: Int? = nil, replacesAll: Bool = false,
        _ decide: (Int?) throws -> [Splice]
    ) throws {
        guard Self.isValid(name: name) else { throw PlaylistError.badName }
        let mirror = mirror(of: owner)
        try mirror?.createFolderIfNew()
        var state: PlaylistState?
        var length: Int?
        do {
            state = try self.state(of: name, owner: owner)
            length = state?.count
        } catch PlaylistError.malformed where replacesAll {
            // Nothing of the file is wanted, so it need not be readable; it is written as a new one.
            length = 0
        }
        if let ifVersion, try state?.playlist.version != ifVersion {
            throw state == nil ? PlaylistError.missing : .changed
        }
        let splices = try decide(length)
        if splices.isEmpty { return }
        var reached = length ?? 0
        for splice in splices {
            reached += splice.growth
            guard splice.growth <= 0 || reached <= maximumLength else { throw PlaylistError.tooLarge }
        }
        if let mirror { return try mirror.apply(splices, to: name, which: state) }
        try repository.apply(splices, to: .init(name: name, modified: .now, fileStamp: nil), owner: owner)
    }
}

extension PlaylistRepository.Splice {
    fileprivate var growth: Int {
        guard case .replace(let range, let entries) = self else { return 0 }
        return entries.count - range.count
    }
}
