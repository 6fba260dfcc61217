import Glibc
import Model
import Platform

/// Keeps thumbnails across restarts, a file each. Past its limit, those that have gone unused for longest are deleted.
///
/// Any of them can be made again, so nothing is synced, and a failure only means that it is.
public actor ThumbnailStore {
    /// What a file takes on most disks at least.
    private static let blockSize = 4096

    private let executor = QueueExecutor(label: "rondo.thumbnails")
    private let folder: FilePath
    private let limit: Int
    /// In bytes. Nil until the first write.
    private var size: Int?

    public nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    public init(in dataFolder: FilePath, limit: Int = 512 << 20) {
        folder = dataFolder.appending("thumbnails")
        self.limit = limit
    }

    public func jpeg(for key: UInt64) -> [UInt8]? {
        guard let file = try? File(reading: path(for: key)), let jpeg = try? file.readAll(limit: limit) else {
            return nil
        }
        // A power cut may have left it short, or filled with zeros.
        guard jpeg.starts(with: [0xFF, 0xD8]), jpeg.suffix(2) == [0xFF, 0xD9] else { return nil }
        futimens(file.descriptor, nil)
        return jpeg
    }

    public func keep(_ jpeg: [UInt8], for key: UInt64) {
        do {
            // A data folder that has been deleted is not to come back.
            _ = folder.withCString { mkdir($0, 0o700) }
            let before = try size ?? trim(to: limit)
            try File(path(for: key), flags: O_WRONLY | O_CREAT | O_TRUNC, mode: 0o600).write(jpeg)
            let after = before + Self.sizeOnDisk(jpeg.count)
            size = after > limit ? try trim(to: limit * 3 / 4) : after
        } catch {
            Log.debug("A thumbnail is not kept: \(error)")
        }
    }

    private func path(for key: UInt64) -> FilePath { folder.appending(FilePath(String(key, radix: 36) + ".jpg")) }

    /// Returns the size of what is left.
    private func trim(to target: Int) throws -> Int {
        let files = try folder.items().compactMap { item in
            (try? item.status.get()).map { (name: item.name, status: $0) }
        }
        var total = files.reduce(0) { $0 + Self.sizeOnDisk($1.status.size) }
        for file in files.sorted(by: { $0.status.modified < $1.status.modified }) where total > target {
            try folder.appending(file.name).remove()
            total -= Self.sizeOnDisk(file.status.size)
        }
        return total
    }

    private static func sizeOnDisk(_ size: Int) -> Int { (size + blockSize - 1) / blockSize * blockSize }
}
