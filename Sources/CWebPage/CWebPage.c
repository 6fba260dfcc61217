#include "CWebPage.h"

#include <string.h>

#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char app_js[] = {
#embed "page/app.js"
};
static const unsigned char app_webmanifest[] = {
#embed "page/app.webmanifest"
};
static const unsigned char core_dom_js[] = {
#embed "page/core/dom.js"
};
static const unsigned char core_events_js[] = {
#embed "page/core/events.js"
};
static const unsigned char core_format_js[] = {
#embed "page/core/format.js"
};
static const unsigned char core_mpd_js[] = {
#embed "page/core/mpd.js"
};
static const unsigned char core_music_js[] = {
#embed "page/core/music.js"
};
static const unsigned char core_routes_js[] = {
#embed "page/core/routes.js"
};
static const unsigned char core_storage_js[] = {
#embed "page/core/storage.js"
};
static const unsigned char icon_192_png[] = {
#embed "page/icon-192.png"
};
static const unsigned char icon_512_png[] = {
#embed "page/icon-512.png"
};
static const unsigned char icon_svg[] = {
#embed "page/icon.svg"
};
static const unsigned char index_html[] = {
#embed "page/index.html"
};
static const unsigned char parts_actions_js[] = {
#embed "page/parts/actions.js"
};
static const unsigned char parts_controls_js[] = {
#embed "page/parts/controls.js"
};
static const unsigned char parts_dialogs_js[] = {
#embed "page/parts/dialogs.js"
};
static const unsigned char parts_hero_js[] = {
#embed "page/parts/hero.js"
};
static const unsigned char parts_icons_js[] = {
#embed "page/parts/icons.js"
};
static const unsigned char parts_mini_player_js[] = {
#embed "page/parts/mini-player.js"
};
static const unsigned char parts_navigation_js[] = {
#embed "page/parts/navigation.js"
};
static const unsigned char parts_reordering_js[] = {
#embed "page/parts/reordering.js"
};
static const unsigned char parts_rows_js[] = {
#embed "page/parts/rows.js"
};
static const unsigned char parts_transport_js[] = {
#embed "page/parts/transport.js"
};
static const unsigned char parts_windowed_list_js[] = {
#embed "page/parts/windowed-list.js"
};
static const unsigned char players_active_js[] = {
#embed "page/players/active.js"
};
static const unsigned char players_device_js[] = {
#embed "page/players/device.js"
};
static const unsigned char players_room_js[] = {
#embed "page/players/room.js"
};
static const unsigned char players_sound_js[] = {
#embed "page/players/sound.js"
};
static const unsigned char players_types_js[] = {
#embed "page/players/types.js"
};
static const unsigned char screens_album_js[] = {
#embed "page/screens/album.js"
};
static const unsigned char screens_artist_js[] = {
#embed "page/screens/artist.js"
};
static const unsigned char screens_folder_picker_js[] = {
#embed "page/screens/folder-picker.js"
};
static const unsigned char screens_library_js[] = {
#embed "page/screens/library.js"
};
static const unsigned char screens_player_js[] = {
#embed "page/screens/player.js"
};
static const unsigned char screens_playlist_js[] = {
#embed "page/screens/playlist.js"
};
static const unsigned char screens_search_js[] = {
#embed "page/screens/search.js"
};
static const unsigned char screens_selection_js[] = {
#embed "page/screens/selection.js"
};
static const unsigned char screens_source_cards_js[] = {
#embed "page/screens/source-cards.js"
};
static const unsigned char screens_sync_js[] = {
#embed "page/screens/sync.js"
};
static const unsigned char styles_base_css[] = {
#embed "page/styles/base.css"
};
static const unsigned char styles_dialogs_css[] = {
#embed "page/styles/dialogs.css"
};
static const unsigned char styles_lists_css[] = {
#embed "page/styles/lists.css"
};
static const unsigned char styles_player_css[] = {
#embed "page/styles/player.css"
};

#define FILE_NAMED(name, bytes) {name, bytes, sizeof bytes}

static const PageFile files[] = {
    FILE_NAMED("app.js", app_js),
    FILE_NAMED("app.webmanifest", app_webmanifest),
    FILE_NAMED("core/dom.js", core_dom_js),
    FILE_NAMED("core/events.js", core_events_js),
    FILE_NAMED("core/format.js", core_format_js),
    FILE_NAMED("core/mpd.js", core_mpd_js),
    FILE_NAMED("core/music.js", core_music_js),
    FILE_NAMED("core/routes.js", core_routes_js),
    FILE_NAMED("core/storage.js", core_storage_js),
    FILE_NAMED("icon-192.png", icon_192_png),
    FILE_NAMED("icon-512.png", icon_512_png),
    FILE_NAMED("icon.svg", icon_svg),
    FILE_NAMED("index.html", index_html),
    FILE_NAMED("parts/actions.js", parts_actions_js),
    FILE_NAMED("parts/controls.js", parts_controls_js),
    FILE_NAMED("parts/dialogs.js", parts_dialogs_js),
    FILE_NAMED("parts/hero.js", parts_hero_js),
    FILE_NAMED("parts/icons.js", parts_icons_js),
    FILE_NAMED("parts/mini-player.js", parts_mini_player_js),
    FILE_NAMED("parts/navigation.js", parts_navigation_js),
    FILE_NAMED("parts/reordering.js", parts_reordering_js),
    FILE_NAMED("parts/rows.js", parts_rows_js),
    FILE_NAMED("parts/transport.js", parts_transport_js),
    FILE_NAMED("parts/windowed-list.js", parts_windowed_list_js),
    FILE_NAMED("players/active.js", players_active_js),
    FILE_NAMED("players/device.js", players_device_js),
    FILE_NAMED("players/room.js", players_room_js),
    FILE_NAMED("players/sound.js", players_sound_js),
    FILE_NAMED("players/types.js", players_types_js),
    FILE_NAMED("screens/album.js", screens_album_js),
    FILE_NAMED("screens/artist.js", screens_artist_js),
    FILE_NAMED("screens/folder-picker.js", screens_folder_picker_js),
    FILE_NAMED("screens/library.js", screens_library_js),
    FILE_NAMED("screens/player.js", screens_player_js),
    FILE_NAMED("screens/playlist.js", screens_playlist_js),
    FILE_NAMED("screens/search.js", screens_search_js),
    FILE_NAMED("screens/selection.js", screens_selection_js),
    FILE_NAMED("screens/source-cards.js", screens_source_cards_js),
    FILE_NAMED("screens/sync.js", screens_sync_js),
    FILE_NAMED("styles/base.css", styles_base_css),
    FILE_NAMED("styles/dialogs.css", styles_dialogs_css),
    FILE_NAMED("styles/lists.css", styles_lists_css),
    FILE_NAMED("styles/player.css", styles_player_css),
};

const PageFile *rondo_page_file(const char *name) {
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        if (strcmp(files[index].name, name) == 0) return &files[index];
    }
    return NULL;
}
