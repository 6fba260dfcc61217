import CGnuTLS

/// A key that signs certificates or handshakes.
final class PrivateKey {
    let handle: OpaquePointer
    private let library: GnuTLS

    /// Without `pem`, a new one on the curve P-256, which every browser takes.
    init(pem: [UInt8]? = nil) throws(CryptographyError) {
        let library = try GnuTLS.shared
        let handle = try library.make { library.gnutls_x509_privkey_init($0) }
        self.library = library
        self.handle = handle
        if let pem {
            try library.check(pem.withDatum { library.gnutls_x509_privkey_import(handle, $0, GNUTLS_X509_FMT_PEM) })
        } else {
            try library.check(library.gnutls_x509_privkey_generate(handle, GNUTLS_PK_ECDSA, rondo_gnutls_p256, 0))
        }
    }

    deinit { library.gnutls_x509_privkey_deinit(handle) }

    var pem: [UInt8] {
        get throws(CryptographyError) {
            try library.bytes { library.gnutls_x509_privkey_export(handle, GNUTLS_X509_FMT_PEM, $0, $1) }
        }
    }

    /// A hash of its public half.
    var id: [UInt8] {
        get throws(CryptographyError) {
            try library.bytes { library.gnutls_x509_privkey_get_key_id(handle, 0, $0, $1) }
        }
    }
}
