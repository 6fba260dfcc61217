import Helpers
import Model
import Platform
import Store
import Tags

/// Turns listings into what the index stores, opening only the files that have changed.
struct FolderReader: Sendable {
    struct Findings: Sendable {
        /// The songs that have been read have no ids yet.
        var contents: [FolderContent] = []
        /// The songs that these folders no longer hold.
        var departed: [Song] = []
        /// The files that could not be read for now.
        var unreadable: [SongURI] = []
        var songsRead = 0
    }

    /// Enough to make a helper's round trip cheap, and few enough to keep them all busy.
    private static let filesPerRequest = 64
    /// On a share a helper mostly waits, so even one album is spread over several.
    private static let filesPerRequestOnShare = 4

    private struct Unread {
        let folder: Int
        let uri: SongURI
        let file: FolderListing.File
        let previous: FolderContent.File?
    }

    let library: Library
    let rereadsEverything: Bool

    func read(_ listings: [FolderListing]) async throws -> Findings {
        var findings = Findings()
        var unread: [Unread] = []
        var previous = try await library.songs.contents(of: listings.map { ($0.uri, $0.considered) })
        for (index, listing) in listings.enumerated() {
            findings.contents.append(carryOver(from: previous[index], to: listing, folder: index, unread: &unread))
        }
        try await read(unread, isOnShare: listings.contains(where: \.isOnShare), into: &findings)

        for sheet in try await CueScanner(library: library).cueFolders(in: &findings.contents) {
            var content = FolderContent(uri: sheet.uri, modified: sheet.modified, stamp: nil)
            content.files = sheet.tracks.map { FolderContent.File(song: song($0), stamp: 0) }
            findings.contents.append(content)
            previous.append(sheet.previous)
        }

        for case (let content, let old?) in zip(findings.contents, previous) {
            let present = Set(content.files.map(\.song.uri))
            findings.departed += old.files.map(\.song).filter { !present.contains($0.uri) }
        }
        return findings
    }

    private func carryOver(
        from previous: FolderContent?, to listing: FolderListing, folder: Int, unread: inout [Unread]
    ) -> FolderContent {
        var content = FolderContent(uri: listing.uri, modified: listing.modified, stamp: listing.stamp)
        content.isMountPoint = listing.isMountPoint
        content.fileNames = previous?.fileNames
        var known: [Text: FolderContent.File] = [:]
        for var file in previous?.files ?? [] {
            file.isHidden = false
            known[file.song.uri.name] = file
        }
        content.files = known.filter { listing.keeps($0.key) && listing.audioFiles[$0.key] == nil }.map(\.value)
        content.rejected = previous?.rejected.filter { listing.keeps($0.key) } ?? [:]
        content.playlists = previous?.playlists.filter { listing.keeps($0.key) } ?? [:]
        for (name, file) in listing.playlists { content.playlists[name] = file.status.modified }
        for (name, file) in listing.audioFiles.sorted(by: { $0.key < $1.key }) {
            if !rereadsEverything, let unchanged = known[name], unchanged.changeStamp == file.changeStamp {
                content.files.append(unchanged)
            } else if !rereadsEverything, previous?.rejected[name] == file.stamp {
                content.rejected[name] = file.stamp
            } else {
                unread.append(
                    Unread(folder: folder, uri: listing.uri.appending(name), file: file, previous: known[name]))
            }
        }
        return content
    }

    private func read(_ unread: [Unread], isOnShare: Bool, into findings: inout Findings) async throws {
        for (item, result) in zip(unread, await songs(of: unread, isOnShare: isOnShare)) {
            switch result {
            case .success(let song):
                if let previous = item.previous, !rereadsEverything,
                    item.file.countsAsUnchanged(since: previous, sound: song.soundKey)
                {
                    findings.contents[item.folder].files.append(previous)
                    continue
                }
                findings.contents[item.folder].files.append(
                    FolderContent.File(song: song, stamp: item.file.status.stamp, changeStamp: item.file.changeStamp))
                findings.songsRead += 1
            case .failure(let error):
                try Task.checkCancellation()
                Log.warning("Skipped \(item.uri): \(error)")
                if error.isTransient {
                    findings.unreadable.append(item.uri)
                    findings.contents[item.folder].stamp = nil
                    if let previous = item.previous { findings.contents[item.folder].files.append(previous) }
                } else {
                    findings.contents[item.folder].rejected[item.uri.name] = item.file.stamp
                }
            }
        }
    }

    /// With only the tags that the library takes.
    private func song(_ fields: consuming Song.Fields) -> Song {
        fields.metadata.tags.removeAll { !library.tags.has($0.tag) }
        return Song(fields)
    }

    /// Keeps several requests under way, and gives the results in order.
    private func songs(of unread: [Unread], isOnShare: Bool) async -> [Result<Song, TagError>] {
        let requests = unread.batches(of: isOnShare ? Self.filesPerRequestOnShare : Self.filesPerRequest)
        let parallelism = isOnShare ? TagReader.parallelismOnShares : library.tagReader.parallelism
        return await withTaskGroup(of: (Int, [Result<Song, TagError>]).self) { group in
            var answers = [[Result<Song, TagError>]](repeating: [], count: requests.count)
            for (index, request) in requests.enumerated() {
                if index >= parallelism, let (done, answer) = await group.next() {
                    answers[done] = answer
                }
                group.addTask { (index, await songs(inRequest: request)) }
            }
            for await (done, answer) in group { answers[done] = answer }
            return answers.flatMap { $0 }
        }
    }

    private func songs(inRequest items: [Unread]) async -> [Result<Song, TagError>] {
        let results = await library.metadata(of: items.map { $0.file.isCopy ? .copy($0.uri) : .original($0.uri) })
        library.music.watchdog.noteProgress()
        return zip(items, results).map { item, result in
            result.map { metadata in
                var fields = Song.Fields(uri: item.uri, metadata: metadata)
                fields.modified = item.file.status.modified
                fields.size = item.file.status.size
                fields.isCopy = item.file.isCopy
                return song(fields)
            }
        }
    }
}
