// The playlists of every kind.

import { mixesIn } from "./catalog.js";
import { ask, records, run } from "./mpd.js";

/**
 * @typedef {object} Playlist
 * @property {string} name What commands call it. For a file, that is its path in the library.
 * @property {string} title
 * @property {"stored" | "file" | "smart" | "readyMade" | "mix"} kind Only a stored one's songs can be changed.
 * @property {boolean} hasEditableRules
 * @property {string} modified
 * @property {string} comment
 * @property {string} error What is wrong with a smart playlist's rules.
 */
/** @typedef {import("./mpd.js").Reply} Reply */

/**
 * @param {string} name
 * @param {boolean} isFile Whether it lies among the music.
 * @returns {Playlist}
 */
export const plainPlaylist = (name, isFile, modified = "") => ({
  name,
  title: isFile ? name.replace(/^.*\/|\.[^.]*$/g, "") : name,
  kind: isFile ? "file" : "stored",
  hasEditableRules: false,
  modified,
  comment: "",
  error: "",
});

/**
 * @param {Reply} reply
 * @param {boolean} isFile
 */
const plainIn = (reply, isFile) =>
  records(reply, "playlist").map((list) => plainPlaylist(list.playlist, isFile, list["Last-Modified"]));

/**
 * @param {Reply} reply
 * @returns {Playlist[]}
 */
const smartIn = (reply) =>
  records(reply, "playlist").map(({ playlist, title, readymade, editable, comment = "", error = "" }) => ({
    name: playlist,
    title: title || playlist,
    kind: readymade === "1" ? "readyMade" : "smart",
    hasEditableRules: editable === "1",
    modified: "",
    comment,
    error,
  }));

/** The ready-made ones too. */
export const smartPlaylists = async () => smartIn(await ask("smartplaylists"));

/**
 * Other commands list smart playlists as if they were plain ones.
 * @param {Playlist} playlist
 * @param {Playlist[]} smart
 */
export function recognized(playlist, smart) {
  const match = smart.find(({ name }) => name === playlist.name);
  return match ? { ...match, modified: playlist.modified } : playlist;
}

/**
 * @param {string} name
 * @param {boolean} isFile
 * @returns {Promise<Playlist>}
 */
export async function describePlaylist(name, isFile) {
  const plain = plainPlaylist(name, isFile);
  if (!name.startsWith("smart://mix/")) return recognized(plain, await smartPlaylists());
  // Yesterday's mix is no longer listed, but may still be open.
  const mix = mixesIn(await ask("mixes")).find((other) => other.name === name);
  return { ...plain, kind: "mix", title: mix ? mix.title : "Mix", comment: mix ? mix.comment : "" };
}

/** @param {{ withFiles?: boolean }} options */
export async function playlists({ withFiles = false } = {}) {
  const commands = [["smartplaylists"], ["listplaylists"], ...(withFiles ? [["listplaylistfiles"]] : [])];
  const [rules, stored, files = []] = await run(commands);
  const smart = smartIn(rules);
  const listed = [...plainIn(stored, false), ...plainIn(files, true)].map((list) => recognized(list, smart));
  return [...new Map([...smart, ...listed].map((list) => [list.name, list])).values()];
}
