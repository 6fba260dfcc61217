#include "CFFmpeg.h"

#include <dlfcn.h>
#include <libswscale/swscale.h>

const char *rondo_load_ffmpeg(FFmpegFunctions *functions) {
    // The major version fixes the layout of the structures. libavcodec and libavutil come along as dependencies.
    void *library = dlopen("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_FFMPEG_FUNCTIONS(RESOLVE)
    functions->av_log_set_level(AV_LOG_QUIET);
    return NULL;
}

const char *rondo_load_transforms(TransformFunctions *functions) {
    void *library = dlopen("libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR), RTLD_LAZY);
    if (!library) return dlerror();
    RESOLVE(av_tx_init)
    RESOLVE(av_tx_uninit)
    return NULL;
}

const char *rondo_load_filters(FilterFunctions *functions) {
    void *library = dlopen("libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR), RTLD_LAZY);
    if (!library) return dlerror();
    RONDO_FILTER_FUNCTIONS(RESOLVE)
    return NULL;
}

const char *rondo_scale_frame(const AVFrame *source, AVFrame *target) {
    void *library = dlopen("libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), RTLD_LAZY);
    if (!library) return dlerror();
#define CALL(name) ((__typeof__(name) *)dlsym(library, #name))
    struct SwsContext *scaler = CALL(sws_getContext)(source->width, source->height, source->format, target->width,
                                                     target->height, target->format, SWS_BICUBIC, NULL, NULL, NULL);
    if (!scaler) return "The picture cannot be scaled";
    int rows = CALL(sws_scale)(scaler, (const uint8_t *const *)source->data, source->linesize, 0, source->height,
                               target->data, target->linesize);
    CALL(sws_freeContext)(scaler);
    return rows == target->height ? NULL : "The picture cannot be scaled";
}
