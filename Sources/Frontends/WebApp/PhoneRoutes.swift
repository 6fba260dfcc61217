import CQREncode
import Cryptography
import HTTP
import Model
import Platform
import Service

/// What the page needs to connect a phone, besides the password.
struct PhoneRoutes: Sendable {
    private static let longestText = 300

    let service: Service
    let access: WebApp.Access

    /// They take POST, which keeps the text of a code out of a proxy's log.
    var all: [Route] {
        [
            route("/phone/addresses") { _ in addresses },
            route("/phone/https") { _ in https },
            route("/phone/qr") { Self.code(of: $0.body) },
        ]
    }

    /// The authority's certificate, which is no secret.
    var certificate: Route {
        Route(.exactly("/certificate")) { _ in
            guard let authority = access.authority else {
                return HTTPResponse(.notFound, "This server makes no certificates of its own")
            }
            do {
                let der = try await runBlocking { try authority.certificate() }
                // iOS offers to install it only if it is not an attachment.
                let headers = [
                    "Content-Type": "application/x-x509-ca-cert", "Content-Disposition": "inline; filename=rondo.crt",
                ]
                return HTTPResponse(headers: headers, body: .bytes(der))
            } catch {
                return HTTPResponse(logging: error, at: "/certificate")
            }
        }
    }

    /// Those at which other machines reach the web port, one a line. Those with TLS come last.
    private var addresses: HTTPResponse {
        let lines = [("http://", access.plain), ("https://", access.secure)].flatMap { scheme, sockets in
            sockets.filter(\.isPublic).flatMap(\.authorities).filter { !$0.hasPrefix("localhost:") }.map { scheme + $0 }
        }
        return HTTPResponse(.ok, lines.joined(separator: "\n"))
    }

    /// The port, if there is one, and the fingerprint of the authority, if a device must install that.
    private var https: HTTPResponse {
        do {
            let fingerprint = try access.authority.map { try Digest.sha256.of($0.certificate()).hexadecimal }
            let lines = [access.secure.first?.port.map { "port: \($0)" }, fingerprint.map { "authority: \($0)" }]
            return HTTPResponse(.ok, lines.compactMap(\.self).joined(separator: "\n"))
        } catch {
            return HTTPResponse(logging: error, at: "/phone/https")
        }
    }

    private func route(_ path: String, _ answer: @escaping @Sendable (HTTPRequest) -> HTTPResponse) -> Route {
        Route(.exactly(path), methods: ["POST"]) { request in
            await mayRead(request) ? answer(request) : HTTPResponse(.forbidden, "This needs a password; log in first")
        }
    }

    @EventLoop private func mayRead(_ request: HTTPRequest) async -> Bool {
        // Whatever the error, the peer is not admitted.
        let session = try? await service.listeningSession(for: request)
        return session?.permissions.contains(.read) == true
    }

    /// A line for each row, with 1 for a dark square.
    private static func code(of text: [UInt8]) -> HTTPResponse {
        guard (1...longestText).contains(text.count) else {
            return HTTPResponse(.contentTooLarge, "A code takes 1 to \(longestText) bytes")
        }
        var squares = [UInt8](repeating: 0, count: Int(rondo_qr_longest_side * rondo_qr_longest_side))
        let side = Int(rondo_qr_encode(text, Int32(text.count), &squares))
        guard side > 0 else { return HTTPResponse(.unavailable, "Failed to make a QR code (install libqrencode4)") }
        let rows = Array(squares.prefix(side * side)).batches(of: side).map { $0.map { String($0) }.joined() }
        return HTTPResponse(.ok, rows.joined(separator: "\n"))
    }
}
