import Model
import Platform
import Synchronization

/// Finds what has changed in folders that raise no events, with far fewer requests than a walk would take.
///
/// A new album changes the date of the folder above it, and those are few, so each round looks at all of them. Albums'
/// own folders take turns. A retag changes no folder at all, so now and then each is scanned whatever its date says.
final class SharePoller: Sendable {
    private struct Record {
        var stamp: Int
        /// Nil for a folder that holds only files. The value tells whether the name is a plain file's.
        var names: [FilePath: Bool]?
    }

    private struct State {
        var folders: [SongURI: Record] = [:]
        /// What has changed lately, with the rounds for which it is scanned again, since its files may still be growing.
        var settling: [SongURI: Int] = [:]
    }

    static let interval = Duration.seconds(150)
    /// Half an hour, and four hours.
    static let roundsPerAlbum = 12
    static let roundsPerScan = 96
    static let settlingRounds = 3

    private let state = Mutex(State())

    /// For a folder that a scan is reading whole. `status` is from before it was listed.
    func note(_ uri: SongURI, status: FileStatus, names: [(name: FilePath, isPlainFile: Bool)]) {
        let record = Self.record(status, names)
        state.withLock { state in
            let old = state.folders.updateValue(record, forKey: uri)
            if record.names == nil, let old, old.stamp != record.stamp { state.settling[uri] = Self.settlingRounds }
        }
    }

    /// The tops of the sources that have such folders.
    func tops(in map: SourceMap) -> Set<SongURI> { Set(state.withLock { Array($0.folders.keys) }.map(map.top)) }

    /// What to scan in this source. It blocks.
    func changes(inRound round: Int, under top: SongURI, in map: SourceMap) -> [SongURI] {
        var changed: [SongURI] = []
        var due: [SongURI] = []
        // In order of name, the kernel still knows the folders above.
        let folders = state.withLock(\.folders).filter { map.top(of: $0.key) == top }.sorted {
            $0.key.text < $1.key.text
        }
        for (uri, record) in folders {
            let turn = Int(StableHash(uri.text.bytes).value % UInt64(Self.roundsPerScan)) + round
            if turn.isMultiple(of: Self.roundsPerScan) { due += Self.files(of: record, in: uri) }
            guard record.names != nil || turn.isMultiple(of: Self.roundsPerAlbum) else { continue }
            changed += look(at: uri, path: map.path(of: uri), known: record, alwaysLists: uri == top)
        }
        return state.withLock { state in
            let settling = state.settling.keys.filter { map.top(of: $0) == top }
            for uri in settling { state.settling[uri] = state.settling[uri].flatMap { $0 > 1 ? $0 - 1 : nil } }
            for uri in changed { state.settling[uri] = Self.settlingRounds }
            return changed + settling + due
        }
    }

    private func look(at uri: SongURI, path: FilePath, known: Record, alwaysLists: Bool) -> [SongURI] {
        let fresh: Record
        do {
            let status = try path.status()
            if Self.stamp(of: status) == known.stamp, !alwaysLists { return [] }
            fresh = Self.record(status, try Folder(path).names())
        } catch {
            // A share that fails is looked at again in the next round.
            guard error.isMissingFile else { return [] }
            state.withLock { $0.folders[uri] = nil }
            return [uri]
        }
        state.withLock { $0.folders[uri] = fresh }
        guard let before = known.names, let after = fresh.names else { return fresh.stamp == known.stamp ? [] : [uri] }
        let different = Set(before.keys).symmetricDifference(after.keys)
        if different.contains(IgnoreRules.fileName) { return [uri] }
        // A file may have been replaced by another of its name.
        let files = fresh.stamp == known.stamp ? [] : Self.files(of: fresh, in: uri)
        return different.map { uri.appending($0.text) } + files
    }

    /// What a scan must be given to read the folder's own files, and nothing below them.
    private static func files(of record: Record, in uri: SongURI) -> [SongURI] {
        guard let names = record.names else { return [uri] }
        return names.filter { $0.value && FileKind(name: $0.key.bytes) != nil }.map { uri.appending($0.key.text) }
    }

    /// An empty folder is likely an artist's, whose albums are on their way.
    private static func record(_ status: FileStatus, _ names: [(name: FilePath, isPlainFile: Bool)]) -> Record {
        // Some file systems do not say what kind a name is, so its suffix must.
        let kinds = names.map { ($0.name, $0.isPlainFile || FileKind(name: $0.name.bytes) != nil) }
        let holdsOnlyFiles = !kinds.isEmpty && kinds.allSatisfy(\.1)
        return Record(stamp: stamp(of: status), names: holdsOnlyFiles ? nil : Dictionary(kinds) { first, _ in first })
    }

    private static func stamp(of status: FileStatus) -> Int { StableHash.of(status.stamp, status.changed) }
}
