import Model
import Platform

/// Knows who may do what: by address, by password, or by a ticket that stands for a password.
@EventLoop
public final class Accounts {
    private static let longestWaitToGuess = Duration.seconds(10)

    private nonisolated let rules: AccessRules
    /// The configured passwords, and the owner's. That one does not count as a setting, so it is not in `rules`.
    let passwords: AccessRules
    private let ownerPassword: Text
    let directory: UserDirectory
    let browsers: BrowserLogins
    private var guesses = PasswordGuesses()
    /// Apart from the others, so that a phone with an old password slows no MPD client beside it.
    private var appGuesses = PasswordGuesses()
    /// By password. Only a right one gets a ticket, so they are few.
    private var tickets: [Text: String] = [:]

    public init(rules: AccessRules, ownerPassword: Text, directory: UserDirectory, browsers: BrowserLogins) {
        self.browsers = browsers
        self.ownerPassword = ownerPassword
        self.directory = directory
        self.rules = rules
        var passwords = rules
        passwords.passwords[ownerPassword] = .all
        self.passwords = passwords
    }

    nonisolated func permissions(for peer: Peer) -> Permissions? {
        rules.permissions(for: peer, attachedSubnets: SocketAddress.attachedSubnets)
    }

    func mustWaitToGuess(_ peer: Peer) -> Bool { guesses.nextGuess(of: peer, now: .now) != nil }

    /// After a wrong password, the peer's next is not even looked at for a while, on whichever connection it comes.
    /// Delaying only the refusal would not do: its absence would tell as much.
    func permissions(forPassword password: Text, from peer: Peer) async throws -> Permissions {
        try await waitToGuess { guesses.nextGuess(of: peer, now: .now) }
        guard let granted = passwords.permissions(forPassword: password) else {
            guesses.noteWrongGuess(of: peer, now: .now)
            throw ServiceError(.wrongPassword, "incorrect password")
        }
        return granted
    }

    /// A password that rondo has made cannot be guessed at any speed, so it gets in at once, whatever came before it
    /// from that address. All else waits its turn, and so does a short password that the owner has chosen.
    func user(provenBy credential: Credential, from peer: Peer) async throws -> User {
        let content = try await directory.content()
        for entry in content.passwords where try credential.proves(entry.password, of: entry.user) {
            if let user = content.user(named: entry.user) { return user }
        }
        let isOwner = try credential.proves(ownerPassword, of: User.owner.name)
        if isOwner, ownerPassword.bytes.count >= UserDirectory.passwordLength { return .owner }
        try await waitToGuess { appGuesses.nextGuess(of: peer, now: .now) }
        if isOwner { return .owner }
        appGuesses.noteWrongGuess(of: peer, now: .now)
        throw ServiceError(.wrongPassword, "Wrong user name or password")
    }

    private func waitToGuess(until nextGuess: () -> ContinuousClock.Instant?) async throws {
        let deadline = ContinuousClock.now + Self.longestWaitToGuess
        while let moment = nextGuess() {
            guard moment < deadline else {
                throw ServiceError(.wrongPassword, "too many incorrect passwords; try again later")
            }
            try await Task.sleep(until: moment)
        }
    }

    /// A stand-in for a right password, in addresses that cannot carry a header. It only reads, and ends with the
    /// server.
    func ticket(for password: Text) -> String {
        let ticket = tickets[password] ?? String(UInt128.random(in: 0...(.max)), radix: 36)
        tickets[password] = ticket
        return ticket
    }

    func isValid(ticket: String) -> Bool {
        guard let password = tickets.first(where: { $0.value == ticket })?.key else { return false }
        return passwords.passwords[password]?.contains(.read) == true
    }
}
