import Model
import Platform

/// Who may log in from an app, and with which devices. All of this is the owner's business.
@EventLoop
public struct Users {
    let session: Session

    private var directory: UserDirectory {
        get throws(ServiceError) {
            try session.requireOwner()
            return session.service.accounts.directory
        }
    }

    public func list() async throws -> [(name: Text, devices: [Text])] {
        let content = try await directory.content()
        return content.users.map { user in (user.name, content.passwords.filter { $0.user == user.name }.map(\.device))
        }
    }

    /// Returns the password of the new user's first device.
    public func add(_ name: Text) async throws -> Text { try await directory.add(name, device: "first") }

    /// Their playlists, stars, ratings, plays and logins at scrobbling services go too.
    public func remove(_ name: Text) async throws {
        let user = try await existing(name)
        // These go first, so that no later user of that name can come by them.
        if user != .owner { _ = try await session.service.scrobblers.remove(nil, of: user) }
        try await directory.remove(name)
    }

    func existing(_ name: Text) async throws -> User { try UserDirectory.existing(name, in: await directory.content()) }

    /// Returns the device's password, which is never shown again.
    public func addDevice(_ device: Text, of name: Text) async throws -> Text {
        try await directory.addDevice(device, of: name)
    }

    public func removeDevice(_ device: Text, of name: Text) async throws {
        try await directory.removeDevice(device, of: name)
    }
}

extension Session {
    public var users: Users { Users(session: self) }

    /// For the user's own stars, plays and the like. A guest acts as the owner, without those rights.
    func requireOwnData() throws(ServiceError) { try require(forOwnData(asOwner: .all)) }

    /// Whether `requireOwnData` would pass.
    public var hasOwnData: Bool { permissions.contains(forOwnData(asOwner: .all)) }

    /// What it takes to change the user's own things, where it takes `permission` to change the owner's.
    public func forOwnData(asOwner permission: Permissions) -> Permissions { user == .owner ? permission : .read }
}

extension Service {
    /// For an app, which has its user's rights at any address, and none without logging in.
    public func session(for peer: Peer, _ credential: Credential) async throws -> Session {
        session(for: peer, as: try await accounts.user(provenBy: credential, from: peer))
    }

    func session(for peer: Peer, as user: User) -> Session {
        Session(service: self, peer: peer, permissions: user == .owner ? .all : [.read, .add, .player], user: user)
    }
}
