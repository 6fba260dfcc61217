import Cryptography
import Model

/// How an app says who its user is.
public enum Credential: Sendable {
    case password(Text, user: Text)
    /// The MD5 digest of the password followed by the salt.
    case digest([UInt8], salt: Text, user: Text)
    /// A password without a name. No two users have the same.
    case key(Text)

    /// The time this takes does not tell how much of a password was right.
    func proves(_ password: Text, of user: Text) throws(ServiceError) -> Bool {
        switch self {
        case .password(let guess, let name):
            return name.lowercasedASCII == user.lowercasedASCII && guess.bytes.span.equals(password.bytes.span)
        case .digest(let guess, let salt, let name):
            guard name.lowercasedASCII == user.lowercasedASCII else { return false }
            guard let digest = try? Digest.md5.of(password.bytes + salt.bytes) else {
                throw ServiceError(.system, "This system has no MD5; have the app send the password itself")
            }
            return guess.span.equals(digest.span)
        case .key(let guess):
            return guess.bytes.span.equals(password.bytes.span)
        }
    }
}
