/// A range of IP addresses. An address is 4 or 16 bytes, in network order.
public struct Subnet: Equatable, Sendable {
    private static let loopback = [
        Subnet([127, 0, 0, 0], prefix: 8), Subnet([UInt8](repeating: 0, count: 15) + [1], prefix: 128),
    ]

    /// Private, carrier-grade (which mesh VPNs use), link-local and unique local addresses.
    public static let nonPublic =
        loopback + [
            Subnet([10, 0, 0, 0], prefix: 8), Subnet([172, 16, 0, 0], prefix: 12),
            Subnet([192, 168, 0, 0], prefix: 16),
            Subnet([100, 64, 0, 0], prefix: 10), Subnet([169, 254, 0, 0], prefix: 16),
            Subnet([0xFC] + [UInt8](repeating: 0, count: 15), prefix: 7),
            Subnet([0xFE, 0x80] + [UInt8](repeating: 0, count: 14), prefix: 10),
        ]

    public let address: [UInt8]
    /// How many leading bits the members share with `address`.
    public let prefix: Int

    public init(_ address: [UInt8], prefix: Int) {
        self.address = address
        self.prefix = prefix
    }

    public init(_ address: [UInt8], mask: [UInt8]) {
        self.init(address, prefix: mask.reduce(0) { $0 + $1.nonzeroBitCount })
    }

    /// That one address.
    public init(only address: [UInt8]) { self.init(address, prefix: 8 * address.count) }

    /// The prefix as an address with that many leading ones.
    public var mask: [UInt8] {
        address.indices.map { UInt8(truncatingIfNeeded: 0xFF00 >> min(8, max(0, prefix - 8 * $0))) }
    }

    public static func isLoopback(_ ip: [UInt8]) -> Bool { loopback.contains { $0.contains(ip) } }

    /// Whether the address is on the local network: a private one, or on a subnet that this machine is attached to.
    public static func isNearby(_ ip: [UInt8], attached: () -> [Subnet]) -> Bool {
        nonPublic.contains { $0.contains(ip) } || attached().contains { $0.contains(ip) }
    }

    public func contains(_ ip: [UInt8]) -> Bool {
        ip.count == address.count
            && (0..<prefix).allSatisfy { bit in (ip[bit / 8] ^ address[bit / 8]) & (0x80 >> (bit % 8)) == 0 }
    }
}
