#include "CJack.h"

#include <dlfcn.h>
#include <errno.h>
#include <jack/jack.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(F) \
    F(client_open) F(client_close) F(activate) F(get_sample_rate) F(port_register) F(port_name) F(port_get_buffer) \
    F(connect) F(get_ports) F(free) F(set_process_callback) F(on_shutdown) F(set_error_function) F(set_info_function)

static struct {
#define FIELD(name) __typeof__(jack_##name) *name;
    FUNCTIONS(FIELD)
} jack;

enum { most_ports = 8 };

struct JackPlayer {
    jack_client_t *client;
    jack_port_t *ports[most_ports];
    int port_count;
    /// Interleaved frames. JACK's own ring buffer cannot be emptied by its writer.
    float *ring;
    size_t capacity;
    /// Frames since the start. Only the callback changes `played`, and it skips those before `discarded`.
    _Atomic uint64_t written, played, discarded;
    atomic_bool is_paused, is_lost;
};

static void ignore(const char *message) {}

const char *rondo_load_jack(void) {
    void *library = dlopen("libjack.so.0", RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(jack.name = dlsym(library, "jack_" #name))) return dlerror();
    FUNCTIONS(RESOLVE)
    jack.set_error_function(ignore);
    jack.set_info_function(ignore);
    return NULL;
}

static uint64_t next_frame(JackPlayer *player) {
    uint64_t played = player->played, discarded = player->discarded;
    return played > discarded ? played : discarded;
}

static int process(jack_nframes_t wanted, void *context) {
    JackPlayer *player = context;
    uint64_t first = next_frame(player);
    uint64_t available = player->is_paused ? 0 : player->written - first;
    size_t count = available < wanted ? available : wanted;
    for (int port = 0; port < player->port_count; port++) {
        float *target = jack.port_get_buffer(player->ports[port], wanted);
        if (!target) continue;
        for (size_t frame = 0; frame < count; frame++) {
            target[frame] = player->ring[(first + frame) % player->capacity * player->port_count + port];
        }
        memset(target + count, 0, (wanted - count) * sizeof *target);
    }
    player->played = first + count;
    return 0;
}

static void note_shutdown(void *context) { ((JackPlayer *)context)->is_lost = true; }

JackPlayer *rondo_jack_open(const char *name, const char *server, bool starts_server) {
    JackPlayer *player = calloc(1, sizeof *player);
    if (!player) return NULL;
    jack_options_t options = (starts_server ? 0 : JackNoStartServer) | (server ? JackServerName : 0);
    jack_status_t status;
    player->client = jack.client_open(name, options, &status, server);
    if (player->client) return player;
    free(player);
    return NULL;
}

void rondo_jack_close(JackPlayer *player) {
    jack.client_close(player->client);
    free(player->ring);
    free(player);
}

bool rondo_jack_add_port(JackPlayer *player, const char *name) {
    if (player->port_count == most_ports) return false;
    unsigned long flags = JackPortIsOutput | JackPortIsTerminal;
    jack_port_t *port = jack.port_register(player->client, name, JACK_DEFAULT_AUDIO_TYPE, flags, 0);
    if (port) player->ports[player->port_count++] = port;
    return port != NULL;
}

bool rondo_jack_start(JackPlayer *player, size_t buffer_frames) {
    player->capacity = buffer_frames;
    player->ring = calloc(buffer_frames, player->port_count * sizeof *player->ring);
    jack.on_shutdown(player->client, note_shutdown, player);
    return player->ring && jack.set_process_callback(player->client, process, player) == 0 &&
           jack.activate(player->client) == 0;
}

bool rondo_jack_connect(JackPlayer *player, int port, const char *destination) {
    int result = jack.connect(player->client, jack.port_name(player->ports[port]), destination);
    return result == 0 || result == EEXIST;
}

void rondo_jack_connect_to_card(JackPlayer *player) {
    unsigned long flags = JackPortIsPhysical | JackPortIsInput;
    const char **names = jack.get_ports(player->client, NULL, JACK_DEFAULT_AUDIO_TYPE, flags);
    if (!names) return;
    int count = player->port_count == 1 ? 2 : player->port_count;
    for (int index = 0; index < count && names[index]; index++) {
        rondo_jack_connect(player, index % player->port_count, names[index]);
    }
    jack.free(names);
}

int rondo_jack_rate(JackPlayer *player) { return (int)jack.get_sample_rate(player->client); }
bool rondo_jack_is_lost(JackPlayer *player) { return player->is_lost; }

size_t rondo_jack_write(JackPlayer *player, const float *samples, size_t frames) {
    uint64_t written = player->written;
    // Discarded frames make room only once the callback has passed them, since it may be reading them now.
    size_t room = player->capacity - (written - player->played);
    size_t count = frames < room ? frames : room;
    size_t start = written % player->capacity;
    size_t before_wrap = count < player->capacity - start ? count : player->capacity - start;
    size_t channels = player->port_count;
    memcpy(player->ring + start * channels, samples, before_wrap * channels * sizeof *samples);
    memcpy(player->ring, samples + before_wrap * channels, (count - before_wrap) * channels * sizeof *samples);
    player->written = written + count;
    return count;
}

size_t rondo_jack_buffered_frames(JackPlayer *player) { return player->written - next_frame(player); }
void rondo_jack_set_paused(JackPlayer *player, bool is_paused) { player->is_paused = is_paused; }
void rondo_jack_discard(JackPlayer *player) { player->discarded = player->written; }
