#include "COpenMPT.h"

#include <dlfcn.h>
#include <stddef.h>

const char *rondo_load_openmpt(OpenMPTFunctions *functions) {
    void *library = dlopen("libopenmpt.so.0", RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_OPENMPT_FUNCTIONS(RESOLVE)
    return NULL;
}
