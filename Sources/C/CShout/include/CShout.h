// libshout, loaded on first use: only a `shout` output needs it.
#pragma once

#include <shout/shout.h>

#define RONDO_SHOUT_FUNCTIONS(F) \
    F(shout_init) F(shout_new) F(shout_free) F(shout_open) F(shout_close) F(shout_get_connected) F(shout_get_error) \
    F(shout_set_host) F(shout_set_port) F(shout_set_mount) F(shout_set_user) F(shout_set_password) F(shout_set_agent) \
    F(shout_set_protocol) F(shout_set_tls) F(shout_set_ca_file) F(shout_set_public) F(shout_set_content_format) \
    F(shout_set_meta) F(shout_set_audio_info) F(shout_set_nonblocking) F(shout_send) F(shout_queuelen) \
    F(shout_metadata_new) F(shout_metadata_add) F(shout_metadata_free) F(shout_set_metadata_utf8)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_SHOUT_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} ShoutFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_shout(ShoutFunctions *functions);
