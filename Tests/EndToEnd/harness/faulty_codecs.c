// Preloaded into a server, this stands in for bugs in the libraries that read songs.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int recurse(int depth) { return recurse(depth + 1) + 1; }

static void fault(void) {
    const char *kind = getenv("FAULT");
    if (strcmp(kind, "abort") == 0) abort();
    if (strcmp(kind, "trap") == 0) __builtin_trap();
    if (strcmp(kind, "overflow") == 0) recurse(0);
    *(volatile int *)NULL = 0;
}

// Decoding faults on Opus in mono.
int op_read_float(void *file, float *samples, int capacity, int *link) {
    int (*channel_count)(void *, int) = dlsym(RTLD_NEXT, "op_channel_count");
    if (channel_count(file, -1) == 1) fault();
    __typeof__(op_read_float) *real = dlsym(RTLD_NEXT, "op_read_float");
    return real(file, samples, capacity, link);
}

// Reading tags faults on a file that begins with POISON.
ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    __typeof__(pread) *real = dlsym(RTLD_NEXT, "pread");
    ssize_t count = real(file, bytes, size, offset);
    if (count >= 6 && memcmp(bytes, "POISON", 6) == 0) fault();
    return count;
}
