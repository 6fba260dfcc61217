import HTTP
import MPDProtocol
import Model
import Platform
import Service

/// `POST /commands`: runs the body's lines as one command list.
@EventLoop
struct CommandRoute {
    private static let plainText = ["Content-Type": "text/plain; charset=utf-8"]

    let server: Server

    func answer(_ request: HTTPRequest) async -> HTTPResponse {
        let login: Session?
        do { login = try await loggedInSession(for: request) } catch {
            Log.warning("Failed to check a login: \(error)")
            return HTTPResponse(.internalError, "The server's log says what went wrong")
        }
        // Its commands must not run as a guest's, who acts as the owner.
        if login == nil, request.header("Rondo-Proof") != nil {
            var response = HTTPResponse(.forbidden, "This login has ended")
            response.headers["Rondo-Login"] = "ended"
            return response
        }
        guard let session = login ?? server.service.session(for: request.peer) else {
            return HTTPResponse(.forbidden, "This address may not connect")
        }
        var headers = Self.plainText
        if let password = request.header("Rondo-Password").flatMap({ Text(hexadecimal: $0) }) {
            do { try await session.logIn(with: password) } catch {
                var reply = Reply()
                reply.failure(Ack(session.explain(error)), command: "password", index: 0)
                return HTTPResponse(headers: headers, body: .bytes(Array(reply.bytes)))
            }
            headers["Rondo-Ticket"] = session.ticket
        }
        if request.acceptsGzip { headers["Content-Encoding"] = "gzip" }
        let body = HTTPResponse.Body.stream(size: nil) { try await run(request, as: session, writingTo: $0) }
        return HTTPResponse(headers: headers, body: body)
    }

    private func loggedInSession(for request: HTTPRequest) async throws -> Session? {
        guard let token = LoginCookie(of: request).token, let proof = request.header("Rondo-Proof") else { return nil }
        return try await server.service.session(for: request.peer, browser: token, proof: Text(proof))
    }

    private func run(_ request: HTTPRequest, as session: Session, writingTo writer: ResponseWriter) async throws {
        let destination = ResponseDestination(writer, encoder: request.acceptsGzip ? try GzipEncoder() : nil)
        let client = Client(server: server, session: session, destination: destination)
        client.preferences.namesCures = request.header("Rondo-Needs") != nil
        let list = CommandList(for: client)
        defer { list.discard() }
        await server.serve(client) {
            do {
                try fill(list, from: request.body)
                try await CommandListRun(list, for: client).run(marksEachReply: true)
            } catch {
                if let ack = error as? Ack { client.reply.failure(ack, command: "", index: 0) }
            }
            destination.isAtEnd = true
            // The browser may have gone already.
            try? await client.flush()
        }
    }

    private func fill(_ list: CommandList, from body: [UInt8]) throws(Ack) {
        for line in body.split(separator: 0x0A) {
            let trimmed = try Request.trimmed(line)
            if !trimmed.isEmpty { try list.append(trimmed) }
        }
    }
}

@EventLoop
private final class ResponseDestination: ReplyDestination {
    private let writer: ResponseWriter
    private let encoder: GzipEncoder?
    private var unsent: ArraySlice<UInt8> = []
    /// Whether the next bytes are the last.
    var isAtEnd = false

    init(_ writer: ResponseWriter, encoder: GzipEncoder?) {
        self.writer = writer
        self.encoder = encoder
    }

    var unsentBytes: Int { unsent.count }

    func send(_ plain: ArraySlice<UInt8>) {
        let bytes = encoder?.encode(Array(plain), isLast: isAtEnd)[...] ?? plain
        if unsent.isEmpty { unsent = bytes } else { unsent += bytes }
    }

    func drain() async throws(ConnectionEnded) {
        do { try await writer.write(unsent) } catch { throw ConnectionEnded() }
        unsent = []
    }
}
