// libmicrohttpd, loaded on first use: linking it would bring GnuTLS into every server's memory and start-up.
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

#define RONDO_MHD_FUNCTIONS(F) \
    F(MHD_add_connection) F(MHD_add_response_header) F(MHD_create_response_from_buffer) \
    F(MHD_create_response_from_callback) F(MHD_destroy_response) F(MHD_get_connection_values) F(MHD_get_timeout) \
    F(MHD_queue_response) F(MHD_resume_connection) F(MHD_run) F(MHD_stop_daemon) F(MHD_suspend_connection)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_MHD_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} MHDFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_mhd(MHDFunctions *functions);

/// Starts a daemon with no thread and no listening socket. Its owner adds connections, and calls `MHD_run`.
struct MHD_Daemon *rondo_mhd_start(size_t header_limit, unsigned timeout, bool is_secure,
                                   MHD_NotifyConnectionCallback notify,
                                   MHD_AccessHandlerCallback answer, MHD_RequestCompletedCallback finish,
                                   void *context);

/// Null unless the daemon is secure.
struct gnutls_session_int *rondo_mhd_tls_session(struct MHD_Connection *connection);

/// A descriptor that is readable while `MHD_run` has work.
int rondo_mhd_events(struct MHD_Daemon *daemon);

int rondo_mhd_socket(struct MHD_Connection *connection);

/// Sends the body as it is and ends it by closing, since players of radio streams do not all read chunks.
void rondo_mhd_send_unchunked(struct MHD_Response *response);

// Constants that Swift cannot import, or names differently from one version of the header to the next.
static const enum MHD_Result rondo_mhd_no = MHD_NO, rondo_mhd_yes = MHD_YES;
static const enum MHD_ValueKind rondo_mhd_header = MHD_HEADER_KIND, rondo_mhd_argument = MHD_GET_ARGUMENT_KIND;
static const enum MHD_ConnectionNotificationCode rondo_mhd_started = MHD_CONNECTION_NOTIFY_STARTED;
static const enum MHD_ResponseMemoryMode rondo_mhd_must_copy = MHD_RESPMEM_MUST_COPY;
static const uint64_t rondo_mhd_unknown_size = MHD_SIZE_UNKNOWN;
static const ssize_t rondo_mhd_end_of_stream = MHD_CONTENT_READER_END_OF_STREAM;
static const ssize_t rondo_mhd_end_with_error = MHD_CONTENT_READER_END_WITH_ERROR;
