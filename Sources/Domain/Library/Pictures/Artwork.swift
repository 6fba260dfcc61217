import Model
import Platform

/// Reads pictures as their files hold them, and remembers the latest few, since MPD clients fetch a picture in many small chunks.
@EventLoop
public final class Artwork {
    public enum Place: Hashable, Sendable {
        /// An image file in or near this folder, for that song. The song need not exist.
        case folder(SongURI, song: SongURI)
        /// Inside this audio file.
        case file(FileReference)
    }

    private static let cacheBytes = 32 << 20
    private static let cacheCount = 16
    private static let cacheTime = Duration.seconds(30)

    private let library: Library
    /// The most recently used comes last.
    private var cache: [(place: Place, picture: Picture)] = []
    private var expiry: Task<Void, Never>?
    private var lastUse = ContinuousClock.now

    public init(library: Library) { self.library = library }

    /// A transfer's first chunk reads the file, so it always shows the picture as it is now.
    /// `rule` decides about an image file outside the library.
    public func picture(at place: Place, isFirstChunk: Bool, rule: FileRule?) async throws -> Picture? {
        // What one local client may read outside the library, another may not.
        let isShared = if case .folder(let uri, _) = place { !uri.isAbsolute } else { true }
        let remembered = cache.firstIndex { $0.place == place }.map { cache.remove(at: $0).picture }
        guard let picture = isFirstChunk || remembered == nil ? try await load(place, rule: rule) : remembered
        else {
            return nil
        }
        if isShared { remember(picture, at: place) }
        return picture
    }

    private func load(_ place: Place, rule: FileRule?) async throws -> Picture? {
        switch place {
        case .file(let file):
            return try await library.picture(in: file)
        case .folder(let folder, let song):
            let finder = CoverFinder(library: library)
            for cover in try await finder.covers(for: folder, album: finder.album(of: song, in: folder)) {
                if var picture = try await library.image(cover, { try $0.reference(to: cover, rule: rule) }) {
                    picture.file = cover
                    return picture
                }
            }
            return nil
        }
    }

    private func remember(_ picture: Picture, at place: Place) {
        cache.removeAll { $0.place == place }
        cache.append((place, picture))
        while cache.count > Self.cacheCount
            || cache.count > 1 && cache.reduce(0, { $0 + $1.picture.data.count }) > Self.cacheBytes
        {
            cache.removeFirst()
        }
        lastUse = .now
        expiry =
            expiry
            ?? Task {
                while lastUse + Self.cacheTime > .now { try? await Task.sleep(until: lastUse + Self.cacheTime) }
                cache = []
                expiry = nil
            }
    }
}

extension Library {
    private static let largestImageFile = 64 << 20

    /// The content of an image file, which `reference` names. Nil if it cannot be opened.
    func image(_ uri: SongURI, _ reference: @escaping @Sendable (SourceMap) throws -> FileReference) async throws
        -> Picture?
    {
        try await runBlocking(on: music.disk(holding: uri), atMost: Self.patience) { [music] in
            guard let file = try? music.open(reference(music)) else { return nil }
            return Picture(mimeType: nil, data: try file.readAll(limit: Self.largestImageFile))
        }
    }
}
