import Model

/// Which folders inotify's watches stand for. Links can give one folder several names.
struct WatchedFolders {
    private var namesByWatch: [Int32: [SongURI]] = [:]
    private var watches: [SongURI: Int32] = [:]
    /// Finds those below a folder without a look at the others.
    private var paths = PathSet([])

    func names(of watch: Int32) -> [SongURI] { namesByWatch[watch] ?? [] }

    func contains(_ uri: SongURI) -> Bool { watches[uri] != nil }

    mutating func add(_ uri: SongURI, watch: Int32) {
        if watches[uri] == watch { return }
        // The folder that had this name may still be watched under another, or be gone.
        _ = remove(uri)
        namesByWatch[watch, default: []].append(uri)
        watches[uri] = watch
        paths.insert(uri)
    }

    /// For a watch that the kernel has ended. Returns the names that it had.
    mutating func end(_ watch: Int32) -> [SongURI] {
        let names = names(of: watch)
        for uri in names { _ = remove(uri) }
        return names
    }

    /// Returns the watches that are left without a name.
    mutating func remove(under folder: SongURI, where isAffected: (SongURI) -> Bool) -> [Int32] {
        ([folder] + paths.members(below: folder)).filter(isAffected).compactMap { remove($0) }
    }

    /// Returns its watch, if that has no other name.
    private mutating func remove(_ uri: SongURI) -> Int32? {
        guard let watch = watches.removeValue(forKey: uri) else { return nil }
        paths.remove(uri)
        let others = names(of: watch).filter { $0 != uri }
        namesByWatch[watch] = others.isEmpty ? nil : others
        return others.isEmpty ? watch : nil
    }
}
