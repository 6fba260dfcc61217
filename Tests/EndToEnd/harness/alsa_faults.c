// Preloaded into the server, to give ALSA the faults of a real card. A file in the home folder switches each on.
#define _GNU_SOURCE
#include <alsa/asoundlib.h>
#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static int exists(const char *name) { return access(name, F_OK) == 0; }

int snd_pcm_open(snd_pcm_t **pcm, const char *name, snd_pcm_stream_t stream, int mode) {
    return exists("busy") ? -EBUSY : REAL(snd_pcm_open)(pcm, name, stream, mode);
}

static int frames_until_suspend = 20000;
static int attempts_to_resume;

snd_pcm_sframes_t snd_pcm_writei(snd_pcm_t *pcm, const void *buffer, snd_pcm_uframes_t frames) {
    if (frames_until_suspend <= 0 && exists("suspended")) return -ESTRPIPE;
    frames_until_suspend -= frames;
    return REAL(snd_pcm_writei)(pcm, buffer, frames);
}

// The card takes a while to wake, and then may turn out unable to resume.
int snd_pcm_resume(snd_pcm_t *pcm) {
    if (++attempts_to_resume < 3) return -EAGAIN;
    return exists("cannot-resume") ? -ENOSYS : unlink("suspended");
}

int snd_pcm_prepare(snd_pcm_t *pcm) {
    if (attempts_to_resume >= 3) unlink("suspended");
    return REAL(snd_pcm_prepare)(pcm);
}
