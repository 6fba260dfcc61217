import Model
import Platform
import PlaylistFormats
import Store
import Tags

/// Turns listings into what the index stores, opening only the files that have changed.
struct FolderReader: Sendable {
    /// Enough to make a helper's round trip cheap, and few enough to keep them all busy.
    private static let filesPerRequest = 64

    private struct Unread {
        let folder: Int
        let uri: SongURI
        let status: FileStatus
        let previous: FolderContent.File?
    }

    let library: Library
    let rereadsEverything: Bool

    /// Also returns how many songs it read.
    func read(_ listings: [FolderListing]) async throws -> (contents: [FolderContent], songs: Int) {
        var contents: [FolderContent] = []
        var unread: [Unread] = []
        for (listing, previous) in zip(listings, try await library.songs.contents(of: listings.map(\.uri))) {
            contents.append(carryOver(from: previous, to: listing, folder: contents.count, unread: &unread))
        }
        var songs: [(file: Unread, metadata: Metadata)] = []
        for (file, result) in zip(unread, await metadata(of: unread.map { library.music.path(of: $0.uri) })) {
            switch result {
            case .success(let metadata):
                songs.append((file, metadata))
            case .failure(let error):
                try Task.checkCancellation()
                Log.warning("Skipped \(file.uri): \(error)")
                if error.isTransient {
                    contents[file.folder].stamp = nil
                    if let previous = file.previous { contents[file.folder].files.append(previous) }
                } else {
                    contents[file.folder].rejected[file.uri.name] = file.status.stamp
                }
            }
        }
        let dates = try await library.history.datesAdded(of: songs.map(\.file.uri), now: .now)
        for ((file, metadata), added) in zip(songs, dates) {
            var fields = Song.Fields(uri: file.uri, metadata: metadata)
            fields.metadata.tags.removeAll { !library.tags.has($0.tag) }
            (fields.modified, fields.added) = (file.status.modified, added)
            contents[file.folder].files.append(FolderContent.File(song: Song(fields), stamp: file.status.stamp))
        }
        var sheets: [FolderContent] = []
        for index in contents.indices { sheets += try await cueFolders(in: &contents[index]) }
        return (contents + sheets, songs.count)
    }

    private func carryOver(
        from previous: FolderContent?, to listing: FolderListing, folder: Int, unread: inout [Unread]
    ) -> FolderContent {
        var content = FolderContent(uri: listing.uri, modified: listing.modified, stamp: listing.stamp)
        var known: [Text: FolderContent.File] = [:]
        for file in previous?.files ?? [] {
            known[file.song.uri.name] = FolderContent.File(song: file.song, stamp: file.stamp)
        }
        content.files = known.filter { listing.keeps($0.key) }.map(\.value)
        content.rejected = previous?.rejected.filter { listing.keeps($0.key) } ?? [:]
        content.playlists = previous?.playlists.filter { listing.keeps($0.key) } ?? [:]
        for (name, status) in listing.playlists { content.playlists[name] = status.modified }
        for (name, status) in listing.audioFiles.sorted(by: { $0.key < $1.key }) {
            if !rereadsEverything, let file = known[name], file.stamp == status.stamp {
                content.files.append(file)
            } else if !rereadsEverything, previous?.rejected[name] == status.stamp {
                content.rejected[name] = status.stamp
            } else {
                unread.append(
                    Unread(folder: folder, uri: listing.uri.appending(name), status: status, previous: known[name]))
            }
        }
        return content
    }

    private func metadata(of paths: [FilePath]) async -> [Result<Metadata, TagError>] {
        let (requests, reader) = (paths.batches(of: Self.filesPerRequest), library.tagReader)
        return await withTaskGroup(of: (Int, [Result<Metadata, TagError>]).self) { group in
            var answers = [[Result<Metadata, TagError>]](repeating: [], count: requests.count)
            for (index, request) in requests.enumerated() {
                if index >= reader.parallelism, let (done, answer) = await group.next() { answers[done] = answer }
                group.addTask { (index, await reader.metadata(of: request)) }
            }
            for await (done, answer) in group { answers[done] = answer }
            return answers.flatMap { $0 }
        }
    }

    /// Each cue sheet becomes a folder of tracks, and hides the files that it stands for.
    private func cueFolders(in folder: inout FolderContent) async throws -> [FolderContent] {
        var folders: [FolderContent] = []
        for (name, modified) in folder.playlists where SongURI(name).suffix == "cue" {
            var sheet = FolderContent(uri: folder.uri.appending(name), modified: modified, stamp: nil)
            var tracks: [PlaylistEntry] = []
            do {
                tracks = try await library.playlistFile(sheet.uri, format: .cue)
            } catch let error as SystemError {
                Log.warning("\(error)")
                folder.stamp = nil
                continue
            } catch {
                Log.warning("\(error)")
            }
            let targets = CueTargets(folder.files.map(\.song))
            let uris = tracks.indices.map {
                sheet.uri.appending("track" + Text(String(String(100_001 + $0).suffix($0 < 9999 ? 4 : 5))))
            }
            let dates = try await library.history.datesAdded(of: uris, now: .now)
            for (index, track) in tracks.enumerated() {
                guard let target = targets.index(for: track.location) else { continue }
                folder.files[target].isHidden = true
                let song = folder.files[target].song.playing(track).changing { fields in
                    fields.metadata.tags.removeAll { !library.tags.has($0.tag) }
                    (fields.audioFile, fields.uri, fields.added) = (fields.uri, uris[index], dates[index])
                }
                sheet.files.append(FolderContent.File(song: song, stamp: 0))
            }
            folders.append(sheet)
        }
        return folders
    }
}
