import Model
import Platform
import PlaylistFormats
import Store

extension Backup {
    /// Nil if the folder is away.
    public static func playlistFiles(in path: FilePath) throws -> [PlaylistFile]? {
        let folder = PlaylistFolder(path: path)
        guard folder.isAvailable else { return nil }
        return try folder.headers().map(\.name).map { PlaylistFile(name: $0, content: try folder.content(of: $0)) }
    }

    /// Links are left out, as what they lead to is not the folder's.
    public static func smartPlaylistFiles(in path: FilePath) throws -> [PlaylistFile] {
        guard PlaylistFolder(path: path).isAvailable else { return [] }
        let items = try path.items { name, _ in FileKind(name: name.bytes) == .smartPlaylist }
        return try items.filter { $0.kind == .file && !$0.isLink }.map { item in
            PlaylistFile(name: item.name.text, content: try content(of: path.appending(item.name)))
        }
    }

    /// The playlist files go to `playlistFolder`. With none they go into the database, and the smart ones, which exist
    /// only as files, beside the old data. Returns where that went.
    public func restore(to target: FilePath, playlistFolder: FilePath?) throws -> FilePath {
        let names = (playlistFiles + smartPlaylistFiles).map(\.name)
        guard names.allSatisfy({ !$0.isEmpty && !$0.bytes.contains(UInt8(ascii: "/")) }),
            smartPlaylistFiles.allSatisfy({ FileKind(name: $0.name.bytes) == .smartPlaylist })
        else {
            throw PlaylistError.badName
        }
        return try restore(to: target) { aside in
            let keeper = PlaylistFolder(path: aside.appending("playlists"))
            try placeSmartPlaylists(in: playlistFolder ?? keeper.path, keepingOldOnesIn: keeper.path)
            guard let folder = playlistFolder.map(PlaylistFolder.init) else {
                return try playlistFiles.map {
                    ($0.name, try PlaylistFolder.parse($0.content, as: $0.name).storedEntries)
                }
            }
            try folder.path.createFolder()
            for file in playlistFiles {
                let old = try folder.header(of: file.name).map { _ in try folder.content(of: file.name) }
                if old == file.content { continue }
                if let old {
                    try keeper.path.createFolder()
                    try keeper.replaceContent(of: file.name, with: old)
                    try keeper.path.synchronize()
                }
                try folder.replaceContent(of: file.name, with: file.content)
            }
            try folder.path.synchronize()
            return []
        }
    }

    private func placeSmartPlaylists(in folder: FilePath, keepingOldOnesIn keeper: FilePath) throws {
        func write(_ content: [UInt8], as name: FilePath, in folder: FilePath) throws {
            try folder.createFolder()
            try folder.appending(name).replaceEntry(with: content)
            try folder.synchronize()
        }
        for file in smartPlaylistFiles {
            let name = FilePath(text: file.name)
            let old = folder.appending(name).exists ? try Self.content(of: folder.appending(name)) : nil
            if old == file.content { continue }
            if let old { try write(old, as: name, in: keeper) }
            try write(file.content, as: name, in: folder)
        }
    }

    private static func content(of path: FilePath) throws -> [UInt8] {
        try LocatedFile(path).readAll(ifSuffixIs: NSP.suffix, limit: PlaylistContent.fileSizeLimit)
    }
}
