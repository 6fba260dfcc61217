// libopenmpt, loaded on first use, because most collections have no need of it.
#pragma once

#include <libopenmpt/libopenmpt.h>

#define RONDO_OPENMPT_FUNCTIONS(F) \
    F(openmpt_module_create_from_memory2) F(openmpt_module_destroy) F(openmpt_module_get_duration_seconds) \
    F(openmpt_module_get_metadata) F(openmpt_module_read_interleaved_float_stereo) F(openmpt_free_string) \
    F(openmpt_module_set_position_seconds) F(openmpt_module_ctl_set_boolean) F(openmpt_module_ctl_set_text) \
    F(openmpt_module_set_render_param) F(openmpt_module_set_repeat_count)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_OPENMPT_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} OpenMPTFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_openmpt(OpenMPTFunctions *functions);
