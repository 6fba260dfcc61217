// Selecting several songs of a list, and the bar that acts on them.

import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { closeOnBack } from "../core/history.js";
import { loadMenus } from "../core/later.js";
import { isInLibrary, songList } from "../core/music.js";
import { love } from "../core/opinions.js";
import { button, iconButton, moreButton, toast } from "./controls.js";
import { play } from "./playing.js";

/** @typedef {import("../core/music.js").Song} Song */
/**
 * A list whose songs can be selected.
 * @typedef {import("../core/music.js").Collection & { removal?: Removal }} List
 */
/** @typedef {{ label: string, run: (songs: Map<number, Song>) => Promise<unknown> }} Removal By their positions. */

/** The room gets each of them as a command of its own, and all in one request. */
const MOST_SELECTED = 2000;

/** @type {WeakMap<Element, { list: List, index: number, song: Song }>} */
const places = new WeakMap();
/** @type {ReturnType<typeof begin> | null} */
let selection = null;

/**
 * Makes a new row show whether it is selected, now and later.
 * @param {HTMLElement} row
 * @param {List} list
 * @param {number} index
 * @param {Song} song
 */
export function makeSelectable(row, list, index, song) {
  places.set(row, { list, index, song });
  if (selection) mark(row);
}

/** @param {Element} row */
function mark(row) {
  const place = places.get(row);
  const control = /** @type {Element} */ (row.firstElementChild);
  if (!place || !selection || place.list !== selection.list) {
    row.classList.remove("selectable");
    control.removeAttribute("aria-pressed");
    return;
  }
  // Another client may have changed the list since.
  const chosen = selection.songs.get(place.index);
  row.classList.add("selectable");
  control.setAttribute("aria-pressed", String(chosen !== undefined && chosen.uri === place.song.uri));
}

const markAll = () => document.querySelectorAll("main .row.song").forEach(mark);

/** @param {List} list */
export const isSelectingIn = (list) => selection !== null && selection.list === list;

/**
 * Selects a song, or lets go of it. The first one brings up the bar.
 * @param {List} list
 * @param {number} index
 * @param {Song} song
 * @param {boolean} takesRange Whether it selects all from the song that was tapped before.
 */
export async function select(list, index, song, takesRange = false) {
  if (selection && selection.list !== list) selection.end();
  const own = selection || (selection = begin(list, index));
  if (takesRange) await own.addRange(Math.min(own.lastIndex, index), Math.max(own.lastIndex, index) + 1);
  else if (!own.songs.delete(index)) own.songs.set(index, song);
  own.lastIndex = index;
  own.show();
}

/**
 * @param {List} list
 * @param {number} lastIndex
 */
function begin(list, lastIndex) {
  /** @type {Map<number, Song>} By their positions in the list. */
  const songs = new Map();
  const selecting = new AbortController();
  const inOrder = () => [...songs].sort(([a], [b]) => a - b).map(([, song]) => song);
  const collection = () => songList(counted(songs.size, "song"), inOrder());

  function end() {
    selecting.abort();
    selection = null;
    bar.remove();
    shell.classList.remove("selecting");
    markAll();
  }

  /**
   * @param {number} start
   * @param {number} stop
   */
  async function addRange(start, stop) {
    const room = Math.max(0, MOST_SELECTED - songs.size);
    const { total, items } = await list.load(start, Math.min(stop, start + room));
    items.forEach((song, offset) => songs.set(start + offset, song));
    if (start + room < Math.min(stop, total)) toast(`At most ${counted(MOST_SELECTED, "song")} can be selected.`);
  }

  function show() {
    count.textContent = `${songs.size.toLocaleString("en")} selected`;
    playButton.disabled = more.disabled = songs.size === 0;
    markAll();
  }

  async function selectAll() {
    songs.clear();
    await addRange(0, Infinity).finally(show);
  }

  async function loveAll() {
    const present = inOrder().filter(isInLibrary);
    await love(
      present.map(({ uri }) => ({ kind: "song", key: uri })),
      true,
    );
    toast("Added to Favourites");
  }

  /** @param {EventTarget | null} anchor */
  async function showActions(anchor) {
    const { removal } = list;
    const hasChosen = await (
      await loadMenus()
    ).showSongsMenu(
      collection(),
      anchor,
      { icon: "heart", label: "Favourite", run: loveAll },
      removal ? { icon: "trash", label: removal.label, isDangerous: true, run: () => removal.run(songs) } : false,
    );
    if (hasChosen && !selecting.signal.aborted) end();
  }

  const count = h("strong", { role: "status" });
  const playButton = iconButton("play", "Play the selection", () => play(collection()).then(end), "accent");
  const more = moreButton("the selection", showActions);
  const bar = h(
    "section",
    { class: "selection floating", "aria-label": "Selection" },
    h("span", { class: "count" }, iconButton("close", "End the selection", end), count),
    button(null, "Select all", selectAll, "small"),
    playButton,
    more,
  );
  const shell = /** @type {Element} */ (document.querySelector(".shell"));
  shell.classList.add("selecting");
  shell.append(bar);
  closeOnBack(end, selecting.signal);
  /** @param {KeyboardEvent} event */
  const endOnEscape = ({ key }) => key === "Escape" && !document.querySelector("dialog") && end();
  addEventListener("keydown", endOnEscape, { signal: selecting.signal });
  return { list, songs, lastIndex, addRange, show, end };
}
