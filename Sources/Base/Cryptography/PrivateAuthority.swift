import Model
import Platform
import Synchronization

/// A certificate authority of the server's own, which a phone can trust without trusting it for the rest of the web.
///
/// Only the authority is stored. The servers' certificates are made when they are needed, and again before they expire
/// or when the machine's addresses change.
public final class PrivateAuthority: CertificateSource {
    private struct Issued {
        let credentials: ServerCredentials
        let addresses: [[UInt8]]
        let time: Timestamp
    }

    private static let day: Timestamp = 86400
    /// Apple's systems refuse more than 825 days.
    private static let serverLifetime = 90 * day
    private static let renewalAge = 30 * day
    /// From 2020 to 2070. A machine without a clock may make the authority before it knows the date.
    private static let authorityValidity: ClosedRange<Timestamp> = 1_577_836_800...3_155_760_000

    private let file: FilePath
    private let names: [String]
    private let extraAddresses: [[UInt8]]
    private let issued = Mutex<Issued?>(nil)

    /// `hosts` are this machine's names in lower case, and any addresses by which it is reached besides its own.
    public init(file: FilePath, hosts: [String]) {
        self.file = file
        extraAddresses = hosts.compactMap(SocketAddress.ip(parsing:))
        names = Set(hosts.filter(Self.isDomainName)).sorted()
    }

    /// The authority's certificate as DER, for a device to install.
    public func certificate() throws -> [UInt8] { try issued.withLock { _ in try load().certificate.der } }

    public func credentials() throws -> ServerCredentials { try credentials(at: .now) }

    public func credentials(at now: Timestamp) throws -> ServerCredentials {
        let addresses = (SocketAddress.attachedSubnets().map(\.address) + extraAddresses).filter { address in
            Subnet.nonPublic.contains { $0.contains(address) }
        }
        return try issued.withLock { issued in
            if let issued, issued.addresses == addresses, (0..<Self.renewalAge).contains(now - issued.time) {
                return issued.credentials
            }
            let credentials = try issue(for: addresses, at: now)
            issued = Issued(credentials: credentials, addresses: addresses, time: now)
            return credentials
        }
    }

    /// Each name has a certificate of its own. A device refuses one with any name that its copy of the authority lacks,
    /// so a name that is added later would otherwise spoil the others.
    private func issue(for addresses: [[UInt8]], at now: Timestamp) throws -> ServerCredentials {
        let authority = try load()
        let key = try PrivateKey()
        let pairs = try (["localhost"] + names.filter { $0 != "localhost" }).map { name in
            // A phone's clock may be behind.
            let certificate = try Certificate(
                subject: "rondo server", key: key, valid: now - Self.day...now + Self.serverLifetime)
            try certificate.makeServer(named: [name], at: addresses)
            try certificate.sign(as: authority.certificate, with: authority.key)
            return (chain: try certificate.pem, key: try key.pem)
        }
        return try ServerCredentials(pairs)
    }

    /// For other names, the same key gets a new certificate. Devices with the old one go on trusting the old names.
    private func load() throws -> (certificate: Certificate, key: PrivateKey) {
        let heading = Array("Names: \(names.joined(separator: " "))\n".utf8)
        let stored = file.exists ? try File(reading: file).readAll(limit: 1 << 20) : nil
        let key: PrivateKey
        do { key = try PrivateKey(pem: stored) } catch {
            throw CryptographyError(
                description: "\(file) is damaged; remove it, and rondo makes a new authority: \(error)")
        }
        if let stored, stored.starts(with: heading) { return (try Certificate(pem: stored), key) }

        let subject = "rondo authority " + Array(try key.id.prefix(4)).hexadecimal
        let certificate = try Certificate(subject: subject, key: key, valid: Self.authorityValidity)
        try certificate.makeAuthority(for: Set(names + ["localhost"]).sorted(), in: Subnet.nonPublic)
        try certificate.sign(as: certificate, with: key)
        try file.replaceSecret(with: heading + certificate.pem + key.pem)
        return (certificate, key)
    }

    /// One odd name could make a device reject the whole authority.
    private static func isDomainName(_ name: String) -> Bool {
        SocketAddress.ip(parsing: name) == nil
            && name.split(separator: ".", omittingEmptySubsequences: false).allSatisfy { label in
                !label.isEmpty && label.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") }
            }
    }
}
