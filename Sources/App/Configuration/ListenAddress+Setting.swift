import Platform

extension ListenAddress {
    static let standardPort: UInt16 = 6600
    static let standardWebPort: UInt16 = 6680
    static let standardHTTPSPort: UInt16 = 6681
    /// The size of `sun_path`, less its terminator.
    private static let longestSocketPath = 107

    /// Reads `--listen` or `bind_to_address`. `port` applies where the value names none.
    init(_ setting: Setting, port: UInt16, folders: UserFolders) throws(ConfigurationError) {
        let value = setting.value
        if value.hasPrefix("@") || value.hasPrefix("~") || value.contains("/") {
            let name = value.hasPrefix("@") ? value : try setting.path(in: folders).description
            guard name.utf8.count <= Self.longestSocketPath else {
                throw setting.error("names a socket of more than \(Self.longestSocketPath) bytes; use a shorter path")
            }
            self = .socket(name)
            return
        }

        let (host, portText) = Self.splitPort(from: value[...])
        guard !host.isEmpty, !host.contains(where: { $0.isWhitespace || "[],".contains($0) }),
            let port = portText.map({ UInt16($0) }) ?? port, port > 0
        else { throw setting.mismatch(#""any", one address such as "192.168.1.5" or "[::1]:6600", or a socket path"#) }
        self = ListenAddress(host: host, port: port)
    }

    static func splitPort(from address: Substring) -> (host: Substring, port: Substring?) {
        if address.hasPrefix("["), address.hasSuffix("]") { return (address.dropFirst().dropLast(), nil) }
        guard let colon = address.lastIndex(of: ":") else { return (address, nil) }
        let host = address[..<colon]
        let port = address[colon...].dropFirst()
        if host.hasPrefix("["), host.hasSuffix("]") { return (host.dropFirst().dropLast(), port) }
        // Without brackets, every colon of an IPv6 address is its own.
        return host.contains(":") ? (address, nil) : (host, port)
    }
}
