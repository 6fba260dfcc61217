// The library as it lies on the disk.

import { folderContents, songsOfFolder } from "../core/browsing.js";
import { h } from "../core/dom.js";
import { baseName, parentOf } from "../core/format.js";
import { unlessMissing } from "../core/mpd.js";
import { songList } from "../core/music.js";
import { folderLink } from "../core/routes.js";
import { moreButton, notice, nothingYet } from "../parts/controls.js";
import { caption, rowLink } from "../parts/covers.js";
import { titleBar } from "../parts/hero.js";
import { icon } from "../parts/icons.js";
import { showSongsMenu } from "../parts/menus.js";
import { allAtOnce } from "../parts/paged-items.js";
import { playButtons } from "../parts/playing.js";
import { listedSongRow } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";

/** @typedef {import("../core/music.js").Song} Song */
/** @typedef {{ folder: string } | { song: Song, index: number }} Entry The index counts only the songs. */

/** @param {string} path */
const folderMenuButton = (path) => moreButton(baseName(path), (anchor) => showSongsMenu(songsOfFolder(path), anchor));

/** @param {string} path */
function folderRow(path) {
  const link = rowLink(folderLink(path), h("span", { class: "folder" }, icon("folder")), caption(baseName(path), ""));
  return h("div", { class: "row" }, link, folderMenuButton(path));
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 */
export function folderList(path, signal) {
  /** @type {Song[]} The rows outlive a new reading of the folder, so this is filled anew and never replaced. */
  const songs = [];
  const ownSongs = songList(baseName(path), songs);

  /** @returns {Promise<Entry[]>} */
  async function entries() {
    const contents = (await unlessMissing(folderContents(path))) || { folders: [], songs: [] };
    songs.length = 0;
    for (const song of contents.songs) songs.push(song);
    return [...contents.folders.map((folder) => ({ folder })), ...songs.map((song, index) => ({ song, index }))];
  }
  return windowedList({
    label: "Folders and songs",
    load: allAtOnce(entries),
    render: (entry) => ("folder" in entry ? folderRow(entry.folder) : listedSongRow(ownSongs, entry.song, entry.index)),
    changes: ["database"],
    signal,
    empty: path ? notice("folder", "No music in here") : nothingYet("folder", "No folders yet"),
  });
}

/** @type {import("../core/routes.js").Screen} */
export async function folderScreen({ query, signal }) {
  const path = query.get("path") || "";
  const bar = titleBar(baseName(path) || "Folders", [folderMenuButton(path)], folderLink(parentOf(path)));
  return h("div", { class: "screen" }, bar, playButtons(songsOfFolder(path)), await folderList(path, signal));
}
