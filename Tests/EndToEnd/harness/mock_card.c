// A sound card for ALSA, as an I/O plugin. It keeps time, and records in its folder only what has been heard.
//
// Files in that folder are its faults: `busy`, `unplugged`, and `suspended`, which it removes once it has gone to sleep.
// Each opening leaves N.format and N.raw, and `lock` is held while it is open.
#define _GNU_SOURCE
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <sys/file.h>

typedef struct {
    snd_pcm_ioplug_t io;
    int folder, lock, recording;
    char *map, *ring;
    size_t frame_size;
    // Frames since it was prepared, and when the frame `played_at_start` began.
    uint64_t written, played, played_at_start;
    double start;
    snd_pcm_state_t state_before_sleep;
    pthread_t watcher;
    atomic_bool is_closing;
} Card;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static bool has_fault(Card *card, const char *name) { return faccessat(card->folder, name, F_OK, 0) == 0; }

// A real card changes its state while nobody calls it, too.
static void *watch(void *context) {
    Card *card = context;
    for (; !card->is_closing; usleep(5000)) {
        if (has_fault(card, "unplugged")) {
            snd_pcm_ioplug_set_state(&card->io, SND_PCM_STATE_DISCONNECTED);
        } else if (has_fault(card, "suspended")) {
            card->state_before_sleep = card->io.state;
            snd_pcm_ioplug_set_state(&card->io, SND_PCM_STATE_SUSPENDED);
            unlinkat(card->folder, "suspended", 0);
        }
    }
    return NULL;
}

// Plays what is due. Returns false if that is more than it has.
static bool play(Card *card) {
    uint64_t due = card->played_at_start + (uint64_t)((now() - card->start) * card->io.rate);
    uint64_t end = due < card->written ? due : card->written;
    while (card->played < end) {
        uint64_t place = card->played % card->io.buffer_size, room = card->io.buffer_size - place;
        uint64_t count = end - card->played < room ? end - card->played : room;
        if (write(card->recording, card->ring + place * card->frame_size, count * card->frame_size) < 0) abort();
        card->played += count;
    }
    return due <= card->written;
}

static int start(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    card->start = now();
    card->played_at_start = card->played;
    return 0;
}

static int stop(snd_pcm_ioplug_t *io) { return 0; }

static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    return io->state == SND_PCM_STATE_RUNNING && !play(card) ? -EPIPE : (snd_pcm_sframes_t)card->played;
}

static int delay(snd_pcm_ioplug_t *io, snd_pcm_sframes_t *frames) {
    Card *card = io->private_data;
    if (io->state == SND_PCM_STATE_SUSPENDED) return -ESTRPIPE;
    if (io->state == SND_PCM_STATE_DISCONNECTED) return -ENODEV;
    if (io->state == SND_PCM_STATE_RUNNING) play(card);
    *frames = card->written - card->played;
    return 0;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas, snd_pcm_uframes_t offset,
                                  snd_pcm_uframes_t frames) {
    Card *card = io->private_data;
    for (snd_pcm_uframes_t frame = 0; frame < frames; frame++) {
        memcpy(card->ring + card->written++ % io->buffer_size * card->frame_size,
               (char *)areas->addr + (offset + frame) * card->frame_size, card->frame_size);
    }
    return frames;
}

static int set_up(snd_pcm_ioplug_t *io, snd_pcm_hw_params_t *parameters) {
    Card *card = io->private_data;
    card->frame_size = snd_pcm_format_physical_width(io->format) / 8 * io->channels;
    card->ring = realloc(card->ring, io->buffer_size * card->frame_size);
    char name[32];
    int number = 0;
    do sprintf(name, "%d.raw", ++number);
    while ((card->recording = openat(card->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) < 0);
    sprintf(name, "%d.format", number);
    int description = openat(card->folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    dprintf(description, "%s %u %u", snd_pcm_format_name(io->format), io->rate, io->channels);
    return close(description);
}

static int prepare(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    card->written = card->played = 0;
    return has_fault(card, "unplugged") ? -ENODEV : 0;
}

static int drain(snd_pcm_ioplug_t *io) {
    while (io->state == SND_PCM_STATE_DRAINING && play(io->private_data)) usleep(2000);
    return 0;
}

static int set_paused(snd_pcm_ioplug_t *io, int is_paused) {
    if (is_paused) play(io->private_data);
    return start(io);
}

// As in the kernel, a stream that was paused wakes up paused.
static int resume(snd_pcm_ioplug_t *io) {
    snd_pcm_ioplug_set_state(io, ((Card *)io->private_data)->state_before_sleep);
    return start(io);
}

static snd_pcm_chmap_t *channel_map(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    return card->map ? snd_pcm_chmap_parse_string(card->map) : NULL;
}

static int close_card(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    card->is_closing = true;
    pthread_join(card->watcher, NULL);
    int files[] = {card->recording, io->poll_fd, card->lock, card->folder};
    for (int index = 0; index < 4; index++) close(files[index]);
    free(card->map);
    free(card->ring);
    free(card);
    return 0;
}

#define CALLBACKS \
    .start = start, .stop = stop, .pointer = pointer, .delay = delay, .transfer = transfer, .hw_params = set_up, \
    .prepare = prepare, .drain = drain, .resume = resume, .get_chmap = channel_map, .close = close_card
static const snd_pcm_ioplug_callback_t pausing = {CALLBACKS, .pause = set_paused}, not_pausing = {CALLBACKS};

static const char *setting(snd_config_t *configuration, const char *name) {
    snd_config_t *node;
    const char *value = NULL;
    if (snd_config_search(configuration, name, &node) == 0) snd_config_get_string(node, &value);
    return value;
}

// `words` are numbers or the names of formats, between spaces.
static void allow(Card *card, int parameter, const char *words) {
    unsigned values[16], count = 0;
    char word[32];
    for (int size; count < 16 && sscanf(words, "%31s%n", word, &size) == 1; words += size) {
        values[count++] = parameter == SND_PCM_IOPLUG_HW_FORMAT ? snd_pcm_format_value(word) : atoi(word);
    }
    snd_pcm_ioplug_set_param_list(&card->io, parameter, count, values);
}

SND_PCM_PLUGIN_DEFINE_FUNC(mock) {
    Card *card = calloc(1, sizeof *card);
    card->folder = open(setting(conf, "folder"), O_RDONLY | O_CLOEXEC);
    card->lock = openat(card->folder, "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    card->recording = -1;
    int refusal = has_fault(card, "unplugged") ? -ENODEV : has_fault(card, "busy") ? -EBUSY : 0;
    if (refusal || flock(card->lock, LOCK_EX | LOCK_NB) < 0) {
        close(card->lock);
        close(card->folder);
        free(card);
        return refusal ? refusal : -EBUSY;
    }
    card->map = setting(conf, "map") ? strdup(setting(conf, "map")) : NULL;
    card->io = (snd_pcm_ioplug_t){
        .version = SND_PCM_IOPLUG_VERSION, .name = "Mock card", .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
        .poll_fd = eventfd(0, EFD_CLOEXEC), .poll_events = POLLOUT, .private_data = card,
        .callback = setting(conf, "cannot_pause") ? &not_pausing : &pausing,
    };
    if (snd_pcm_ioplug_create(&card->io, name, stream, mode) < 0) abort();
    unsigned accesses[] = {SND_PCM_ACCESS_MMAP_INTERLEAVED, SND_PCM_ACCESS_RW_INTERLEAVED};
    snd_pcm_ioplug_set_param_list(&card->io, SND_PCM_IOPLUG_HW_ACCESS, 2, accesses);
    allow(card, SND_PCM_IOPLUG_HW_FORMAT, setting(conf, "formats"));
    allow(card, SND_PCM_IOPLUG_HW_RATE, setting(conf, "rates"));
    allow(card, SND_PCM_IOPLUG_HW_CHANNELS, setting(conf, "channels"));
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 64, 1 << 22);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_PERIODS, 2, 64);
    pthread_create(&card->watcher, NULL, watch, card);
    *pcmp = card->io.pcm;
    return 0;
}

SND_PCM_PLUGIN_SYMBOL(mock);
