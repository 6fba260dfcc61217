// libcurl's functions, for the other files of this target.
#pragma once

// Its checks of types are macros, which calls through pointers cannot use.
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <stdbool.h>

#define FUNCTIONS(F) \
    F(global_init) F(easy_init) F(easy_setopt) F(easy_perform) F(easy_getinfo) F(easy_header) F(easy_cleanup) \
    F(easy_strerror) F(slist_append) F(slist_free_all) F(share_init) F(share_setopt) F(share_cleanup) F(multi_init) \
    F(multi_add_handle) F(multi_remove_handle) F(multi_perform) F(multi_poll) F(multi_info_read) F(multi_cleanup)

typedef struct {
#define FIELD(name) __typeof__(curl_##name) *name;
    FUNCTIONS(FIELD)
} CurlFunctions;

extern CurlFunctions rondo_curl;
#define curl rondo_curl

/// Fills in `curl` at the first call. Returns whether that has worked.
bool rondo_load_curl(void);
