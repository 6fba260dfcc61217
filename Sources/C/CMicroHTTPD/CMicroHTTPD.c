#include "CMicroHTTPD.h"

#include <dlfcn.h>
#include <limits.h>

// Swift cannot call variadic functions.
static __typeof__(MHD_start_daemon) *start_daemon;
static __typeof__(MHD_set_response_options) *set_response_options;
static __typeof__(MHD_get_connection_info) *get_connection_info;
static __typeof__(MHD_get_daemon_info) *get_daemon_info;

const char *rondo_load_mhd(MHDFunctions *functions) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_MHD_FUNCTIONS(RESOLVE)
    if (!(start_daemon = dlsym(library, "MHD_start_daemon"))) return dlerror();
    if (!(set_response_options = dlsym(library, "MHD_set_response_options"))) return dlerror();
    if (!(get_connection_info = dlsym(library, "MHD_get_connection_info"))) return dlerror();
    if (!(get_daemon_info = dlsym(library, "MHD_get_daemon_info"))) return dlerror();
    return NULL;
}

// The library will not start without a source of certificates, though each session is given its own.
static int no_certificate(void) { return -1; }

struct MHD_Daemon *rondo_mhd_start(size_t header_limit, unsigned timeout, bool is_secure,
                                   MHD_NotifyConnectionCallback notify,
                                   MHD_AccessHandlerCallback answer, MHD_RequestCompletedCallback finish,
                                   void *context) {
    unsigned flags = MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME;
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_CERT_CALLBACK, 0, (void *)no_certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    if (is_secure) flags |= MHD_USE_TLS;
    // The owner keeps the limit on connections, since it can make room for a new one.
    return start_daemon(flags, 0, NULL, NULL, answer, context, MHD_OPTION_CONNECTION_LIMIT, UINT_MAX,
                        MHD_OPTION_CONNECTION_MEMORY_LIMIT, header_limit, MHD_OPTION_CONNECTION_TIMEOUT, timeout,
                        MHD_OPTION_NOTIFY_CONNECTION, notify, context, MHD_OPTION_NOTIFY_COMPLETED, finish, context,
                        MHD_OPTION_ARRAY, is_secure ? tls : tls + 2, MHD_OPTION_END);
}

struct gnutls_session_int *rondo_mhd_tls_session(struct MHD_Connection *connection) {
    const union MHD_ConnectionInfo *info = get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    return info ? info->tls_session : NULL;
}

int rondo_mhd_events(struct MHD_Daemon *daemon) {
    return get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int rondo_mhd_socket(struct MHD_Connection *connection) {
    return get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void rondo_mhd_send_unchunked(struct MHD_Response *response) {
    set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
}
