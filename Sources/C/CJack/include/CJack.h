// A client of JACK, whose library is loaded on first use. Its callback runs in real time, and so is written in C.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct JackPlayer JackPlayer;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_jack(void);

/// Null if the server cannot be reached. `server` may be null.
JackPlayer *rondo_jack_open(const char *name, const char *server, bool starts_server);
void rondo_jack_close(JackPlayer *player);

/// At most eight, and before the start.
bool rondo_jack_add_port(JackPlayer *player, const char *name);
bool rondo_jack_start(JackPlayer *player, size_t buffer_frames);
bool rondo_jack_connect(JackPlayer *player, int port, const char *destination);
/// Connects the ports to those of the sound card, in order. A single one goes to the first two.
void rondo_jack_connect_to_card(JackPlayer *player);

int rondo_jack_rate(JackPlayer *player);
bool rondo_jack_is_lost(JackPlayer *player);

// These belong to one thread at a time.

/// Takes interleaved frames, and returns how many there was room for.
size_t rondo_jack_write(JackPlayer *player, const float *samples, size_t frames);
size_t rondo_jack_buffered_frames(JackPlayer *player);
void rondo_jack_set_paused(JackPlayer *player, bool is_paused);
void rondo_jack_discard(JackPlayer *player);
