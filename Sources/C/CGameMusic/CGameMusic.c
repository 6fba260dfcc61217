#include "CGameMusic.h"

#include <dlfcn.h>
#include <stddef.h>

const char *rondo_load_game_music(GameMusicFunctions *functions) {
    void *library = dlopen("libgme.so.0", RTLD_LAZY);
    if (!library) return dlerror();
#define RESOLVE(name) if (!(functions->name = dlsym(library, #name))) return dlerror();
    RONDO_GAME_MUSIC_FUNCTIONS(RESOLVE)
    return NULL;
}
