import Glibc
import Library
import Platform
import Testing

@Test func thumbnailsStayWithinTheirLimitAndTheOneInUseStays() async throws {
    let dataFolder = FilePath("/tmp/rondo-thumbnails-\(getpid())")
    let folder = dataFolder.appending("thumbnails")
    try dataFolder.createFolder()
    defer {
        for item in (try? folder.items()) ?? [] { try? folder.appending(item.name).remove() }
        for path in [folder, dataFolder] { _ = path.withCString { rmdir($0) } }
    }
    let jpeg: [UInt8] = [0xFF, 0xD8] + [UInt8](repeating: 7, count: 4000) + [0xFF, 0xD9]
    let store = ThumbnailStore(in: dataFolder, limit: 8 * 4096)
    for key in UInt64(0)..<40 {
        for item in (try? folder.items()) ?? [] {
            _ = folder.appending(item.name).withCString { utimes($0, [timeval(), timeval()]) }
        }
        #expect(await store.jpeg(for: 0) == (key == 0 ? nil : jpeg))
        await store.keep(jpeg, for: key)
        #expect(try folder.items().count <= 8)
    }
    #expect(await ThumbnailStore(in: dataFolder).jpeg(for: 39) == jpeg)
}
