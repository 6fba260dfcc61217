import HTTP
import Model
import Platform
import Service

/// Trades a password for a cookie, and takes that back.
@EventLoop
struct LoginRoutes {
    let service: Service

    var all: [Route] { [route("/login", logIn), route("/logout", logOut)] }

    private func route(_ path: String, _ answer: @escaping @EventLoop (HTTPRequest) async throws -> HTTPResponse)
        -> Route
    {
        Route(.exactly(path), methods: ["POST"]) { @EventLoop request in
            do { return try await answer(request) } catch { return HTTPResponse(ServiceError(error), at: path) }
        }
    }

    /// The body is the password, and that of the answer is the proof.
    private func logIn(_ request: HTTPRequest) async throws -> HTTPResponse {
        let cookie = LoginCookie(of: request)
        let login = try await service.logInBrowser(at: request.peer, with: Text(validating: request.body) ?? "")
        if let former = cookie.token { try await service.logOutBrowser(former) }
        var response = HTTPResponse(.ok, login.proof.string)
        response.headers["Set-Cookie"] = cookie.header(setting: login.token)
        return response
    }

    private func logOut(_ request: HTTPRequest) async throws -> HTTPResponse {
        let cookie = LoginCookie(of: request)
        if let token = cookie.token { try await service.logOutBrowser(token) }
        // The browser's own cache holds covers.
        let headers = ["Set-Cookie": cookie.header(setting: nil), "Clear-Site-Data": "\"cache\""]
        return HTTPResponse(.noContent, headers: headers, body: .bytes([]))
    }
}
