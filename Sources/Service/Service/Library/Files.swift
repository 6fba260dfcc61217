import Codecs
import Library
import Model
import Platform

/// What is read from the files themselves rather than from the index.
@EventLoop
public struct Files {
    /// A decoder, and what it is chosen for.
    public struct Format: Sendable {
        public let name: Text
        public let suffixes: [Text]
        public let mediaTypes: [Text]
    }

    let session: Session

    private var locator: Locator { session.locator }

    public static var formats: [Format] {
        DecoderRegistry.entries.map { Format(name: Text($0.name), suffixes: $0.suffixes, mediaTypes: $0.mimeTypes) }
    }

    /// A folder's files and folders, music or not.
    public func list(_ name: Text) async throws -> [(name: Text, status: FileStatus)] {
        try session.require(.read)
        let folder = try await locator.locateFolder(name)
        guard !folder.isStream else { throw ServiceError(.invalid, "Unrecognized storage URI") }
        let waysToImports = Set(locator.imports(below: folder).flatMap(\.selfAndAncestors))
        guard locator.mayRead(folder) || !waysToImports.isEmpty else { throw ServiceError.noSuchFolder }

        let music = session.library.music
        let rule = session.peer.fileRule
        let items = try await ThreadPool.files.run { try music.items(in: folder, rule: rule) }
        return items.compactMap { item in
            guard case .success(let status) = item.status, [.file, .folder].contains(status.kind) else { return nil }
            let name = item.name.text
            let uri = folder.appending(name)
            return locator.mayRead(uri) || waysToImports.contains(uri) ? (name, status) : nil
        }
    }

    /// Every field of a song's tags, under the name that the file gives it.
    public func comments(of name: Text) async throws -> [(name: Text, value: Text)] {
        guard let file = try await audioFile(named: name) else { return [] }
        return try await session.library.comments(of: file)
    }

    /// The picture inside a song. Unless `isFresh`, it may be the one that was read a moment ago.
    public func embeddedPicture(of name: Text, isFresh: Bool) async throws -> Picture? {
        guard let file = try await audioFile(named: name) else { return nil }
        return try await picture(at: .file(file), isFresh: isFresh)
    }

    /// The image file that is a song's cover. A name that ends in a slash stands for any song of that folder.
    public func folderPicture(of name: Text, isFresh: Bool) async throws -> Picture? {
        try session.require(.read)
        let folder = try await folder(holding: name)
        if folder.isStream { return nil }
        if !locator.mayRead(folder) {
            // A song that has been imported on its own brings its cover along.
            let imports = locator.imports(below: folder).filter { $0.parent == folder }
            guard try await session.library.songs.contains(imports).contains(true) else { return nil }
        }
        return try await picture(at: .folder(folder, song: SongURI(name)), isFresh: isFresh)
    }

    /// Chromaprint's.
    public func fingerprint(of name: Text) async throws -> Text {
        try session.require(.read)
        let song = try await session.song(at: locator.locate(name))
        return try await session.library.fingerprint(of: song)
    }

    private func folder(holding name: Text) async throws -> SongURI {
        // Outside the library, it is the folder that the caller must be allowed to read.
        if !SongURI(name).isInLibrary || name.hasSuffix("/") {
            let slash = name.bytes.lastIndex(of: UInt8(ascii: "/")) ?? 0
            return try await locator.locate(Text(bytes: name.bytes[..<max(slash, 1)]))
        }
        let uri = try await locator.locate(name)
        guard uri.parent.suffix == "cue", let track = try await session.library.songs.song(uri) else {
            return uri.parent
        }
        return track.audioFile.parent
    }

    /// Nil for a stream, which has no file to look into.
    private func audioFile(named name: Text) async throws -> FileReference? {
        try session.require(.read)
        let uri = try await locator.locate(name)
        if uri.isStream { return nil }
        if uri.isAbsolute { return try session.library.music.reference(to: uri, rule: session.peer.fileRule) }
        return FileReference(audioOf: try await session.song(at: uri))
    }

    private func picture(at place: Artwork.Place, isFresh: Bool) async throws -> Picture? {
        try await session.service.artwork.picture(at: place, isFirstChunk: isFresh, rule: session.peer.fileRule)
    }
}
