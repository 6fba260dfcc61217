import CGnuTLS

/// Cryptographic hashes.
public enum Digest: Sendable {
    /// Only for protocols that demand it. A system may forbid it.
    case md5
    case sha256

    public func of(_ bytes: [UInt8]) throws(CryptographyError) -> [UInt8] {
        let library = try GnuTLS.shared
        let algorithm = self == .md5 ? GNUTLS_DIG_MD5 : GNUTLS_DIG_SHA256
        var digest = [UInt8](repeating: 0, count: Int(library.gnutls_hash_get_len(algorithm)))
        try library.check(library.gnutls_hash_fast(algorithm, bytes, bytes.count, &digest))
        return digest
    }
}
