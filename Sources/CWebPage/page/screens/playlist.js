import { fill, h } from "../core/dom.js";
import { counted, dotted, playTime } from "../core/format.js";
import { ask } from "../core/mpd.js";
import { songsOfPlaylist } from "../core/music.js";
import { playlistLink, replace } from "../core/routes.js";
import { askForPlaylistName, songMenuButton } from "../parts/actions.js";
import { notice } from "../parts/controls.js";
import { confirmLoss } from "../parts/dialogs.js";
import { hero } from "../parts/hero.js";
import { icon } from "../parts/icons.js";
import { handle } from "../parts/reordering.js";
import { cover, songRow, tile } from "../parts/rows.js";
import { windowedList } from "../parts/windowed-list.js";
import { player } from "../players/active.js";

/** @param {import("../core/music.js").Song[]} songs */
function mosaic(songs, name = "") {
  const albums = [...new Map(songs.map((song) => [song.album, song])).values()];
  const shown = albums.slice(0, albums.length < 4 ? 1 : 4);
  return shown.length ? shown.map((song) => cover(song.uri, song.album, 400)) : [tile(name, icon("playlist"))];
}

/** @type {import("../core/routes.js").Screen} */
export async function playlistScreen({ query, signal }) {
  const name = query.get("name") || "";
  const songs = songsOfPlaylist(name);
  const [detail, picture] = [h("p", { class: "detail" }), h("span", { class: "mosaic" })];

  async function rename() {
    const newName = await askForPlaylistName("Rename playlist", name);
    if (!newName) return;
    await ask("rename", name, newName);
    replace(playlistLink(newName));
  }

  async function remove() {
    if (!(await confirmLoss(`Delete “${name}”?`, "Its songs stay in the library. This cannot be undone.", "Delete")))
      return;
    await ask("rm", name);
    replace("#/library/playlists");
  }

  const list = await windowedList({
    label: "Songs",
    changes: ["stored_playlist", "database"],
    signal,
    empty: notice("playlist", "No songs yet", "Choose “Add to playlist” on any song, album or artist."),
    async load(start, end) {
      const page = await songs.load(start, end);
      detail.textContent = dotted("Playlist", counted(page.total, "song"), page.total > 0 && playTime(page.seconds));
      if (start === 0) fill(picture, ...mosaic(page.items, name));
      return page;
    },
    render: (song, from) =>
      songRow(song, () => player().play(songs, { from }), {
        tools: [
          songMenuButton(song, songs, {
            icon: "trash",
            label: "Remove from playlist",
            isDangerous: true,
            run: () => ask("playlistdelete", name, from),
          }),
          handle(song.title),
        ],
      }),
    onMove: (_song, from, to) => ask("playlistmove", name, from, to),
  });
  return h(
    "div",
    { class: "screen" },
    ...hero(songs, {
      picture,
      lines: [detail],
      more: [
        { icon: "edit", label: "Rename…", run: rename },
        { icon: "trash", label: "Delete…", isDangerous: true, run: remove },
      ],
    }),
    list,
  );
}
