import Model
import Platform
import PlaylistFormats
import Store

/// A playlist as it is now.
enum PlaylistState {
    case stored(Playlist)
    /// Its file has changed, and the copy could not be stored.
    case onlyInFile([PlaylistRepository.Entry], cause: any Error)

    /// Throws unless SQLite has it as it is, since only that gives it an id and a version.
    var playlist: Playlist {
        get throws {
            switch self {
            case .stored(let playlist): playlist
            case .onlyInFile(_, let cause): throw cause
            }
        }
    }

    var count: Int {
        switch self {
        case .stored(let playlist): playlist.count
        case .onlyInFile(let entries, _): entries.count
        }
    }

    func entries(in range: Range<Int>, from repository: PlaylistRepository) throws -> [PlaylistRepository.Entry] {
        switch self {
        case .stored(let playlist): try repository.entries(of: playlist.id, in: range)
        case .onlyInFile(let entries, _): Array(entries[window: range])
        }
    }
}

/// Keeps the owner's playlists and the files of `playlist_directory` the same. The files come first: SQLite holds a copy,
/// which gives each its id, knows its songs through moves, and serves while the folder is away. Every method may block.
struct PlaylistMirror: Sendable {
    private typealias Header = PlaylistRepository.Header
    private typealias Record = PlaylistRepository.Record

    let folder: PlaylistFolder
    let repository: PlaylistRepository
    let locations: PlaylistLocations

    /// The files in order of name, without reading the new ones. Nil while the folder is away.
    func files() throws -> [PlaylistRepository.Header]? {
        guard folder.isAvailable else { return nil }
        let files = try folder.headers()
        let current = Set(files)
        let outdated = try records().map(\.header).filter { !current.contains($0) }
        for header in outdated { synchronizeIfPossible(header.name) }
        // That may have given a playlist its first file.
        return try (outdated.isEmpty ? files : folder.headers()).sorted { $0.name < $1.name }
    }

    func synchronizeAll() throws {
        for file in try files() ?? [] { synchronizeIfPossible(file.name) }
    }

    /// Brings the copy in line with the file. Nil if there is no such playlist.
    func synchronize(_ name: Text) throws -> PlaylistState? {
        let stored = try repository.record(named: name, owner: .owner)
        let file = try folder.header(of: name)
        if file == stored?.header || file == nil && !folder.isAvailable { return stored.map { .stored($0.playlist) } }
        if let stored, stored.header.fileStamp == nil {
            try export(stored.playlist)
            if file == nil { return try storedState(of: name) }
        }
        guard let file else {
            updateCopy { try forget(name, lastSeenAs: stored?.header) }
            return nil
        }
        let entries = locations.resolved(try folder.read(name).storedEntries)
        do {
            if stored == nil, let old = try formerName(of: file) { try repository.rename(old, to: name, owner: .owner) }
            try repository.copyFile(file, entries: entries)
            return try storedState(of: name)
        } catch {
            Log.warning("Failed to copy a playlist: \(error)")
            return .onlyInFile(entries, cause: error)
        }
    }

    /// A folder that has had playlists is away, and must not be hidden by an empty one.
    func createFolderIfNew() throws {
        if !folder.isAvailable, try records().allSatisfy({ $0.header.fileStamp == nil }) {
            try folder.path.createFolder()
        }
    }

    /// `state` is what `synchronize` has just returned; with nil, the file is written as a new one.
    func apply(_ splices: [PlaylistRepository.Splice], to name: Text, which state: PlaylistState?) throws {
        if splices.count == 1, case .replace(let range, let entries) = splices[0], range.lowerBound == state?.count {
            try folder.append(entries.map(\.location), to: name)
        } else {
            let old = state == nil ? [] : try folder.content(of: name)
            // The count is that of the file which `synchronize` has seen.
            if case .stored(let playlist) = state,
                try folder.header(of: name) != repository.record(playlist.id)?.header
            {
                throw PlaylistError.changed
            }
            try folder.replaceContent(
                of: name, with: Self.applying(splices, to: old, of: name, count: state?.count ?? 0))
        }
        if case .onlyInFile = state { return }
        updateCopy {
            guard let header = try folder.header(of: name) else { return }
            let clearing: [PlaylistRepository.Splice] = state == nil ? [.replace(.everything, with: [])] : []
            try repository.apply(clearing + splices.map(Self.asWritten), to: header, owner: .owner)
        }
    }

    /// Gives entries new locations, by their positions. The copy must be that of the file as it is.
    func relocate(_ newLocations: [Int: Text], in record: PlaylistRepository.Record) throws {
        let name = record.header.name
        var document = try folder.read(name)
        let entries = try repository.entries(of: record.playlist.id)
        guard document.entries.count == entries.count else { throw PlaylistError.changed }
        for (position, location) in newLocations { document.setLocation(at: position, to: location) }
        let lines = locations.resolved(document.storedEntries)
        var planned: [Int: PlaylistRepository.Entry] = [:]
        for position in entries.indices where newLocations[position] != nil || entries[position].plannedLocation != nil
        {
            planned[position] = entries[position]
            planned[position]?.plannedLocation = lines[position].location
        }
        try repository.amend(planned, of: record.header, owner: .owner)
        try folder.write(document, to: name)
        if let header = try folder.header(of: name) { try repository.copyFile(header, entries: lines) }
    }

    func rename(_ name: Text, to newName: Text) throws {
        try folder.rename(name, to: newName)
        do {
            try repository.rename(name, to: newName, owner: .owner)
        } catch {
            // Its stickers would stay behind. If this fails too, the next command sees a file renamed by hand.
            try? folder.rename(newName, to: name)
            throw error
        }
    }

    func delete(_ name: Text) throws {
        try folder.remove(name)
        updateCopy { try repository.remove(named: name, owner: .owner, withStickers: true) }
    }

    private func records() throws -> [Record] { try repository.records().filter { $0.playlist.owner == .owner } }

    private func storedState(of name: Text) throws -> PlaylistState? {
        try repository.record(named: name, owner: .owner).map { .stored($0.playlist) }
    }

    /// A file that cannot be read is still listed; using it says what is wrong.
    private func synchronizeIfPossible(_ name: Text) { _ = try? synchronize(name) }

    /// Once a file has changed, the edit is done; a copy that fails is made again by the next command.
    private func updateCopy(_ write: () throws -> Void) {
        do { try write() } catch { Log.warning("Failed to copy a playlist: \(error)") }
    }

    /// A file that has been renamed by hand keeps its stamp.
    private func formerName(of file: Header) throws -> Text? {
        try repository.names(withFileStamp: file.fileStamp).first { try folder.header(of: $0) == nil }
    }

    /// For a playlist whose file is no longer there.
    private func forget(_ name: Text, lastSeenAs header: Header?) throws {
        let newName = try folder.headers().first { other in
            try other.fileStamp == header?.fileStamp && repository.record(named: other.name, owner: .owner) == nil
        }?.name
        if let newName { return try repository.rename(name, to: newName, owner: .owner) }
        try repository.remove(named: name, owner: .owner, withStickers: false)
    }

    /// Gives a playlist from before there was a folder its file, under a new name if a file has taken its own.
    private func export(_ playlist: Playlist) throws {
        let name = playlist.name
        var document = M3UDocument()
        document.replace(0..<0, with: try repository.entries(of: playlist.id).map(\.location))
        let taken = Set(try records().map(\.header.name))
        var free = name
        var number = 1
        while try folder.header(of: free) != nil || free != name && taken.contains(free) {
            number += 1
            free = name.asLine(limit: 240) + " (\(number))"
        }
        try folder.write(document, to: free)
        if free != name { try repository.rename(name, to: free, owner: .owner) }
        guard let header = try folder.header(of: free) else { return }
        try repository.copyFile(header, entries: locations.resolved(document.storedEntries))
    }

    private static func applying(
        _ splices: [PlaylistRepository.Splice], to content: [UInt8], of name: Text, count: Int
    ) throws -> [UInt8] {
        if var file = PlainPlaylistFile(content, entryCount: count) {
            for splice in splices { file.apply(splice) }
            return file.bytes
        }
        var document = try PlaylistFolder.parse(content, as: name)
        guard document.entries.count == count else { throw PlaylistError.changed }
        for splice in splices {
            switch splice {
            case .replace(let range, let entries): document.replace(range, with: entries.map(\.location))
            case .move(let range, let destination): document.move(range, to: destination)
            }
        }
        return document.bytes
    }

    /// A file spells some locations differently, such as those that would look like comments.
    private static func asWritten(_ splice: PlaylistRepository.Splice) -> PlaylistRepository.Splice {
        guard case .replace(let range, var entries) = splice else { return splice }
        for index in entries.indices { entries[index].location = M3UDocument.spelling(of: entries[index].location) }
        return .replace(range, with: entries)
    }
}
