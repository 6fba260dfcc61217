import Library
import Model
import Platform

/// Knows the `.nsp` files: those among the music as the last scan has found them, and those of the playlist folder.
@EventLoop
final class SmartPlaylistFiles {
    private let library: Library
    private let folder: FilePath?
    private var reading: Task<[SmartPlaylistFile], any Error>?
    private var inLibrary: [SmartPlaylistFile] = []
    /// The faults that the log has been told of, by file.
    private var faults: [SongURI: String] = [:]

    private var areSomeFiles = false
    /// Whether the owner had saved any through rondo, at the last look.
    var areSomeSaved = false

    /// Whether MPD's clients know of any smart playlist.
    var areInUse: Bool { areSomeFiles || areSomeSaved }

    init(library: Library, folder: FilePath?) {
        self.library = library
        self.folder = folder
    }

    /// Has those among the music read again when they are next wanted.
    func forget() { reading = nil }

    /// Each with its rules, as they are at this moment.
    func all() async throws -> [(file: SmartPlaylistFile, rules: Result<SmartRules, ServiceError>)] {
        let task = reading ?? Task { [library, inLibrary] in try await library.smartPlaylistFiles(known: inLibrary) }
        reading = task
        do { inLibrary = try await task.value } catch {
            forget()
            throw error
        }
        var files = inLibrary
        if let folder { files = try await library.smartPlaylistFiles(in: folder) + files }
        areSomeFiles = !files.isEmpty
        if files.isEmpty { return [] }
        let all = try await ThreadPool.computation.run { [files] in
            files.map { file in (file: file, rules: Result { try file.rules(now: .now) }.mapError { ServiceError($0) })
            }
        }
        let known = exchange(&faults, with: [:])
        for case (let file, .failure(let fault)) in all {
            if known[file.path] != fault.message { Log.warning(fault.message) }
            faults[file.path] = fault.message
        }
        return all
    }
}
