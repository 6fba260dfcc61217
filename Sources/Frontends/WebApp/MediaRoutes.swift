import HTTP
import Model
import Platform
import Service

/// Covers and sound of the library's songs, and the sound of stations.
@EventLoop
struct MediaRoutes {
    /// The page's own placeholder shows through it.
    private static let noCover = HTTPResponse(
        headers: ["Content-Type": "image/svg+xml", "Cache-Control": "private, max-age=60"],
        body: .bytes(Array(#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#.utf8)))

    let service: Service

    var all: [Route] {
        [
            route("/cover", cover),
            route("/audio", audio),
            route("/radio", radio),
            route("/audio.wav") { request, media in
                HTTPResponse(sending: try await media.wave(of: media.song(request.songURI)), for: request)
            },
        ]
    }

    private func route(_ path: String, _ answer: @escaping @EventLoop (HTTPRequest, Media) async throws -> HTTPResponse)
        -> Route
    {
        Route(.exactly(path)) { @EventLoop request in
            let session: Session
            do { session = try await service.listeningSession(for: request) } catch {
                return HTTPResponse(ServiceError(error), at: path)
            }
            do { return try await answer(request, session.media) } catch {
                return HTTPResponse(session.explain(error), at: path)
            }
        }
    }

    private func cover(_ request: HTTPRequest, _ media: Media) async throws -> HTTPResponse {
        let subject = try await subject(of: request, media)
        let edge = request.argument("edge").flatMap { Int($0) }
        let jpeg: [UInt8]? =
            switch subject {
            case .artist(let id): try await media.portraitOrCover(of: id, edge: edge)
            case let subject?: try await media.cover(of: subject, edge: edge)
            case nil: nil
            }
        guard let jpeg else { return Self.noCover }
        return HTTPResponse(
            headers: ["Content-Type": "image/jpeg", "Cache-Control": "private, max-age=3600"], body: .bytes(jpeg))
    }

    /// Nil for a song that is not in the library. No album or artist has the id 0.
    private func subject(of request: HTTPRequest, _ media: Media) async throws -> PictureSubject? {
        if let id = request.argument("album") { return .album(AlbumID(rawValue: Int(id) ?? 0)) }
        if let id = request.argument("artist") { return .artist(ArtistID(rawValue: Int(id) ?? 0)) }
        do { return .song(try await media.song(request.songURI)) } catch {
            guard (error as? ServiceError)?.kind == .notFound else { throw error }
            return nil
        }
    }

    /// The song's file, unless `format` or `kilobits` asks for something else.
    private func audio(_ request: HTTPRequest, _ media: Media) async throws -> HTTPResponse {
        let song = try await media.song(request.songURI)
        let codec = try request.argument("format") { Encoding.Codec(named: $0) }
        let limit = try request.argument("kilobits") { Int($0) }
        let hasWishes = codec != nil || limit != nil
        let encoding = hasWishes ? Encoding.choose(for: song, codec: codec, limit: limit) : nil
        return HTTPResponse(sending: try await media.audio(of: song, as: encoding), for: request)
    }

    /// A page may load nothing from elsewhere, and a browser plays few of the ways in which stations broadcast.
    private func radio(_ request: HTTPRequest, _ media: Media) async throws -> HTTPResponse {
        let limit = try request.argument("kilobits") { Int($0) }
        return HTTPResponse(sending: try await media.relay(request.songURI, kilobits: limit), for: request)
    }
}

extension HTTPRequest {
    fileprivate var songURI: SongURI { SongURI(Text(argument("uri") ?? "")) }

    fileprivate func argument<Value>(_ name: String, parse: (String) -> Value?) throws -> Value? {
        guard let text = argument(name) else { return nil }
        guard let value = parse(text) else {
            throw ServiceError(.notFound, "There is no audio for this value of \(name)")
        }
        return value
    }
}

extension Service {
    func listeningSession(for request: HTTPRequest) async throws -> Session {
        try await listeningSession(
            for: request.peer, ticket: request.argument("ticket"), browser: LoginCookie(of: request).token)
    }
}
