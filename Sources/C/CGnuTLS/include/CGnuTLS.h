// GnuTLS, loaded on first use: linking it would bring it into every server's memory and start-up.
#pragma once

#include <gnutls/gnutls.h>
// These need the types of the first.
#include <gnutls/crypto.h>
#include <gnutls/x509.h>

#define RONDO_GNUTLS_FUNCTIONS(F) \
    F(gnutls_strerror) F(gnutls_hash_fast) F(gnutls_hash_get_len) F(gnutls_credentials_set) \
    F(gnutls_certificate_allocate_credentials) F(gnutls_certificate_free_credentials) \
    F(gnutls_certificate_set_x509_key_mem) F(gnutls_x509_privkey_init) F(gnutls_x509_privkey_deinit) \
    F(gnutls_x509_privkey_generate) F(gnutls_x509_privkey_import) F(gnutls_x509_privkey_export) \
    F(gnutls_x509_privkey_get_key_id) F(gnutls_x509_crt_init) F(gnutls_x509_crt_deinit) F(gnutls_x509_crt_import) \
    F(gnutls_x509_crt_export) F(gnutls_x509_crt_set_version) F(gnutls_x509_crt_set_serial) F(gnutls_x509_crt_set_key) \
    F(gnutls_x509_crt_set_dn_by_oid) F(gnutls_x509_crt_set_activation_time) F(gnutls_x509_crt_set_expiration_time) \
    F(gnutls_x509_crt_set_basic_constraints) F(gnutls_x509_crt_set_key_usage) F(gnutls_x509_crt_set_key_purpose_oid) \
    F(gnutls_x509_crt_set_subject_key_id) F(gnutls_x509_crt_set_authority_key_id) \
    F(gnutls_x509_crt_set_subject_alt_name) F(gnutls_x509_crt_set_name_constraints) F(gnutls_x509_crt_sign2) \
    F(gnutls_x509_name_constraints_init) F(gnutls_x509_name_constraints_deinit) \
    F(gnutls_x509_name_constraints_add_permitted) F(gnutls_x509_name_constraints_add_excluded)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_GNUTLS_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} GnuTLSFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_gnutls(GnuTLSFunctions *functions);

// Swift cannot import this macro.
static const unsigned rondo_gnutls_p256 = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
