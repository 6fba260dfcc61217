#include "CFFmpeg.h"

#include <dlfcn.h>

const char *rondo_load_ffmpeg(FFmpegFunctions *functions) {
    // The major version fixes the layout of the structures. libavcodec and libavutil come along as dependencies.
    void *library = dlopen("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_FFMPEG_FUNCTIONS(RESOLVE)
    functions->av_log_set_level(AV_LOG_QUIET);
    return NULL;
}
