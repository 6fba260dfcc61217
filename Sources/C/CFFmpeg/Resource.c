#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "CFFmpeg.h"

typedef struct {
    const AVClass *class;
    char *location;
    int (*read)(void *, uint8_t *, int);
    void *owner;
} Resource;

// The HLS demuxer learns of a redirect from the option "location" of an AVIOContext's child.
static const AVOption options[] = {
    {.name = "location", .offset = offsetof(Resource, location), .type = AV_OPT_TYPE_STRING},
    {0},
};
static const AVClass resource_class = {.class_name = "resource", .option = options, .version = LIBAVUTIL_VERSION_INT};

static void *next_child(void *access, void *previous) { return previous ? NULL : ((AVIOContext *)access)->opaque; }
static const AVClass access_class = {.class_name = "access", .child_next = next_child, .version = LIBAVUTIL_VERSION_INT};

static int read_resource(void *opaque, uint8_t *bytes, int count) {
    Resource *resource = opaque;
    return resource->read(resource->owner, bytes, count);
}

AVIOContext *rondo_resource_open(const FFmpegFunctions *av, const char *location,
                                 int (*read)(void *, uint8_t *, int), void *owner) {
    enum { buffer_size = 1 << 15 };
    Resource *resource = malloc(sizeof *resource + strlen(location) + 1);
    uint8_t *buffer = resource ? av->av_malloc(buffer_size) : NULL;
    AVIOContext *access = buffer ? av->avio_alloc_context(buffer, buffer_size, 0, resource, read_resource, NULL, NULL) : NULL;
    if (!access) {
        av->av_free(buffer);
        free(resource);
        return NULL;
    }
    *resource = (Resource){&resource_class, strcpy((char *)(resource + 1), location), read, owner};
    access->av_class = &access_class;
    return access;
}

void *rondo_resource_close(const FFmpegFunctions *av, AVIOContext *access) {
    Resource *resource = access->opaque;
    void *owner = resource->owner;
    free(resource);
    av->av_free(access->buffer);
    av->avio_context_free(&access);
    return owner;
}
