// All albums of a genre, of some years, or of one of Home's shelves.

import { songsOfGenre } from "../core/browsing.js";
import { albums } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { HOME } from "../core/routes.js";
import { albumCard } from "../parts/cards.js";
import { moreButton, notice } from "../parts/controls.js";
import { titleBar } from "../parts/hero.js";
import { showSongsMenu } from "../parts/menus.js";
import { playButtons } from "../parts/playing.js";
import { windowedList } from "../parts/windowed-list.js";
import { SHELVES } from "./home.js";

/** @typedef {import("../core/routes.js").Screen} Screen */

/**
 * @param {(string | number)[]} list As the command `listalbums` names and sorts it.
 * @param {AbortSignal} signal
 */
const albumGrid = (list, signal, changes = ["database"]) =>
  windowedList({
    label: "Albums",
    layout: "cards",
    render: (album) => albumCard(album),
    changes,
    signal,
    load: (start, end) => albums(list, start, end),
    empty: notice("album", "No albums in here"),
  });

/** @type {Screen} */
export async function genreScreen({ query, signal }) {
  const name = query.get("name") || "";
  const songs = songsOfGenre(name);
  const bar = titleBar(name, [moreButton(name, (anchor) => showSongsMenu(songs, anchor))], "#/library/genres");
  const grid = await albumGrid(["genre", name, "sort", "AlbumArtist"], signal);
  return h("div", { class: "screen" }, bar, playButtons(songs), grid);
}

/** @type {Screen} */
export async function yearScreen({ query, signal }) {
  const first = Number(query.get("first"));
  const last = Number(query.get("last")) || first;
  const bar = titleBar(first === last ? String(first) : `${first} to ${last}`, [], "#/library/years");
  const order = first === last ? "AlbumArtist" : "Date";
  return h("div", { class: "screen" }, bar, await albumGrid(["years", first, last, "sort", order], signal));
}

/** @type {Screen} */
export async function shelfScreen({ query, signal }) {
  const name = Object.keys(SHELVES).find((key) => key === query.get("list")) || "added";
  const { title, list } = SHELVES[name];
  const grid = await albumGrid(list, signal, ["database", "sticker"]);
  return h("div", { class: "screen" }, titleBar(title, [], HOME), grid);
}
