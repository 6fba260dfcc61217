#include "Library.h"

#include <dlfcn.h>
#include <pthread.h>

CurlFunctions rondo_curl;
static bool is_loaded;

static void load(void) {
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library) return;
#define RESOLVE(name) if (!(curl.name = dlsym(library, "curl_" #name))) return;
    FUNCTIONS(RESOLVE)
    is_loaded = curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

bool rondo_load_curl(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}
