import CGnuTLS

/// The certificates and keys with which a server proves who it is. They never change, so any session may use them.
public final class ServerCredentials: @unchecked Sendable {
    private let handle: OpaquePointer
    private let library: GnuTLS

    /// Both parts of each pair are PEM. A client gets the certificate that has the name it asks for, or else the first.
    init(_ pairs: [(chain: [UInt8], key: [UInt8])]) throws(CryptographyError) {
        let library = try GnuTLS.shared
        let handle = try library.make { library.gnutls_certificate_allocate_credentials($0) }
        self.library = library
        self.handle = handle
        for pair in pairs {
            try library.check(
                pair.chain.withDatum { chain in
                    pair.key.withDatum {
                        library.gnutls_certificate_set_x509_key_mem(handle, chain, $0, GNUTLS_X509_FMT_PEM)
                    }
                })
        }
    }

    deinit { library.gnutls_certificate_free_credentials(handle) }

    /// `session` is a `gnutls_session_t` before its handshake. The caller keeps the credentials while it is in use.
    public func attach(to session: OpaquePointer) throws(CryptographyError) {
        try library.check(
            library.gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, UnsafeMutableRawPointer(handle)))
    }
}

/// Where a server's credentials come from. It is asked for each connection, so that they can be renewed.
public protocol CertificateSource: Sendable {
    func credentials() throws -> ServerCredentials
}
