// The library as the screens see it.

import { baseName } from "./format.js";
import { address, ask, fields, quote, records, run } from "./mpd.js";

/**
 * @typedef {object} Song
 * @property {string} uri
 * @property {string} title
 * @property {string} artist
 * @property {string} album
 * @property {string} albumArtist
 * @property {number} disc
 * @property {number} track
 * @property {number} duration
 * @property {boolean} isPart Whether it is only a part of its file.
 * @property {number} id In a queue.
 */
/** @typedef {{ title: string, artist: string, date: string, base: string, cover: string }} Album */
/** @typedef {{ name: string, songs: number }} Artist */
/** @typedef {{ name: string, modified: string }} Playlist */
/** @typedef {import("./mpd.js").Command} Command */
/**
 * @template Item
 * @typedef {{ total: number, items: Item[] }} Page
 */
/**
 * Songs in an order, which can be shown, queued and added to a playlist. An `end` may be Infinity.
 * @typedef {object} Collection
 * @property {string} title
 * @property {(start: number, end: number) => Promise<Page<Song> & { seconds: number }>} load
 * @property {(start: number, end: number, position?: string) => Command} enqueue
 * @property {(playlist: string) => Promise<unknown>} addTo
 */

export const EVERYTHING = '(base "")';
const COMMANDS_PER_REQUEST = 200;

/** @param {string} text */
export const containing = (text) => `(any contains ${quote(text)})`;

/** @param {string} name */
export const byArtist = (name) => `(AlbumArtist == ${quote(name)})`;

/**
 * @param {number} start
 * @param {number} end
 */
export const range = (start, end) => `${start}:${end === Infinity ? "" : end}`;

/** @param {string} uri */
export const isStream = (uri) => /^https?:\/\//i.test(uri);

/**
 * @param {string} uri
 * @param {128 | 400 | 900} edge
 */
export const coverAddress = (uri, edge) => address("cover", { uri, edge: String(edge) });

/**
 * @param {import("./mpd.js").Reply} reply
 * @returns {Song[]}
 */
export const songsIn = (reply) =>
  records(reply, "file").map((song) => ({
    uri: song.file,
    title: song.Title || song.Name || (isStream(song.file) ? song.file : baseName(song.file).replace(/\.\w+$/, "")),
    artist: song.Artist || song.AlbumArtist || (song.Title && song.Name) || "",
    album: song.Album || "",
    albumArtist: song.AlbumArtist || "",
    disc: parseInt(song.Disc, 10) || 0,
    track: parseInt(song.Track, 10) || 0,
    duration: Number(song.duration) || 0,
    isPart: "Range" in song,
    id: Number(song.Id) || 0,
  }));

/**
 * @param {string} title
 * @param {string} filter
 * @param {{ sort?: string, isExact?: boolean }} options
 * @returns {Collection}
 */
export function songsMatching(title, filter, { sort = "", isExact = false } = {}) {
  const query = sort ? [filter, "sort", sort] : [filter];
  const verb = isExact ? "find" : "search";
  return {
    title,
    async load(start, end) {
      const [count, songs] = await run([
        [isExact ? "count" : "searchcount", filter],
        [verb, ...query, "window", range(start, end)],
      ]);
      return { total: Number(fields(count).songs), seconds: Number(fields(count).playtime), items: songsIn(songs) };
    },
    enqueue: (start, end, position) => [
      `${verb}add`,
      ...query,
      "window",
      range(start, end),
      ...(position ? ["position", position] : []),
    ],
    // There is no exact `searchaddpl`.
    addTo: async (name) =>
      isExact ? addSongs(name, songsIn(await ask("find", ...query))) : ask("searchaddpl", name, ...query),
  };
}

/** @param {Album} album */
export function songsOfAlbum({ title, artist, date, base }) {
  const terms = [
    `(Album == ${quote(title)})`,
    artist && byArtist(artist),
    date && `(Date == ${quote(date)})`,
    `(base ${quote(base)})`,
  ];
  return songsMatching(title, `(${terms.filter(Boolean).join(" AND ")})`, { isExact: true });
}

/** @param {string} name */
export const songsOfArtist = (name) => songsMatching(name || "Unknown artist", byArtist(name), { isExact: true });

/**
 * @param {string} name
 * @returns {Collection}
 */
export const songsOfPlaylist = (name) => ({
  title: name,
  async load(start, end) {
    const [length, songs] = await run([
      ["playlistlength", name],
      ["listplaylistinfo", name, range(start, end)],
    ]);
    return { total: Number(fields(length).songs), seconds: Number(fields(length).playtime), items: songsIn(songs) };
  },
  enqueue: (start, end, position) => ["load", name, range(start, end), ...(position ? [position] : [])],
  addTo: async (other) =>
    addSongs(
      other,
      songsIn(await ask("listplaylistinfo", name)).filter((song) => song.duration || isStream(song.uri)),
    ),
});

/**
 * @param {Song} song
 * @returns {Collection}
 */
export const oneSong = (song) => ({
  title: song.title,
  load: async () => ({ total: 1, seconds: song.duration, items: [song] }),
  enqueue: (_start, _end, position) => ["add", song.uri, ...(position ? [position] : [])],
  addTo: (name) => addSongs(name, [song]),
});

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
 * @param {string} filter
 * @param {string} sort Empty for the best match first.
 * @param {number} start
 * @param {number} end
 * @returns {Promise<Page<Album>>}
 */
export async function albums(filter, sort, start, end) {
  const reply = await ask("searchalbums", filter, ...(sort ? ["sort", sort] : []), "window", range(start, end));
  const items = records(reply, "file").map(({ file, base, Album, AlbumArtist = "", Date = "" }) => ({
    title: Album,
    artist: AlbumArtist,
    date: Date,
    base,
    cover: file,
  }));
  return { total: Number(fields(reply).albums), items };
}

/** @param {Song} song */
export const albumOf = async (song) => (await albums(`(file == ${quote(song.uri)})`, "", 0, 1)).items[0];

/**
 * @param {string} filter
 * @returns {Promise<Artist[]>}
 */
export async function artists(filter) {
  const reply = await ask("searchcount", filter, "group", "AlbumArtist");
  return records(reply, "AlbumArtist").map((artist) => ({ name: artist.AlbumArtist, songs: Number(artist.songs) }));
}

/** @returns {Promise<Playlist[]>} */
export async function playlists() {
  return records(await ask("listplaylists"), "playlist").map((list) => ({
    name: list.playlist,
    modified: list["Last-Modified"],
  }));
}

export const songCount = async () => Number(fields(await ask("stats")).songs);
