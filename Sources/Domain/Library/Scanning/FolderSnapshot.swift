import Model
import Platform

/// The names in a folder, and what those lead to that a walk may want. It blocks.
struct FolderSnapshot: Sendable {
    /// A name that may be of a folder, or of a kind of file that the library knows.
    struct Entry: Sendable {
        let rawName: FilePath
        let name: Text
        let kind: FileKind?
        let isPlainFile: Bool
        var isIgnored = false
        /// Nil unless it has been looked at.
        var item: FolderItem?
    }

    /// A share answers many requests in the time that it takes to answer one.
    static let mostAtOnce = 32

    let names: [(name: FilePath, isPlainFile: Bool)]
    let hasIgnoreFile: Bool
    private(set) var entries: [Entry] = []

    /// With `only`, there are entries for just those names.
    init(
        of path: FilePath, only: Set<Text>?, ignoring isIgnored: (Entry) -> Bool, lookingAt isWanted: (Entry) -> Bool
    ) throws(SystemError) {
        let folder = try Folder(path)
        names = try folder.names()
        hasIgnoreFile =
            names.contains { $0.name == IgnoreRules.fileName } && folder.item(IgnoreRules.fileName).kind == .file
        for (rawName, isPlainFile) in names {
            let name = rawName.text
            if only?.contains(name) == false { continue }
            let kind = FileKind(name: rawName.bytes)
            if isPlainFile, kind == nil { continue }
            var entry = Entry(rawName: rawName, name: name, kind: kind, isPlainFile: isPlainFile)
            entry.isIgnored = isIgnored(entry)
            if !entry.isIgnored, isWanted(entry) { entry.item = folder.item(rawName) }
            entries.append(entry)
        }
    }
}
