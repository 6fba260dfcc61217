#include <stdlib.h>
#include <string.h>

#include "CCurl.h"
#include "Library.h"

struct Fetch {
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers, *status_lines;
    char cause[CURL_ERROR_SIZE];
};

void *rondo_fetch_session_open(void) {
    CURLSH *share = rondo_load_curl() ? curl.share_init() : NULL;
    if (!share) return NULL;
    curl.share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    curl.share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
    curl.share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    return share;
}

void rondo_fetch_session_close(void *session) { curl.share_cleanup(session); }

static void obey_environment(CURL *easy) {
    const char *authorities = getenv("SSL_CERT_FILE");
    if (authorities) {
        curl.easy_setopt(easy, CURLOPT_CAINFO, authorities);
        curl.easy_setopt(easy, CURLOPT_CAPATH, NULL);
    }
    // Left to itself, libcurl would reach https addresses without that proxy.
    const char *proxy = getenv("http_proxy");
    if (proxy && !getenv("https_proxy") && !getenv("HTTPS_PROXY")) curl.easy_setopt(easy, CURLOPT_PROXY, proxy);
}

Fetch *rondo_fetch_start(void *session, const char *address, const char *range, bool unpacks,
                         FetchReceiver receive_header, FetchReceiver receive_body, void *context) {
    Fetch *fetch = calloc(1, sizeof *fetch);
    if (!fetch) return NULL;
    fetch->multi = curl.multi_init();
    CURL *easy = fetch->easy = curl.easy_init();
    fetch->headers = curl.slist_append(NULL, "Icy-MetaData: 1");
    // SHOUTcast's first version answers so.
    fetch->status_lines = curl.slist_append(NULL, "ICY 200 OK");
    // The list of protocols holds for redirects too.
    if (!fetch->multi || !easy || curl.easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https") != CURLE_OK ||
        curl.easy_setopt(easy, CURLOPT_URL, address) != CURLE_OK) {
        rondo_fetch_close(fetch);
        return NULL;
    }
    curl.easy_setopt(easy, CURLOPT_SHARE, session);
    curl.easy_setopt(easy, CURLOPT_RANGE, range);
    curl.easy_setopt(easy, CURLOPT_USERAGENT, "rondo");
    curl.easy_setopt(easy, CURLOPT_HTTPHEADER, fetch->headers);
    curl.easy_setopt(easy, CURLOPT_HTTP200ALIASES, fetch->status_lines);
    // HTTP/2 would pile up what arrives while nothing is read, as during a pause.
    curl.easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl.easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
    curl.easy_setopt(easy, CURLOPT_MAXREDIRS, 10L);
    curl.easy_setopt(easy, CURLOPT_HTTPAUTH, (long)(CURLAUTH_BASIC | CURLAUTH_DIGEST));
    // This keeps cookies in memory, and reads no file.
    curl.easy_setopt(easy, CURLOPT_COOKIEFILE, "");
    // This asks for no compression, and undoes any that a server applies all the same.
    if (unpacks) curl.easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "identity");
    curl.easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
    curl.easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(easy, CURLOPT_ERRORBUFFER, fetch->cause);
    curl.easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
    curl.easy_setopt(easy, CURLOPT_HEADERDATA, context);
    curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_body);
    curl.easy_setopt(easy, CURLOPT_WRITEDATA, context);
    obey_environment(easy);
    curl.multi_add_handle(fetch->multi, easy);
    return fetch;
}

static FetchState state_after(CURLcode code) {
    switch (code) {
    case CURLE_OK: return FetchStateComplete;
    case CURLE_HTTP_RETURNED_ERROR: return FetchStateErrorStatus;
    case CURLE_COULDNT_RESOLVE_HOST: return FetchStateUnknownHost;
    case CURLE_PEER_FAILED_VERIFICATION: return FetchStateUntrusted;
    case CURLE_TOO_MANY_REDIRECTS: return FetchStateRedirectLoop;
    case CURLE_UNSUPPORTED_PROTOCOL: return FetchStateNotHTTP;
    case CURLE_PARTIAL_FILE: return FetchStateCutShort;
    case CURLE_RECV_ERROR: case CURLE_GOT_NOTHING: return FetchStateBroken;
    case CURLE_BAD_CONTENT_ENCODING: return FetchStateWrongEncoding;
    default: return FetchStateFailed;
    }
}

FetchState rondo_fetch_advance(Fetch *fetch) {
    int count;
    if (curl.multi_perform(fetch->multi, &count) != CURLM_OK) return FetchStateFailed;
    CURLMsg *ending = curl.multi_info_read(fetch->multi, &count);
    if (!ending) return FetchStateRunning;
    if (!fetch->cause[0]) strncpy(fetch->cause, curl.easy_strerror(ending->data.result), sizeof fetch->cause - 1);
    return state_after(ending->data.result);
}

void rondo_fetch_wait(Fetch *fetch, int milliseconds) { curl.multi_poll(fetch->multi, NULL, 0, milliseconds, NULL); }

const char *rondo_fetch_cause(Fetch *fetch) { return fetch->cause; }

const char *rondo_fetch_location(Fetch *fetch) {
    const char *location = NULL;
    curl.easy_getinfo(fetch->easy, CURLINFO_EFFECTIVE_URL, &location);
    return location;
}

void rondo_fetch_close(Fetch *fetch) {
    if (!fetch) return;
    if (fetch->multi && fetch->easy) curl.multi_remove_handle(fetch->multi, fetch->easy);
    curl.easy_cleanup(fetch->easy);
    curl.multi_cleanup(fetch->multi);
    curl.slist_free_all(fetch->headers);
    curl.slist_free_all(fetch->status_lines);
    free(fetch);
}
