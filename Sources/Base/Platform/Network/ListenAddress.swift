import Model

/// Where a server waits for connections.
public enum ListenAddress: Hashable, Sendable {
    case any(port: UInt16)
    case loopback(port: UInt16)
    case host(String, port: UInt16)
    /// An absolute path, or `@name` in the abstract namespace.
    case socket(String)
    /// A socket for this user alone, left out if another server has it.
    case privateSocketIfFree(FilePath)

    /// A name is not looked up, and counts as one that other machines reach.
    public var isLoopback: Bool {
        switch self {
        case .any: false
        case .host(let host, _): SocketAddress.ip(parsing: host).map(Subnet.isLoopback) ?? false
        case .loopback, .socket, .privateSocketIfFree: true
        }
    }

    /// Nil for a Unix socket.
    public func on(port: UInt16) -> ListenAddress? {
        switch self {
        case .any: .any(port: port)
        case .loopback: .loopback(port: port)
        case .host(let host, _): .host(host, port: port)
        case .socket, .privateSocketIfFree: nil
        }
    }

    /// Knows the names `any` and `localhost`.
    public init(host: some StringProtocol, port: UInt16) {
        self =
            switch host.lowercased() {
            case "any", "*": .any(port: port)
            case "localhost": .loopback(port: port)
            default: .host(String(host), port: port)
            }
    }
}
