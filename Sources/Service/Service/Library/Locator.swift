import Library
import Model
import Platform

/// Checks the paths and URLs that a caller names. Every one of them passes through here.
@EventLoop
struct Locator {
    let session: Session

    private var music: SourceMap { session.library.music }

    /// A safe path in the library, a stream's URL, or an absolute path that this caller may read.
    /// With `prefersLibrary`, an absolute path inside the music folder gets its name in the library.
    func locate(_ name: Text, prefersLibrary: Bool = false) async throws -> SongURI {
        guard name.bytes.count <= Text.longestValue else {
            throw ServiceError(.invalid, "URI over the limit of \(Text.longestValue) bytes")
        }
        var uri = SongURI(name)
        if uri.scheme == "file" {
            uri = uri.withoutFileScheme
            guard uri.isAbsolute else { throw ServiceError(.invalid, "Malformed file:// URI") }
        }
        if uri.isAbsolute {
            guard session.peer.isLocal else {
                throw ServiceError(.forbidden, "Access to local files via TCP is not allowed")
            }
            if prefersLibrary, let known = music.libraryURI(for: uri) { return known }
            try await checkAccess(to: uri)
        } else if uri.scheme != nil {
            guard uri.isStream else { throw ServiceError(.invalid, "Unsupported URI scheme") }
            guard !name.bytes.contains(where: \.isControl) else { throw ServiceError(.invalid, "Malformed URI") }
        } else if !uri.isSafeRelativePath {
            throw ServiceError(.invalid, "Bad relative path")
        }
        return uri
    }

    /// As `locate`, where "/" means the library's root.
    func locateFolder(_ name: Text, prefersLibrary: Bool = false) async throws -> SongURI {
        name == "/" ? .root : try await locate(name, prefersLibrary: prefersLibrary)
    }

    /// Whether the caller may read this file, or what lies in this folder. Of a source, only the owner sees more than
    /// has been imported.
    func mayRead(_ uri: SongURI) -> Bool {
        music.source(holding: uri) == nil || session.isOwner || music.rules.mode(of: uri) != .excluded
    }

    /// The paths that have been imported on their own from below a folder.
    func imports(below folder: SongURI) -> [SongURI] {
        music.rules.paths.members(below: folder).filter { music.rules.mode(of: $0) != .excluded }
    }

    private func checkAccess(to uri: SongURI) async throws {
        let path = music.path(of: uri)
        guard let rule = session.peer.fileRule, try await ThreadPool.files.run({ rule.allows(path) }) else {
            throw ServiceError(.forbidden, "Access denied")
        }
        _ = try await ThreadPool.files.run { try path.status() }
    }
}

extension Session {
    var locator: Locator { Locator(session: self) }
}
