// libwavpack, loaded on first use, because most collections have no need of it.
#pragma once

#include <wavpack/wavpack.h>

#define RONDO_WAVPACK_FUNCTIONS(F) \
    F(WavpackOpenFileInputEx64) F(WavpackCloseFile) F(WavpackUnpackSamples) F(WavpackSeekSample64) \
    F(WavpackGetMode) F(WavpackGetSampleRate) F(WavpackGetBytesPerSample) F(WavpackGetNumChannels) \
    F(WavpackGetChannelMask) F(WavpackGetNumSamples64) F(WavpackGetNumErrors) F(WavpackGetInstantBitrate) \
    F(WavpackGetQualifyMode)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_WAVPACK_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} WavPackFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_wavpack(WavPackFunctions *functions);
