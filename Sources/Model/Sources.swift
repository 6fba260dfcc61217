public enum ImportMode: Int, Comparable, Sendable {
    case excluded, linked, copied

    public static func < (left: ImportMode, right: ImportMode) -> Bool { left.rawValue < right.rawValue }
}

/// Which paths of the sources are in the library. The nearest rule at or above a path decides.
public struct ImportRules: Equatable, Sendable {
    /// The rules to set, and with nil those to remove.
    public typealias Change = [(path: SongURI, mode: ImportMode?)]

    public private(set) var modes: [SongURI: ImportMode]
    /// The paths that have a rule.
    public private(set) var paths: PathSet

    public init(_ modes: [SongURI: ImportMode] = [:]) {
        self.modes = modes
        paths = PathSet(modes.keys)
    }

    public func mode(of path: SongURI) -> ImportMode {
        path.selfAndAncestors.lazy.compactMap { modes[$0] }.first ?? .excluded
    }

    /// Takes in all of `path`. What is copied stays copied: only `excluding` gives up a copy.
    public func including(_ path: SongURI, as mode: ImportMode) -> Change {
        setting(path, to: max(mode, self.mode(of: path))) { $0 > mode }
    }

    public func excluding(_ path: SongURI) -> Change { setting(path, to: .excluded) { _ in false } }

    public mutating func apply(_ change: Change) {
        for (path, mode) in change {
            modes[path] = mode
            if mode == nil { paths.remove(path) } else { paths.insert(path) }
        }
    }

    private func setting(_ path: SongURI, to mode: ImportMode, keepingBelow keeps: (ImportMode) -> Bool) -> Change {
        var change: Change = paths.members(below: path).filter { modes[$0].map(keeps) != true }.map { ($0, nil) }
        let own = self.mode(of: path.parent) == mode ? nil : mode
        if own != modes[path] { change.append((path, own)) }
        return change
    }
}

/// A folder or an audio file of a source.
public struct SourceEntry: Equatable, Sendable {
    public let path: SongURI
    public let isFolder: Bool

    public init(path: SongURI, isFolder: Bool) {
        self.path = path
        self.isFolder = isFolder
    }
}
