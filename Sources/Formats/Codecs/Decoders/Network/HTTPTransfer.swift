import CCurl
import Model
import Platform

/// One GET, through libcurl. FFmpeg's own client checks host names only in some builds, and has one error for an unknown
/// host, a bad certificate and a redirect loop.
final class HTTPTransfer {
    private static let longestSilence = Duration.seconds(10)
    private static let mostHeaders = 256

    /// Those of the last response, by their names in lower case.
    private(set) var headers: [Text: Text] = [:]
    /// Such as "404 Not Found".
    private(set) var status: Text = ""

    private let session: StreamSession
    private var fetch: OpaquePointer?
    private var state = FetchState.running
    private var unread: ArraySlice<UInt8> = []
    private var lastArrival = ContinuousClock.now
    /// Callbacks cannot throw.
    private var failure: (any Error)?

    /// Waits for the headers, and for the body to begin or end.
    init(_ address: SongURI, from offset: Int, to end: Int?, in session: StreamSession) throws {
        self.session = session
        guard address.isStream else { throw AudioError("Only http and https addresses can be fetched") }
        let range = "\(offset)-" + (end.map { String($0 - 1) } ?? "")
        do { try start(address, range: range, unpacks: true) } catch  where state == .wrongEncoding {
            // Hosts of podcasts put the likes of "UTF-8" and "binary" there.
            try start(address, range: range, unpacks: false)
        }
    }

    deinit { rondo_fetch_close(fetch) }

    private func start(_ address: SongURI, range: String, unpacks: Bool) throws {
        try session.allowance.spendRequest()
        rondo_fetch_close(fetch)
        state = .running
        status = ""
        fetch = rondo_fetch_start(
            session.handle, Self.spelling(of: address), range, unpacks,
            { HTTPTransfer.receive($0, count: $2, for: $3, with: HTTPTransfer.takeHeader) },
            { HTTPTransfer.receive($0, count: $2, for: $3, with: HTTPTransfer.takeBody) },
            Unmanaged.passUnretained(self).toOpaque())
        guard fetch != nil else { throw AudioError("Failed to start a request") }
        try waitForBody()
    }

    /// The address after redirects.
    var location: SongURI? { rondo_fetch_location(fetch).map { SongURI(Text(String(cString: $0))) } }

    /// Waits for at least one byte, and returns none at the end.
    func read(atMost count: Int) throws -> ArraySlice<UInt8> {
        try waitForBody()
        let bytes = unread.prefix(count)
        unread = bytes.count < unread.count ? unread.dropFirst(count) : []
        return bytes
    }

    private func waitForBody() throws {
        lastArrival = .now
        while unread.isEmpty, state == .running {
            try session.checkWait()
            state = InputActivity.waiting { rondo_fetch_advance(fetch) }
            guard unread.isEmpty, state == .running else { break }
            guard lastArrival.duration(to: .now) < Self.longestSilence else { throw AudioError.timedOut }
            rondo_fetch_wait(fetch, 100)
        }
        if unread.isEmpty, let error = failure ?? endingError { throw error }
    }

    private var endingError: (any Error)? {
        let cause = String(cString: rondo_fetch_cause(fetch))
        switch state {
        case .running, .complete: return nil
        case .errorStatus: return AudioError("Server returned \(status)")
        case .unknownHost: return AudioError("The host is unknown (\(cause))")
        case .untrusted: return AudioError("The server's certificate is not trusted (\(cause))")
        case .redirectLoop: return AudioError("The server redirects in a loop")
        case .notHTTP: return AudioError("The server answers with, or redirects to, something other than HTTP")
        case .cutShort: return AudioError.connectionLost
        case .broken:
            // A server that gives no size ends by closing, and many do that rudely.
            let hasOpenEnd = status.hasPrefix("2") && headers["content-length"] == nil
            return hasOpenEnd ? nil : AudioError.connectionLost
        case .wrongEncoding, .failed: return AudioError(cause)
        }
    }

    private static func receive(
        _ start: UnsafeMutablePointer<CChar>?, count: Int, for context: UnsafeMutableRawPointer?,
        with take: (HTTPTransfer) -> (UnsafeRawBufferPointer) throws -> Void
    ) -> Int {
        let transfer = Unmanaged<HTTPTransfer>.fromOpaque(context!).takeUnretainedValue()
        transfer.lastArrival = .now
        do {
            try transfer.session.allowance.spend(bytes: count)
            try take(transfer)(UnsafeRawBufferPointer(start: start, count: count))
            return count
        } catch {
            transfer.failure = error
            return 0
        }
    }

    private func takeBody(_ bytes: UnsafeRawBufferPointer) { unread.append(contentsOf: bytes) }

    private func takeHeader(_ line: UnsafeRawBufferPointer) throws {
        func text(_ bytes: Slice<UnsafeRawBufferPointer>) -> Text {
            let end = bytes.lastIndex { $0 > UInt8(ascii: " ") }.map { $0 + 1 } ?? bytes.startIndex
            return Text(String(decoding: bytes[..<end].drop { $0 <= UInt8(ascii: " ") }, as: UTF8.self))
        }
        if line.starts(with: "HTTP/".utf8) || line.starts(with: "ICY ".utf8) {
            // A redirect or a login has taken another request.
            if !status.isEmpty { try session.allowance.spendRequest() }
            status = text(line.drop { $0 != " " }).asLine(limit: 80)
            headers = [:]
        } else if let colon = line.firstIndex(of: UInt8(ascii: ":")) {
            guard headers.count < Self.mostHeaders else { throw UnplayableStream("The server sends too many headers") }
            headers[text(line[..<colon]).lowercasedASCII] = text(line[(colon + 1)...])
        }
    }

    /// People and playlists leave spaces in addresses, which libcurl refuses.
    private static func spelling(of address: SongURI) -> String {
        String(decoding: address.text.bytes.flatMap { $0 == " " ? $0.percentEncoded : [$0] }, as: UTF8.self)
    }
}
