import Model
import PlaylistFormats

/// Reads a playlist, and works out which songs its entries may mean.
func fuzzPlaylist(_ input: [UInt8], as format: PlaylistFormat) throws {
    for entry in (try? format.parse(input)) ?? [] {
        try promiseOrder(of: entry.range)
        try promiseOrder(of: TimeRange(start: .zero, end: entry.length))
        for tag in entry.tags { try promiseOneLine(tag.value) }
        for folder in [nil, "lists/old"] as [SongURI?] {
            for uri in PlaylistLocation.candidates(for: entry.location, in: folder, musicFolder: "/music") {
                try promise(!uri.isInLibrary || uri.isSafeRelativePath, "\(uri) leads out of the library")
            }
        }
    }
}

/// An m3u file is also rewritten, which must lose no entry.
func fuzzM3U(_ input: [UInt8]) throws {
    try fuzzPlaylist(input, as: .m3u)
    guard var document = try? M3UDocument(parsing: input) else { return }
    let entries = document.entries
    try promise(try M3UDocument(parsing: document.bytes).entries == entries, "a rewrite changes the entries")

    if entries.isEmpty { return }
    document.move(0..<1, to: entries.count - 1)
    document.replace(0..<1, with: entries.prefix(2).map(\.location))
    let count = try M3UDocument(parsing: document.bytes).entries.count
    try promise(count == document.entries.count, "an edited file has \(count) entries")
}
