import Model

/// The cookie in which a browser keeps its login, where no script can read it.
public struct LoginCookie: Sendable {
    /// The longest that browsers allow, in seconds.
    private static let lifetime = 400 * 86400

    private let request: HTTPRequest

    public init(of request: HTTPRequest) { self.request = request }

    public var token: Text? {
        let cookies = (request.header("Cookie") ?? "").split(separator: ";").map { $0.drop { $0 == " " } }
        return cookies.first { $0.hasPrefix(name + "=") }.map { Text(String($0.dropFirst(name.count + 1))) }
    }

    /// The value of `Set-Cookie` that stores this token, or with nil removes the cookie.
    public func header(setting token: Text?) -> String {
        // Behind a proxy, only the page's origin tells whether the browser uses TLS.
        let isSecure = request.header("Origin")?.hasPrefix("https:") == true
        let attributes =
            ["Max-Age=\(token == nil ? 0 : Self.lifetime)", "HttpOnly", "SameSite=Strict"]
            + (isSecure ? ["Secure"] : [])
        return (["\(name)=\(token ?? "")"] + attributes).joined(separator: "; ")
    }

    /// Each port has a login of its own, as it has its own storage.
    private var name: String {
        let port = (request.header("Host") ?? "").split(separator: ":").dropFirst().last.flatMap { UInt16($0) }
        return port.map { "rondo-\($0)" } ?? "rondo"
    }
}
