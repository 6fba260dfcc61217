import { h } from "../core/dom.js";
import { mentions } from "../core/format.js";
import { albums, artists, containing, playlists, songsMatching } from "../core/music.js";
import { playButtons } from "../parts/actions.js";
import { notice } from "../parts/controls.js";
import { albumRow, artistRow, playlistRow, rowsOf } from "../parts/rows.js";
import { windowedList } from "../parts/windowed-list.js";

const MOST_OF_A_KIND = 3;

/**
 * A few of the artists, albums and playlists that the text names, and all the songs that it finds, best first.
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function searchResults(text, signal) {
  const [filter, songs] = [containing(text), songsMatching(`Songs with “${text}”`, containing(text))];
  const [foundArtists, foundAlbums, allPlaylists, songList] = await Promise.all([
    artists(filter),
    albums(filter, "", 0, 50),
    playlists(),
    windowedList({
      label: "Songs",
      load: songs.load,
      render: rowsOf(songs),
      changes: ["database"],
      signal,
      empty: notice("search", "No songs found", `None matches “${text}”.`),
    }),
  ]);
  /**
   * @param {string} title
   * @param {HTMLElement[]} rows
   */
  const group = (title, rows) => rows.length > 0 && h("section", {}, h("h2", {}, title), ...rows);
  const namedArtists = foundArtists.filter(({ name }) => mentions(name, text)).sort((a, b) => b.songs - a.songs);
  const namedAlbums = foundAlbums.items.filter(({ title, artist }) => mentions(`${title} ${artist}`, text));
  return h(
    "div",
    {},
    h(
      "div",
      { class: "groups" },
      group("Artists", namedArtists.slice(0, MOST_OF_A_KIND).map(artistRow)),
      group("Albums", namedAlbums.slice(0, MOST_OF_A_KIND).map(albumRow)),
      group(
        "Playlists",
        allPlaylists
          .filter(({ name }) => mentions(name, text))
          .slice(0, MOST_OF_A_KIND)
          .map(playlistRow),
      ),
    ),
    h(
      "section",
      {},
      foundArtists.length > 0 && h("header", { class: "section-heading" }, h("h2", {}, "Songs"), playButtons(songs)),
      songList,
    ),
  );
}
