/// What a client may do.
public struct Permissions: OptionSet, Hashable, Sendable {
    public let rawValue: UInt8
    public init(rawValue: UInt8) { self.rawValue = rawValue }

    public static let read = Permissions(rawValue: 1)
    public static let add = Permissions(rawValue: 2)
    public static let player = Permissions(rawValue: 4)
    public static let control = Permissions(rawValue: 8)
    public static let admin = Permissions(rawValue: 16)
    public static let all: Permissions = [.read, .add, .player, .control, .admin]

    /// As the settings spell them.
    public var names: [Text] {
        let known: [(Permissions, Text)] = [
            (.read, "read"), (.add, "add"), (.player, "player"), (.control, "control"), (.admin, "admin"),
        ]
        return known.filter { contains($0.0) }.map(\.1)
    }
}

/// The settings that decide who gets in.
public struct AccessRules: Equatable, Sendable {
    /// What the addresses of a subnet may do without a password.
    public struct Hosts: Equatable, Sendable {
        public let subnet: Subnet
        public let permissions: Permissions

        public init(_ subnet: Subnet, _ permissions: Permissions) {
            self.subnet = subnet
            self.permissions = permissions
        }
    }

    public var passwords: [Text: Permissions] = [:]
    /// `default_permissions`.
    public var standard: Permissions?
    /// `local_permissions`, for the Unix socket.
    public var local: Permissions?
    /// `host_permissions`, in the order of their lines.
    public var hosts: [Hosts] = []

    public init() {}
}
