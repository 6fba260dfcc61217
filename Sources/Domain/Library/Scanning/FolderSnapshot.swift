import Dispatch
import Model
import Platform
import Synchronization

/// The names in a folder, and what those lead to that a walk may want. It blocks.
struct FolderSnapshot: Sendable {
    /// A share answers many requests in the time that it takes to answer one.
    static let mostAtOnce = 32

    let names: [(name: FilePath, isPlainFile: Bool)]
    let items: [FilePath: FolderItem]

    init(of path: FilePath, lookingAt isWanted: (_ name: FilePath, _ isPlainFile: Bool) -> Bool) throws(SystemError) {
        let folder = try Folder(path)
        names = try folder.names()
        var items: [FilePath: FolderItem] = [:]
        for (name, isPlainFile) in names where isWanted(name, isPlainFile) { items[name] = folder.item(name) }
        self.items = items
    }

    /// Takes them side by side, each on a thread of its own.
    static func all<Subject: Sendable>(
        of subjects: [Subject], take: @escaping @Sendable (Subject) -> Result<FolderSnapshot, SystemError>
    ) -> [Result<FolderSnapshot, SystemError>] {
        let results = Results()
        let group = DispatchGroup()
        for (index, subject) in subjects.enumerated() {
            DispatchQueue(label: "rondo.folder").async(group: group) {
                let result = take(subject)
                results.byIndex.withLock { $0[index] = result }
            }
        }
        group.wait()
        return results.byIndex.withLock { byIndex in subjects.indices.compactMap { byIndex[$0] } }
    }

    private final class Results: Sendable {
        let byIndex = Mutex<[Int: Result<FolderSnapshot, SystemError>]>([:])
    }
}
