// The web remote's files, embedded from the folder `page`.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} PageFile;

/// Null if there is no such file.
const PageFile *rondo_page_file(const char *name);
