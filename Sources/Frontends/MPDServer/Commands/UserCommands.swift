import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for the users of phone apps, the passwords of their devices, and where they scrobble.
let userCommands: [Command] = [
    Command("whoami", needs: []) { _, client in
        client.reply.field("user", client.session.user.name)
        client.reply.field("owner", client.session.isOwner)
        for permission in client.session.permissions.names { client.reply.field("permission", permission) }
    },
    Command("users", needs: .admin) { _, client in
        for (name, devices) in try await client.session.users.list() {
            client.reply.field("user", name)
            for device in devices { client.reply.field("device", device) }
        }
    },
    Command("useradd", needs: .admin, arity: 1...1) { arguments, client in
        let password = try await client.session.users.add(arguments.next())
        client.reply.field("password", password)
    },
    Command("userremove", needs: .admin, arity: 1...1) { arguments, client in
        try await client.session.users.remove(arguments.next())
    },
    Command("userpassword", needs: .admin, arity: 2...2) { arguments, client in
        let user = try arguments.next()
        let password = try await client.session.users.addDevice(arguments.next(), of: user)
        client.reply.field("password", password)
    },
    Command("userrevoke", needs: .admin, arity: 2...2) { arguments, client in
        let user = try arguments.next()
        try await client.session.users.removeDevice(arguments.next(), of: user)
    },
    Command("scrobblers", needs: .admin) { _, client in
        for login in try await client.session.scrobbleLogins.list() {
            client.reply.field("user", login.user)
            client.reply.field("service", Text(login.service.rawValue))
            client.reply.field("address", login.address)
            client.reply.field("waiting", login.waiting)
            if let failure = login.failure { client.reply.field("error", message: failure) }
        }
    },
    Command("scrobbleradd", needs: .admin, arity: 4...7) { arguments, client in
        let user = try arguments.next()
        let service = try arguments.nextScrobbleService()
        let address = try arguments.next()
        try await client.session.scrobbleLogins.add(
            service, for: user, at: address.isEmpty ? nil : address, logins: arguments.takeAll())
    },
    Command("scrobblerremove", needs: .admin, arity: 2...2) { arguments, client in
        let user = try arguments.next()
        try await client.session.scrobbleLogins.remove(arguments.nextScrobbleService(), for: user)
    },
]

extension Arguments {
    fileprivate mutating func nextScrobbleService() throws(Ack) -> ScrobbleService {
        try next().choice(orElse: "Unrecognized service, expected listenbrainz or lastfm")
    }
}
