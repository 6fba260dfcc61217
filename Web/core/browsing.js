// The other ways into the library: genres, years and folders, and the initials of long lists.

import { baseName, compare, legible } from "./format.js";
import { ask, quote, records } from "./mpd.js";
import { songsIn, songsMatching } from "./music.js";

/** @typedef {{ name: string, albums: number, songs: number }} Genre */
/** @typedef {{ year: number, albums: number }} Year */
/** @typedef {{ letter: string, position: number }} Letter Where the items with this initial begin. */

/** @returns {Promise<Genre[]>} */
export const genres = async () =>
  records(await ask("genres"), "genre").map(({ genre, albums, songs }) => ({
    name: genre,
    albums: Number(albums),
    songs: Number(songs),
  }));

/** @returns {Promise<Year[]>} The latest first. */
export const years = async () =>
  records(await ask("years"), "year")
    .map(({ year, albums }) => ({ year: Number(year), albums: Number(albums) }))
    .sort((a, b) => b.year - a.year);

/**
 * @param {string[]} list As the command `letters` names it.
 * @returns {Promise<Letter[]>}
 */
export const letters = async (...list) =>
  records(await ask("letters", ...list), "letter").map(({ letter, position }) => ({
    letter,
    position: Number(position),
  }));

/**
 * What lies directly in a folder.
 * @param {string} path
 */
export async function folderContents(path) {
  const reply = await ask("lsinfo", path);
  const folders = reply.filter(([key]) => key === "directory").map(([, folder]) => folder);
  return { folders: folders.sort(compare), songs: songsIn(reply) };
}

/** @param {string} name */
export const songsOfGenre = (name) => songsMatching(name, `(Genre == ${quote(name)})`);

/**
 * Those of its subfolders too.
 * @param {string} path
 */
export const songsOfFolder = (path) => songsMatching(legible(baseName(path)), `(base ${quote(path)})`);
