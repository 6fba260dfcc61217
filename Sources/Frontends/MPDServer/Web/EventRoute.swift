import HTTP
import MPDProtocol
import Model
import Platform
import Service

/// `GET /events`: server-sent events, each with the names that `idle` would report.
@EventLoop
struct EventRoute {
    /// Proxies end a response that stays silent for a minute or so.
    private static let heartbeat = Duration.seconds(25)

    let server: Server

    func answer(_ request: HTTPRequest) async -> HTTPResponse {
        let session: Session
        do {
            session = try await server.service.listeningSession(
                for: request.peer, ticket: request.argument("ticket"), browser: LoginCookie(of: request).token)
            try session.require(.read)
        } catch {
            return HTTPResponse(.forbidden, "This needs a password; log in first")
        }
        let room = request.argument("room").map { Text($0) } ?? Rooms.standardName
        let body = HTTPResponse.Body.events { try await send(to: $0, as: session.user.id, in: room) }
        return HTTPResponse(headers: ["Content-Type": "text/event-stream"], body: body)
    }

    private func send(to writer: ResponseWriter, as user: UserID, in room: Text) async throws {
        // Changes add up while the browser is slow to read, so that it costs no memory.
        var pending: Changes = []
        let (wakeUps, waker) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let subscription = server.notices.listen { notice in
            guard notice.room ?? room == room, notice.user ?? user == user else { return }
            pending.formUnion(notice.changes)
            waker.yield()
        }
        let heartbeats = Task {
            while true {
                try await Task.sleep(for: Self.heartbeat)
                waker.yield()
            }
        }
        defer {
            heartbeats.cancel()
            withExtendedLifetime(subscription) {}
        }

        try await writer.write(ArraySlice("data:\n\n".utf8))
        for await _ in wakeUps {
            let names = exchange(&pending, with: []).names
            let line = names.isEmpty ? ":" : names.reduce("data:") { "\($0) \($1)" }
            try await writer.write(ArraySlice((line + "\n\n").utf8))
        }
    }
}

extension Server {
    /// The MPD protocol for a browser.
    public func routes(under policy: SameOriginPolicy) -> [Route] {
        let commands = CommandRoute(server: self)
        let events = EventRoute(server: self)
        return [
            Route(.exactly("/commands"), methods: ["POST"]) { await commands.answer($0) },
            Route(.exactly("/events")) { await events.answer($0) },
        ].map { policy.protect($0) }
    }
}
