#pragma once

#include <alsa/asoundlib.h>
#include <stdbool.h>
#include <sys/eventfd.h>

static inline void rondo_alsa_ignore(const char *file, int line, const char *function, int code, const char *text, ...) {}

/// Stops ALSA from writing to standard error. The handler is variadic, which Swift cannot express.
static inline void rondo_alsa_silence(void) { snd_lib_error_set_handler(rondo_alsa_ignore); }

static inline bool rondo_alsa_copy_map(const snd_pcm_chmap_t *map, unsigned channels, unsigned *positions) {
    if (!map || map->channels != channels) return false;
    bool is_known = false;
    for (unsigned index = 0; index < channels; index++) {
        positions[index] = map->pos[index] & SND_CHMAP_POSITION_MASK;
        is_known |= positions[index] > SND_CHMAP_NA;
    }
    return is_known;
}

/// Fills in where each channel of a prepared device is heard. Returns false if the device does not tell.
/// A map ends in an array without a size, which Swift cannot read.
static inline bool rondo_alsa_channel_map(snd_pcm_t *pcm, unsigned channels, unsigned *positions) {
    snd_pcm_chmap_t *current = snd_pcm_get_chmap(pcm);
    bool is_known = rondo_alsa_copy_map(current, channels, positions);
    free(current);
    snd_pcm_chmap_query_t **offers = is_known ? NULL : snd_pcm_query_chmaps(pcm);
    for (snd_pcm_chmap_query_t **offer = offers; offer && *offer && !is_known; offer++) {
        is_known = rondo_alsa_copy_map(&(*offer)->map, channels, positions) &&
                   ((*offer)->type == SND_CHMAP_TYPE_FIXED || snd_pcm_set_chmap(pcm, &(*offer)->map) == 0);
    }
    snd_pcm_free_chmaps(offers);
    return is_known;
}

/// Whether the device leads to PulseAudio or PipeWire. Only its description names the plugins in it.
static inline bool rondo_alsa_is_sound_server(snd_pcm_t *pcm) {
    snd_output_t *output;
    if (snd_output_buffer_open(&output) < 0) return false;
    snd_pcm_dump(pcm, output);
    snd_output_putc(output, 0);
    char *text = NULL;
    bool is_server = snd_output_buffer_string(output, &text) > 0 && (strstr(text, "PulseAudio") || strstr(text, "PipeWire"));
    snd_output_close(output);
    return is_server;
}
