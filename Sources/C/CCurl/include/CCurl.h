// libcurl, loaded on first use: only streams and scrobbling need it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long status;
    /// The seconds for which the headers ask a client to send nothing more, or 0.
    long pause;
    /// As much of the body as there was room for.
    size_t size;
} PostResult;

/// Blocks for at most a minute, and follows no redirection. `authorization` is a whole header, or null.
/// Without a body it is a GET.
/// Returns null, or the reason why there is no reply.
const char *rondo_post(const char *address, const char *content_type, const char *authorization, const void *body,
                       size_t body_size, char *reply, size_t room, PostResult *result);

/// A GET whose body is read as it arrives.
typedef struct Fetch Fetch;

typedef enum __attribute__((enum_extensibility(closed))) {
    FetchStateRunning,
    FetchStateComplete,
    FetchStateErrorStatus,
    FetchStateUnknownHost,
    FetchStateUntrusted,
    FetchStateRedirectLoop,
    FetchStateNotHTTP,
    /// The body is shorter than its headers have said.
    FetchStateCutShort,
    FetchStateBroken,
    /// The body is not packed as its Content-Encoding says, or that names no way of packing.
    FetchStateWrongEncoding,
    FetchStateFailed,
} FetchState;

/// Returns `count`, or zero to end the fetch. `unit` is always one.
typedef size_t (*FetchReceiver)(char *bytes, size_t unit, size_t count, void *context);

/// What the fetches of one thread share: cookies and idle connections. Null if libcurl cannot be loaded.
void *rondo_fetch_session_open(void);
void rondo_fetch_session_close(void *session);

/// It follows redirects among http and https, and verifies certificates and their host names. `range` is as "0-".
Fetch *rondo_fetch_start(void *session, const char *address, const char *range, bool unpacks,
                         FetchReceiver receive_header, FetchReceiver receive_body, void *context);
/// Hands what has arrived to the receivers, without waiting. Call it only while the fetch is running.
FetchState rondo_fetch_advance(Fetch *fetch);
void rondo_fetch_wait(Fetch *fetch, int milliseconds);
/// libcurl's words for a failure.
const char *rondo_fetch_cause(Fetch *fetch);
/// The address after redirects.
const char *rondo_fetch_location(Fetch *fetch);
void rondo_fetch_close(Fetch *fetch);
