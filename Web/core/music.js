// The library as the screens see it.

import { baseName, legible } from "./format.js";
import { address, ask, fields, quote, records, run } from "./mpd.js";

/**
 * @typedef {object} Song
 * @property {string} uri
 * @property {string} title
 * @property {string} artist All of them.
 * @property {string} album
 * @property {number} duration
 * @property {boolean} isPart Whether it is only a part of its file.
 * @property {boolean} isMissing Whether a playlist names it, but the library lacks it.
 * @property {number} id In a queue.
 */
/** @typedef {import("./mpd.js").Command} Command */
/**
 * @template Item
 * @typedef {{ total: number, items: Item[] }} Page
 */
/**
 * Songs in an order, which can be shown, queued and added to a playlist. An `end` may be Infinity.
 * @typedef {object} Collection
 * @property {string} title
 * @property {boolean} [isPlaylist]
 * @property {boolean} [isAlbum]
 * @property {(start: number, end: number) => Promise<Page<Song> & { seconds: number }>} load
 * @property {(start: number, end: number, position?: string) => Command[]} enqueue
 * @property {(playlist: string) => Promise<unknown>} addTo
 */

export const EVERYTHING = '(base "")';
export const NO_SONGS = { total: 0, seconds: 0, items: /** @type {Song[]} */ ([]) };
export const COMMANDS_PER_REQUEST = 200;

/** @param {string} text */
export const containing = (text) => `(any contains ${quote(text)})`;

/**
 * @param {number} start
 * @param {number} end
 */
export const range = (start, end) => `${start}:${end === Infinity ? "" : end}`;

/** @param {string} uri */
export const isStream = (uri) => /^https?:\/\//i.test(uri);

/** @param {Song} song */
export const isInLibrary = (song) => !song.isMissing && !isStream(song.uri);

/**
 * @param {string} uri
 * @param {128 | 400 | 900} edge
 */
export const coverAddress = (uri, edge) => address("cover", { uri, edge: String(edge) });

/** @type {Map<string, string>} The names that the user has given to stations, by their addresses. */
const streamNames = new Map();

/**
 * @param {string} uri
 * @param {string} name
 */
export const nameStream = (uri, name) => streamNames.set(uri, name);

/**
 * @param {import("./mpd.js").Fields} record
 * @returns {Song}
 */
export function songIn(record) {
  const uri = record.file;
  const station = streamNames.get(uri) || record.Name || "";
  const fileName = isStream(uri) ? uri : legible(baseName(uri)).replace(/\.\w+$/, "");
  return {
    uri,
    title: record.Title || station || fileName,
    artist: record.Artist || record.AlbumArtist || (record.Title ? station : ""),
    album: record.Album || "",
    duration: Number(record.duration) || 0,
    isPart: "Range" in record,
    isMissing: !("Last-Modified" in record) && !isStream(uri),
    id: Number(record.Id) || 0,
  };
}

/** @param {import("./mpd.js").Reply} reply */
export const songsIn = (reply) => records(reply, "file").map(songIn);

/**
 * Counting costs far more than a page, so it is done only with the first, with which a list also loads again.
 * @param {Command} count
 * @param {(window: string) => Command} list
 * @returns {Collection["load"]}
 */
function pagesOf(count, list) {
  /** @type {import("./mpd.js").Fields | undefined} */
  let totals;
  return async (start, end) => {
    const [songs, counts] = await run([list(range(start, end)), ...(start === 0 || !totals ? [count] : [])]);
    if (!totals || counts) totals = fields(counts);
    return { total: Number(totals.songs), seconds: Number(totals.playtime), items: songsIn(songs) };
  };
}

/**
 * @param {string} title
 * @param {string} filter
 * @param {{ sort?: string }} options
 * @returns {Collection}
 */
export function songsMatching(title, filter, { sort = "" } = {}) {
  const query = sort ? [filter, "sort", sort] : [filter];
  return {
    title,
    load: pagesOf(["searchcount", filter], (window) => ["search", ...query, "window", window]),
    enqueue: (start, end, position) => [
      ["searchadd", ...query, "window", range(start, end), ...(position ? ["position", position] : [])],
    ],
    addTo: (name) => ask("searchaddpl", name, ...query),
  };
}

/**
 * @param {string} name
 * @param {string} title
 * @returns {Collection}
 */
export const songsOfPlaylist = (name, title = name) => ({
  title,
  isPlaylist: true,
  load: pagesOf(["playlistlength", name], (window) => ["listplaylistinfo", name, window]),
  enqueue: (start, end, position) => [["load", name, range(start, end), ...(position ? [position] : [])]],
  addTo: async (other) =>
    addSongs(
      other,
      songsIn(await ask("listplaylistinfo", name)).filter((song) => !song.isMissing),
    ),
});

/**
 * Songs that the page holds already.
 * @param {string} title
 * @param {Song[]} songs
 * @returns {Collection}
 */
export function songList(title, songs) {
  /** @param {Song[]} some */
  const present = (some) => some.filter((song) => !song.isMissing);
  const seconds = songs.reduce((sum, song) => sum + song.duration, 0);
  return {
    title,
    load: async (start, end) => ({ total: songs.length, seconds, items: songs.slice(start, end) }),
    enqueue(start, end, position) {
      const additions = present(songs.slice(start, end)).map(({ uri }) => ["add", uri]);
      // Each pushes the one before it further down.
      return position ? additions.map((command) => [...command, position]).reverse() : additions;
    },
    addTo: (name) => addSongs(name, present(songs)),
  };
}

/** @param {Song} song */
export const oneSong = (song) => songList(song.title, [song]);

/**
 * @param {string} playlist
 * @param {Song[]} songs
 */
export async function addSongs(playlist, songs) {
  for (let start = 0; start < songs.length; start += COMMANDS_PER_REQUEST) {
    await run(songs.slice(start, start + COMMANDS_PER_REQUEST).map((song) => ["playlistadd", playlist, song.uri]));
  }
}

/**
 * Songs that go well after this one.
 * @param {Song} song
 */
export const similarSongs = async ({ uri }) => songsIn(await ask("similarsongs", uri));

export const songCount = async () => Number(fields(await ask("stats")).songs);
