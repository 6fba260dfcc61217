#include "CCurl.h"

#include <stdlib.h>
#include <string.h>

#include "Library.h"

typedef struct {
    char *start;
    size_t room, size;
} Reply;

static size_t keep(char *bytes, size_t unit, size_t count, void *context) {
    Reply *reply = context;
    size_t size = unit * count, left = reply->room - reply->size, kept = size < left ? size : left;
    memcpy(reply->start + reply->size, bytes, kept);
    reply->size += kept;
    return size;
}

static long header_number(CURL *handle, const char *name, long otherwise) {
    struct curl_header *header;
    bool is_there = curl.easy_header(handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
    return is_there ? strtol(header->value, NULL, 10) : otherwise;
}

static long pause_after(CURL *handle, long status) {
    bool is_used_up = status == 429 || header_number(handle, "X-RateLimit-Remaining", 1) == 0;
    long retry = header_number(handle, "Retry-After", 0);
    return is_used_up ? header_number(handle, "X-RateLimit-Reset-In", retry) : retry;
}

const char *rondo_post(const char *address, const char *content_type, const char *authorization, const void *body,
                       size_t body_size, char *reply, size_t room, PostResult *result) {
    CURL *handle = rondo_load_curl() ? curl.easy_init() : NULL;
    if (!handle) return "libcurl cannot be loaded; install libcurl4";

    // Without the empty header, libcurl would wait for leave to send a long body.
    struct curl_slist *headers = curl.slist_append(curl.slist_append(NULL, content_type), "Expect:");
    if (authorization) headers = curl.slist_append(headers, authorization);
    Reply kept = {.start = reply, .room = room};
    curl.easy_setopt(handle, CURLOPT_URL, address);
    curl.easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "rondo");
    curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    if (body_size > 0) {
        curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body_size);
        curl.easy_setopt(handle, CURLOPT_POSTFIELDS, body);
    }
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, &kept);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, 15L);
    curl.easy_setopt(handle, CURLOPT_TIMEOUT, 60L);

    CURLcode code = curl.easy_perform(handle);
    if (code == CURLE_OK) {
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &result->status);
        result->pause = pause_after(handle, result->status);
        result->size = kept.size;
    }
    curl.easy_cleanup(handle);
    curl.slist_free_all(headers);
    return code == CURLE_OK ? NULL : curl.easy_strerror(code);
}
