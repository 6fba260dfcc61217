// Game Music Emu, loaded on first use, because most collections have no need of it.
#pragma once

#include <gme/gme.h>

#define RONDO_GAME_MUSIC_FUNCTIONS(F) \
    F(gme_open_data) F(gme_identify_extension) F(gme_new_emu) F(gme_load_data) F(gme_delete) F(gme_track_count) \
    F(gme_track_info) F(gme_free_info) F(gme_start_track) F(gme_set_fade) F(gme_play) \
    F(gme_track_ended) F(gme_enable_accuracy)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_GAME_MUSIC_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} GameMusicFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_game_music(GameMusicFunctions *functions);
