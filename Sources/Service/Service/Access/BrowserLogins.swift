import Cryptography
import Model
import Platform

/// The browsers that have logged in. Each has a random token in a cookie, and no password.
///
/// Browsers send a cookie to every port of the machine, where another program may see it. So to do more than listen also
/// takes a second secret, the proof, which only the page's own origin remembers and which is nothing without the cookie.
///
/// The file holds only digests, so it lets nobody in. A login ends with its password, since it is checked against the
/// present ones.
@EventLoop
public final class BrowserLogins {
    private struct Entry: Sendable {
        let token: Text
        let tokenAndPassword: Text
        let proof: Text
    }

    /// A further one takes the place of the oldest.
    private static let mostLogins = 1000
    private static let secretLength = 32

    private let file: SecretsFile
    private let lock = AsyncSemaphore()
    private var loaded: [Entry]?

    public init(file: FilePath) { self.file = SecretsFile(path: file) }

    func add(for password: Text) async throws -> (token: Text, proof: Text) {
        let token = Text.randomPassword(length: Self.secretLength)
        let proof = Text.randomPassword(length: Self.secretLength)
        let entry = try Entry(
            token: Self.digest(token), tokenAndPassword: Self.digest(token + password), proof: Self.digest(proof))
        try await change { $0 = ($0 + [entry]).suffix(Self.mostLogins) }
        return (token, proof)
    }

    func remove(_ token: Text) async throws {
        let digest = try Self.digest(token)
        guard try await entries().contains(where: { $0.token == digest }) else { return }
        try await change { $0.removeAll { $0.token == digest } }
    }

    /// The one that the token was given for, if it is among them. A proof, if there is one, must be the token's.
    func password(of token: Text, proof: Text?, among passwords: [Text]) async throws -> Text? {
        let digest = try Self.digest(token)
        guard let entry = try await entries().first(where: { $0.token == digest }) else { return nil }
        if let proof, try Self.digest(proof) != entry.proof { return nil }
        return try passwords.first { try Self.digest(token + $0) == entry.tokenAndPassword }
    }

    private func entries() async throws -> [Entry] {
        if let loaded { return loaded }
        let stored = try await file.read(expecting: "three digests") {
            $0.count == 3 ? Entry(token: $0[0], tokenAndPassword: $0[1], proof: $0[2]) : nil
        }
        // Another request may have read and changed them meanwhile.
        let current = loaded ?? stored
        loaded = current
        return current
    }

    private func change(_ edit: (inout [Entry]) -> Void) async throws {
        await lock.acquireIgnoringCancellation()
        defer { lock.release() }
        var entries = try await entries()
        edit(&entries)
        try await file.write(entries.map { [$0.token, $0.tokenAndPassword, $0.proof] })
        loaded = entries
    }

    private static func digest(_ text: Text) throws -> Text { Text(try Digest.sha256.of(text.bytes).hexadecimal) }
}

extension Service {
    /// Takes a device's password, a configured one or the owner's, and returns what the browser is to keep.
    public func logInBrowser(at peer: Peer, with password: Text) async throws -> (token: Text, proof: Text) {
        let devices = try await accounts.directory.content().passwords
        if try !devices.contains(where: { try Credential.key(password).proves($0.password, of: $0.user) }) {
            _ = try await accounts.permissions(forPassword: password, from: peer)
        }
        return try await accounts.browsers.add(for: password)
    }

    public func logOutBrowser(_ token: Text) async throws { try await accounts.browsers.remove(token) }

    /// Nil for a login that is not known, or whose password has been revoked or changed.
    public func session(for peer: Peer, browser token: Text, proof: Text) async throws -> Session? {
        try await session(for: peer, token: token, checking: proof)
    }

    /// For a door that only hands out pictures, sound and events. A ticket or a token that is not known counts as none.
    public func listeningSession(for peer: Peer, ticket: String?, browser token: Text?) async throws -> Session {
        if let token, let full = try await session(for: peer, token: token, checking: nil) {
            let permissions = full.permissions.intersection([.read, .add])
            return Session(service: self, peer: peer, permissions: permissions, user: full.user)
        }
        if let ticket, accounts.isValid(ticket: ticket) {
            return Session(service: self, peer: peer, permissions: .read)
        }
        guard let session = session(for: peer) else { throw ServiceError.needs(.read) }
        return session
    }

    private func session(for peer: Peer, token: Text, checking proof: Text?) async throws -> Session? {
        let content = try await accounts.directory.content()
        let configured = accounts.passwords.passwords
        let all = configured.keys + content.passwords.map(\.password)
        guard let password = try await accounts.browsers.password(of: token, proof: proof, among: all) else {
            return nil
        }
        if let permissions = configured[password] {
            let session = Session(service: self, peer: peer, permissions: permissions)
            session.hasPassword = true
            return session
        }
        let user = content.passwords.first { $0.password == password }.flatMap { content.user(named: $0.user) }
        return user.map { session(for: peer, as: $0) }
    }
}
