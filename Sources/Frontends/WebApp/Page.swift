import CWebPage
import HTTP
import Model

/// The page's files, which are part of the program.
///
/// They are served under a folder that is named for their content, so that a browser keeps them for good and never
/// mixes two versions. At their plain paths, where the page itself and its worker must be, it asks each time.
enum Page {
    private static let types: [Text: String] = [
        "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8",
        "webmanifest": "application/manifest+json", "svg": "image/svg+xml", "png": "image/png",
    ]

    private static var files: UnsafeBufferPointer<PageFile> {
        UnsafeBufferPointer(start: rondo_page_files, count: rondo_page_file_count)
    }

    private static let version = String(StableHash(files.flatMap { Array($0.path.utf8) + $0.content }).value, radix: 36)

    static func file(for request: HTTPRequest) -> HTTPResponse {
        if request.path == "/version" { return HTTPResponse(.ok, version) }
        let folder = "/v/\(version)/"
        let isVersioned = request.path.hasPrefix(folder)
        let name = request.path == "/" ? "index.html" : String(request.path.dropFirst(isVersioned ? folder.count : 1))
        guard let file = files.first(where: { $0.path == name }), let type = types[SongURI(Text(name)).suffix] else {
            return HTTPResponse(.notFound, "No such page")
        }
        // It is weak, since it also stands for the compressed file.
        let tag = "W/\"\(version)\""
        var headers = [
            "Content-Type": type, "ETag": tag, "Vary": "Accept-Encoding",
            "Cache-Control": isVersioned ? "max-age=31536000, immutable" : "no-cache",
        ]
        if request.header("If-None-Match") == tag {
            return HTTPResponse(.notModified, headers: headers, body: .bytes([]))
        }
        var bytes = ["index.html", "worker.js"].contains(name) ? filledIn(file.content) : file.content
        // Without the memory to compress it, the file is as good.
        if request.acceptsGzip, type != "image/png", let encoder = try? GzipEncoder(isThorough: true) {
            bytes = encoder.encode(bytes, isLast: true)
            headers["Content-Encoding"] = "gzip"
        }
        return HTTPResponse(headers: headers, body: .bytes(bytes))
    }

    private static func filledIn(_ template: [UInt8]) -> [UInt8] {
        template.replacing("{{version}}".utf8, with: version.utf8)
            .replacing("{{files}}".utf8, with: files.map(\.path).joined(separator: " ").utf8)
    }
}

extension PageFile {
    fileprivate var path: String { String(cString: name) }
    fileprivate var content: [UInt8] { Array(UnsafeBufferPointer(start: bytes, count: size)) }
}
