import Platform

/// Keeps other sites' pages away from routes at which a browser has rights by its address alone.
public struct SameOriginPolicy: Sendable {
    /// The page loads and reaches nothing but this server, and no other site can frame it or use its files.
    private static let protections = [
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "media-src 'self' blob:; connect-src 'self'; manifest-src 'self'; worker-src 'self'; "
            + "base-uri 'none'; form-action 'none'; "
            + "frame-ancestors 'none'; require-trusted-types-for 'script'",
        "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
    ]

    private let otherNames: [String]

    /// `hostNames` are names for this machine besides its own, in lower case.
    public init(hostNames: [String]) { otherNames = hostNames }

    /// All by which a browser may ask for this machine, besides its own addresses.
    public var hostNames: [String] {
        let own = SocketAddress.hostName.lowercased()
        let short = String(own.prefix { $0 != "." })
        return otherNames + ["localhost", own, short, short + ".local"]
    }

    /// With `allowsLinks`, a link on another site may lead there. That suits the page, but nothing behind it.
    public func protect(_ route: Route, allowsLinks: Bool = false) -> Route {
        var protected = route
        protected.handler = { request in
            var response =
                if let reason = objection(to: request, allowsLinks: allowsLinks) {
                    HTTPResponse(.forbidden, reason)
                } else {
                    await route.handler(request)
                }
            response.headers.merge(Self.protections) { _, protection in protection }
            response.headers.merge(["Cache-Control": "no-store"]) { own, _ in own }
            return response
        }
        return protected
    }

    private func objection(to request: HTTPRequest, allowsLinks: Bool) -> String? {
        // Another site's name can be made to point at this machine, and its pages would then count as ours.
        guard let host = request.header("Host"), namesThisMachine(host) else {
            return "This is not a name of the server's machine; add it to the setting web_hosts"
        }
        // A browser sends `Origin` with every POST.
        let hasOurOrigin =
            if let origin = request.header("Origin") {
                origin == "http://" + host || origin == "https://" + host
            } else {
                request.method != "POST"
            }
        let isFromOurSite = ["same-origin", "none"].contains(request.header("Sec-Fetch-Site") ?? "none")
        return hasOurOrigin && (isFromOurSite || allowsLinks) ? nil : "Only the remote's own page may ask this"
    }

    private func namesThisMachine(_ header: String) -> Bool {
        let isBracketed = header.hasPrefix("[")
        let host = header.dropFirst(isBracketed ? 1 : 0).prefix { $0 != (isBracketed ? "]" : ":") }.lowercased()
        if let ip = SocketAddress.ip(parsing: host) {
            return hostNames.contains(host) || Peer.network(ip: ip).isOnThisMachine
        }
        return hostNames.contains { [$0, $0 + "."].contains(host) }
    }
}
