#include "CGnuTLS.h"

#include <dlfcn.h>

const char *rondo_load_gnutls(GnuTLSFunctions *functions) {
    void *library = dlopen("libgnutls.so.30", RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_GNUTLS_FUNCTIONS(RESOLVE)
    return NULL;
}
