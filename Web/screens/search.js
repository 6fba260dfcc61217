// The search, and its results for any screen that has a search field.

import { fill, h } from "../core/dom.js";
import { keepFresh } from "../core/events.js";
import { legible } from "../core/format.js";
import { containing, songsMatching } from "../core/music.js";
import { search } from "../core/search.js";
import { button, heading, notice, panel } from "../parts/controls.js";
import { scrollToContent, searchField } from "../parts/fields.js";
import { playButtons } from "../parts/playing.js";
import { albumRow, artistRow, playlistRow } from "../parts/rows.js";
import { rowsOf } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";
import { genreTiles } from "./genres-and-years.js";

/** Of each kind, in the one request. Only songs go on beyond it. */
const MOST_OF_A_KIND = 50;
const FIRST_OF_A_KIND = 3;
const FIRST_SONGS = 10;

/**
 * The best of all that the text finds, then a few of each kind.
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function searchResults(text, signal) {
  const element = h("div", { class: "results" });
  /** The titles of the sections that the user has opened. */
  const opened = new Set();
  /** @type {HTMLElement | undefined} */
  let allSongs;
  let shown = "";

  /**
   * @param {string} title
   * @param {HTMLElement[]} rows
   */
  function group(title, rows) {
    const count = opened.has(title) ? rows.length : FIRST_OF_A_KIND;
    function showMore() {
      opened.add(title);
      more.replaceWith(...rows.slice(count));
    }
    const more = button(null, `More ${title.toLowerCase()}`, showMore, "small show-more");
    const shown = rows.slice(0, count);
    return rows.length > 0 && h("section", {}, h("h2", {}, title), ...shown, rows.length > count && more);
  }

  /**
   * Counting all songs takes far longer than finding the best, so that waits until someone wants to see them.
   * @param {import("../core/music.js").Collection} songs
   * @param {HTMLElement[]} rows
   */
  function songSection(songs, rows) {
    async function showAll() {
      const options = { label: "Songs", load: songs.load, render: rowsOf(songs), changes: ["database"], signal };
      allSongs = await windowedList(options);
      first.replaceWith(allSongs);
    }
    const more = rows.length > FIRST_SONGS && button(null, "All songs", showAll, "small show-more");
    const first = h("div", {}, ...rows.slice(0, FIRST_SONGS), more);
    const header = h("header", { class: "section-heading" }, h("h2", {}, "Songs"), playButtons(songs));
    return rows.length > 0 && h("section", {}, header, allSongs || first);
  }

  async function load() {
    const found = await search(text, MOST_OF_A_KIND);
    if (JSON.stringify(found) === shown) return undefined;
    shown = JSON.stringify(found);
    if (!found.topHit) return fill(element, notice("search", "Nothing found", `Nothing matches “${text}”.`));
    const songs = songsMatching(`Songs with “${found.correction || text}”`, containing(text));
    /** @type {Record<string, HTMLElement[]>} */
    const rows = {
      artist: found.artists.map((artist) => artistRow(artist)),
      album: found.albums.map(albumRow),
      song: found.songs.map(rowsOf(songs)),
      playlist: found.playlists.map(playlistRow),
    };
    const topHit = rows[found.topHit].shift();
    return fill(
      element,
      found.correction && correctionNote(text, found.correction),
      h("section", { class: "top-hit" }, h("h2", {}, "Top hit"), topHit),
      h("div", { class: "groups" }, group("Artists", rows.artist), group("Albums", rows.album)),
      songSection(songs, rows.song),
      group("Playlists", rows.playlist),
    );
  }

  await load();
  keepFresh(["database", "stored_playlist"], load, signal);
  return element;
}

/**
 * @param {string} typed
 * @param {string} correction
 */
const correctionNote = (typed, correction) =>
  h(
    "p",
    { class: "correction", role: "status" },
    `No song matches “${typed}”. Showing results for `,
    h("strong", {}, legible(correction)),
  );

/** @type {import("../core/routes.js").Screen} */
export async function searchScreen(visit) {
  const content = panel(async (signal) => {
    const text = visit.query.get("q");
    return text ? searchResults(text, signal) : h("section", {}, h("h2", {}, "Genres"), await genreTiles(signal));
  }, visit.signal);
  const onText = () => content.reload().then(() => scrollToContent(element));
  await content.reload();
  const field = searchField("Search your music", visit, onText, !visit.query.has("q"));
  const element = h("div", { class: "screen" }, h("div", { class: "top" }, heading("Search"), field), content.element);
  return element;
}
