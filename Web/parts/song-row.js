// How a song looks in a list.

import { h } from "../core/dom.js";
import { onChange } from "../core/events.js";
import { clock, legible } from "../core/format.js";
import { loadSongMenu } from "../core/later.js";
import { isInLibrary } from "../core/music.js";
import { player } from "../players/active.js";
import { attempt, moreButton } from "./controls.js";
import { caption, cover } from "./covers.js";
import { followOpinion, heartButton, starsSlider } from "./opinion-controls.js";
import { play } from "./playing.js";
import { isSelectingIn, makeSelectable, select } from "./song-selection.js";

/** @typedef {import("../core/music.js").Song} Song */
/** @typedef {import("../core/dom.js").Child} Child */
/**
 * @typedef {object} Look
 * @property {Node} [lead] In place of the cover.
 * @property {string} [title]
 * @property {string} [detail] In place of the artist.
 * @property {boolean} [showsAlbum] In a column of its own, where there is room.
 * @property {Child[]} [tools] After the menu's button.
 */

const WIDE = matchMedia("(min-width: 1100px)");

/**
 * The row marks a favourite and its stars. Only a wide one has room to set them; any other has its menu.
 * @param {HTMLElement} row
 * @param {Song} song
 */
function showOpinion(row, { uri, title }) {
  /** @type {import("../core/opinions.js").Subject} */
  const subject = { kind: "song", key: uri };
  const main = /** @type {HTMLElement} */ (row.firstElementChild);
  followOpinion(row, subject, ({ isLoved, stars }) => {
    row.classList.toggle("loved", isLoved);
    if (stars > 0) main.dataset.stars = String(stars);
    else delete main.dataset.stars;
  });
  if (!WIDE.matches) return;
  row.classList.add("with-opinion");
  main.after(starsSlider(subject, `Rating of ${title}`), heartButton(subject, `Favourite ${title}`));
}

/**
 * @param {Song} song
 * @param {(event: MouseEvent) => unknown} onTap
 * @param {() => Parameters<typeof import("./song-menu.js").showSongMenu>[2]} menuOptions
 * @param {Look} look
 */
export function songRow(song, onTap, menuOptions, look) {
  const { lead, title = song.title, detail = song.artist, showsAlbum = true, tools = [] } = look;
  const row = h(
    "div",
    { class: song.isMissing ? "row song missing" : "row song", "data-key": song.id || song.uri },
    h(
      "button",
      { type: "button", class: "main", onclick: attempt(onTap) },
      lead || cover(song.uri, song.album || song.title, 128),
      caption(title, song.isMissing ? "Not in the library" : detail),
      showsAlbum && h("span", { class: "detail album" }, legible(song.album)),
      h("span", { class: "time" }, song.duration ? clock(song.duration) : ""),
    ),
    moreButton(song.title, async (anchor) => (await loadSongMenu()).showSongMenu(song, anchor, menuOptions())),
    ...tools,
  );
  if (isInLibrary(song)) showOpinion(row, song);
  markIfCurrent(row);
  return row;
}

/**
 * A row that plays its list from there on, and can be selected.
 * @param {import("./song-selection.js").List} list
 * @param {Song} song
 * @param {number} index
 * @param {Look} look
 */
export function listedSongRow(list, song, index, look = {}) {
  /** @param {MouseEvent} event */
  function onTap({ shiftKey, ctrlKey, metaKey }) {
    const selects = isSelectingIn(list) || shiftKey || ctrlKey || metaKey;
    return selects ? select(list, index, song, shiftKey) : play(list, { from: index });
  }
  function menuOptions() {
    const { removal } = list;
    /** @type {import("./dialogs.js").Choice[]} */
    const more = [{ icon: "select", label: "Select", run: () => select(list, index, song) }];
    const remove = () => removal && removal.run(new Map([[index, song]]));
    if (removal) more.push({ icon: "trash", label: removal.label, isDangerous: true, run: remove });
    return { isOnItsAlbum: list.isAlbum, more };
  }
  const row = songRow(song, onTap, menuOptions, look);
  makeSelectable(row, list, index, song);
  return row;
}

/**
 * @param {import("./song-selection.js").List} list
 * @returns {(song: Song, index: number) => HTMLElement}
 */
export const rowsOf = (list) => (song, index) => listedSongRow(list, song, index);

/** @param {Element} row */
function markIfCurrent(row) {
  const { song } = player().state();
  const isCurrent = song !== null && [String(song.id), song.uri].includes(row.getAttribute("data-key") || "");
  if (isCurrent) row.setAttribute("aria-current", "true");
  else row.removeAttribute("aria-current");
}

onChange(["playback"], () => document.querySelectorAll(".row.song").forEach(markIfCurrent));
