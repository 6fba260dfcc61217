import Model
import PlaylistFormats

/// Finds out what lies behind a URL.
public enum NetworkSource {
    private static let playlistTimeLimit = Duration.seconds(10)
    /// How many addresses are tried for one song, over all the playlists that lead to it.
    private static let attemptLimit = 10

    /// The streams that a playlist names, or nil if this is no playlist. An HLS list is one stream. Blocks.
    public static func playlist(at address: SongURI) throws -> [PlaylistEntry]? {
        let connection = try HTTPConnection(address, in: StreamSession(timeLimit: playlistTimeLimit))
        switch try content(of: connection) {
        case .sound: return nil
        case .hls: return [PlaylistEntry(location: address.text)]
        case .playlist(let entries): return entries
        }
    }

    /// With `keepsDSD`, a file of DSD yields its own bits.
    static func open(_ address: SongURI, keepsDSD: Bool) throws -> any AudioDecoder {
        let session = try StreamSession()
        var candidates = [address]
        var seen = Set<SongURI>()
        var failure: any Error = AudioError("The playlist names no stream, or only other playlists")
        // A station's playlist names the same programme on several servers, so the first that works is played.
        while seen.count < attemptLimit, let candidate = candidates.popLast() {
            guard seen.insert(candidate).inserted else { continue }
            do {
                session.allowance = StreamAllowance()
                let connection = try HTTPConnection(candidate, in: session)
                switch try content(of: connection) {
                case .sound: return try StreamDecoder(candidate, connection: connection, keepsDSD: keepsDSD)
                case .hls: return try StreamDecoder(candidate, connection: connection, isHLS: true)
                case .playlist(let entries):
                    candidates += entries.reversed().map { SongURI($0.location) }
                }
            } catch {
                failure = error
            }
        }
        throw failure
    }

    private enum Content {
        case sound, hls
        case playlist([PlaylistEntry])
    }

    private static func content(of connection: HTTPConnection) throws -> Content {
        let head = try connection.peek(256)
        let location = connection.location
        guard let format = PlaylistFormat(head: head, contentType: connection.contentType, address: location) else {
            return .sound
        }
        let body = try connection.peekList()
        return PlaylistFormat.isHLS(body) ? .hls : .playlist(try format.streams(in: body, from: location))
    }
}
