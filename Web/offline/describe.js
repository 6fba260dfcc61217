// Asks the server all that is needed to show downloaded songs without it.

import { Refusal, fields, send, unlessMissing } from "../core/mpd.js";

/** @typedef {import("../core/mpd.js").Reply} Reply */
/** @typedef {import("../core/mpd.js").Command} Command */
/** @typedef {import("./database.js").StoredSong} StoredSong */
/** @typedef {import("./wishes.js").Item} Item */

const BATCH = 200;
const CREDITS = ["albumdisc", "albumtrack", "worktitle", "movementtitle", "artistid", "artistname"];

/**
 * @template Element
 * @param {Element[]} all
 */
const batches = (all) =>
  Array.from({ length: Math.ceil(all.length / BATCH) }, (_, index) => all.slice(index * BATCH, (index + 1) * BATCH));

/**
 * The lines of each record that begins at the key.
 * @param {Reply} reply
 * @param {string} key
 */
export function splitAt(reply, key) {
  const starts = reply.flatMap(([name], index) => (name === key ? [index] : []));
  return starts.map((start, index) => reply.slice(start, starts[index + 1]));
}

/** @param {Command} command */
const askServer = async (...command) => (await send([command]))[0];

/**
 * @param {Reply} reply
 * @param {string} key
 */
const values = (reply, key) => reply.filter(([name]) => name === key).map(([, value]) => value);

/**
 * The addresses of its songs. Null if the server no longer has it.
 * @param {Item} item
 */
export async function listSongs({ kind, key }) {
  if (kind === "playlist") {
    const reply = await unlessMissing(askServer("listplaylist", key));
    return reply && values(reply, "file");
  }
  const uris = values(await askServer("find", `(${kind}id "${key}")`), "file");
  return uris.length > 0 ? uris : null;
}

/**
 * The playlist that has just these songs, which is how one that has been renamed is found again.
 * @param {string[]} uris
 * @param {string[]} taken Names that do not count.
 */
export async function playlistWith(uris, taken) {
  for (const name of values(await askServer("listplaylists"), "playlist")) {
    if (uris.length === 0 || taken.includes(name)) continue;
    // One that cannot be read is not it.
    const reply = await askServer("listplaylist", name, `0:${uris.length + 1}`).catch(unlessRefused);
    if (JSON.stringify(values(reply, "file")) === JSON.stringify(uris)) return name;
  }
  return null;
}

/**
 * Changes when the songs do. Null during a scan, when a song that seems gone may only be on its way to a new name.
 * @returns {Promise<string | null>}
 */
export async function libraryVersion() {
  const [status, stats] = (await send([["status"], ["stats"]])).map(fields);
  return "updating_db" in status ? null : `${stats.db_update} ${stats.songs} ${stats.db_playtime}`;
}

/**
 * Those that are in the library, with their albums.
 * @param {Item} item
 * @param {string[]} uris
 */
export async function describeSongs({ kind, key }, uris) {
  /** @type {StoredSong[]} */
  const songs = [];
  /** @type {Map<string, Reply>} */
  const albums = new Map();
  // Only a whole album tells which of its songs are the movements of a work.
  const [album, ...tracks] = kind === "album" ? splitAt(await askServer("albuminfo", key), "file") : [];
  const onAlbum = new Map(tracks.map((track) => [track[0][1], [album, track]]));
  for (const batch of batches([...new Set(uris)])) {
    const all = splitAt(await askServer("songdetails", ...batch), "file").map((details) => ({
      details,
      uri: details[0][1],
    }));
    const others = all.filter(({ uri }) => !onAlbum.has(uri));
    const replies = others.length > 0 ? await send(others.map(({ uri }) => ["trackinfo", uri])) : [];
    others.forEach(({ uri }, index) => onAlbum.set(uri, splitAt(replies[index], "file")));
    for (const { details, uri } of all) {
      const [lines, track] = onAlbum.get(uri) || [];
      const albumID = fields(lines).albumid;
      albums.set(albumID, lines);
      const credits = track.filter(([name]) => CREDITS.includes(name));
      songs.push({ id: fields(details).songid, uri, albumID, details, credits });
    }
  }
  return { songs, albums: [...albums].map(([id, lines]) => ({ id, lines })) };
}

/**
 * Those that the server's library no longer has.
 * @param {string[]} ids
 */
export async function lostSongs(ids) {
  const known = new Set();
  for (const batch of batches(ids)) {
    const reply = await askServer("songdetails", ...batch.map((id) => `song://${id}`));
    for (const id of values(reply, "songid")) known.add(id);
  }
  return ids.filter((id) => !known.has(id));
}

/** @param {StoredSong} song */
export async function fetchTexts({ id }) {
  // A song whose lyrics cannot be read is still worth having.
  const [lyrics, chapters] = await Promise.all(
    ["lyrics", "chapters"].map((name) => askServer(name, `song://${id}`).catch(unlessRefused)),
  );
  return { lyrics, chapters };
}

/**
 * The user's hearts, stars and plays, and the places in long songs.
 * @param {StoredSong[]} songs
 * @returns {Promise<import("./database.js").StoredOpinion[]>}
 */
export async function fetchOpinions(songs) {
  const keys = {
    song: songs.map(({ id }) => `song://${id}`),
    album: songs.map(({ albumID }) => albumID),
    artist: songs.flatMap(({ credits }) => values(credits, "artistid")),
  };
  const opinions = [];
  for (const [kind, all] of Object.entries(keys)) {
    for (const batch of batches([...new Set(all)])) {
      for (const [[, key], ...lines] of splitAt(await askServer("opinions", kind, ...batch), "item")) {
        opinions.push({ id: `${kind} ${key.replace("song://", "")}`, lines });
      }
    }
  }
  const ids = new Map(songs.map(({ uri, id }) => [uri, id]));
  for (const { file, elapsed } of splitAt(await askServer("bookmarks"), "file").map(fields)) {
    if (ids.has(file))
      opinions.push({ id: `place ${ids.get(file)}`, lines: /** @type {Reply} */ ([["elapsed", elapsed]]) });
  }
  return opinions;
}

/**
 * @param {unknown} error
 * @returns {Reply}
 */
function unlessRefused(error) {
  if (error instanceof Refusal && !error.isAboutPassword) return [];
  throw error;
}
