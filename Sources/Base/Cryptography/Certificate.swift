import CGnuTLS
import Model

/// An X.509 certificate for web servers, or for the authority that signs those.
final class Certificate {
    private let handle: OpaquePointer
    private let library: GnuTLS

    private init() throws(CryptographyError) {
        let library = try GnuTLS.shared
        handle = try library.make { library.gnutls_x509_crt_init($0) }
        self.library = library
    }

    deinit { library.gnutls_x509_crt_deinit(handle) }

    convenience init(pem: [UInt8]) throws(CryptographyError) {
        try self.init()
        try library.check(pem.withDatum { library.gnutls_x509_crt_import(handle, $0, GNUTLS_X509_FMT_PEM) })
    }

    /// One that has yet to be signed.
    convenience init(subject: String, key: PrivateKey, valid: ClosedRange<Timestamp>) throws(CryptographyError) {
        try self.init()
        // Its first bit is zero, or it would be negative.
        let serial = [UInt8.random(in: 1...127)] + (1..<16).map { _ in UInt8.random(in: 0...255) }
        let keyID = try key.id
        try library.check(library.gnutls_x509_crt_set_version(handle, 3))
        try library.check(library.gnutls_x509_crt_set_serial(handle, serial, serial.count))
        try library.check(
            library.gnutls_x509_crt_set_dn_by_oid(
                handle, GNUTLS_OID_X520_COMMON_NAME, 0, subject, UInt32(subject.utf8.count)))
        try library.check(library.gnutls_x509_crt_set_key(handle, key.handle))
        try library.check(library.gnutls_x509_crt_set_subject_key_id(handle, keyID, keyID.count))
        try library.check(library.gnutls_x509_crt_set_activation_time(handle, Int(valid.lowerBound)))
        try library.check(library.gnutls_x509_crt_set_expiration_time(handle, Int(valid.upperBound)))
        try library.check(library.gnutls_x509_crt_set_key_purpose_oid(handle, GNUTLS_KP_TLS_WWW_SERVER, 0))
    }

    var pem: [UInt8] { get throws(CryptographyError) { try export(as: GNUTLS_X509_FMT_PEM) } }
    var der: [UInt8] { get throws(CryptographyError) { try export(as: GNUTLS_X509_FMT_DER) } }

    /// Lets it sign servers' certificates, and only for these names and addresses.
    func makeAuthority(for names: [String], in subnets: [Subnet]) throws(CryptographyError) {
        try library.check(library.gnutls_x509_crt_set_basic_constraints(handle, 1, 0))
        try library.check(library.gnutls_x509_crt_set_key_usage(handle, UInt32(GNUTLS_KEY_KEY_CERT_SIGN)))
        let constraints = try library.make { library.gnutls_x509_name_constraints_init($0) }
        defer { library.gnutls_x509_name_constraints_deinit(constraints) }
        let permitted =
            names.map { (GNUTLS_SAN_DNSNAME, Array($0.utf8)) }
            + subnets.map { (GNUTLS_SAN_IPADDRESS, $0.address + $0.mask) }
        for (kind, bytes) in permitted {
            try library.check(
                bytes.withDatum { library.gnutls_x509_name_constraints_add_permitted(constraints, kind, $0) })
        }
        // A name permits all that end in it, and a machine may well be called "music", as a top-level domain is.
        for name in names where !names.contains(where: { $0.hasSuffix("." + name) }) {
            try library.check(
                Array(".\(name)".utf8).withDatum {
                    library.gnutls_x509_name_constraints_add_excluded(constraints, GNUTLS_SAN_DNSNAME, $0)
                })
        }
        try library.check(library.gnutls_x509_crt_set_name_constraints(handle, constraints, 1))
    }

    func makeServer(named names: [String], at addresses: [[UInt8]]) throws(CryptographyError) {
        try library.check(library.gnutls_x509_crt_set_basic_constraints(handle, 0, -1))
        try library.check(library.gnutls_x509_crt_set_key_usage(handle, UInt32(GNUTLS_KEY_DIGITAL_SIGNATURE)))
        let all = names.map { (GNUTLS_SAN_DNSNAME, Array($0.utf8)) } + addresses.map { (GNUTLS_SAN_IPADDRESS, $0) }
        for (kind, bytes) in all {
            try library.check(
                library.gnutls_x509_crt_set_subject_alt_name(
                    handle, kind, bytes, UInt32(bytes.count), UInt32(GNUTLS_FSAN_APPEND)))
        }
    }

    func sign(as issuer: Certificate, with key: PrivateKey) throws(CryptographyError) {
        let keyID = try key.id
        try library.check(library.gnutls_x509_crt_set_authority_key_id(handle, keyID, keyID.count))
        try library.check(library.gnutls_x509_crt_sign2(handle, issuer.handle, key.handle, GNUTLS_DIG_SHA256, 0))
    }

    private func export(as format: gnutls_x509_crt_fmt_t) throws(CryptographyError) -> [UInt8] {
        try library.bytes { library.gnutls_x509_crt_export(handle, format, $0, $1) }
    }
}
