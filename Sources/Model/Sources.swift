public enum ImportMode: Int, Comparable, Sendable {
    case excluded, linked, copied

    public static func < (left: ImportMode, right: ImportMode) -> Bool { left.rawValue < right.rawValue }
}

/// Which paths of the sources are in the library. The nearest rule at or above a path decides.
public struct ImportRules: Equatable, Sendable {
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

    /// Takes in all of `path`. What is copied stays copied: only `exclude` gives up a copy.
    public mutating func include(_ path: SongURI, as mode: ImportMode) {
        set(path, to: max(mode, self.mode(of: path))) { $0 > mode }
    }

    public mutating func exclude(_ path: SongURI) { set(path, to: .excluded) { _ in false } }

    private mutating func set(_ path: SongURI, to mode: ImportMode, keepingBelow keeps: (ImportMode) -> Bool) {
        if !paths.steps(from: path).isEmpty || modes[path] != nil {
            self = ImportRules(modes.filter { !path.covers($0.key) || $0.key != path && keeps($0.value) })
        }
        if self.mode(of: path) == mode { return }
        modes[path] = mode
        paths.insert(path)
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
