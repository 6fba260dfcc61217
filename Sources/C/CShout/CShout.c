#include "CShout.h"

#include <dlfcn.h>
#include <stddef.h>

const char *rondo_load_shout(ShoutFunctions *functions) {
    void *library = dlopen("libshout.so.3", RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_SHOUT_FUNCTIONS(RESOLVE)
    return NULL;
}
