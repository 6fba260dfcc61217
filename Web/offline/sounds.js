// The sound of downloaded songs. It is stored in parts, so that a download goes on where it broke off.

import { Unreachable, fields, send } from "../core/mpd.js";
import { readAll, songsAt, write } from "./database.js";

/** @typedef {import("./database.js").StoredSong} StoredSong */

const CACHE = "sounds";
const PART_SIZE = 2 << 20;
/** In milliseconds. After so long without a byte, the network counts as gone. */
const PATIENCE = 30000;

/** The server cannot give this song, though it may give others. */
export class SongUnavailable extends Error {}

/**
 * @param {string} id
 * @param {number} part
 */
const partName = (id, part) => `sound?song=${id}&part=${part}`;

/** @param {StoredSong} song */
export const isWhole = ({ sound }) => sound !== undefined && sound.isWhole;

/** The addresses of the songs that can be played. */
export const downloadedSongs = async () => new Set((await readAll("songs")).filter(isWhole).map(({ uri }) => uri));

/**
 * Null unless the song is downloaded.
 * @param {string} uri
 */
export async function downloadedSound(uri) {
  const song = (await songsAt(uri)).find(isWhole);
  if (!song || !song.sound) return null;
  const cache = await caches.open(CACHE);
  const parts = [];
  for (let part = 0; part < song.sound.parts; part += 1) {
    const response = await cache.match(partName(song.id, part));
    if (!response) return write("songs", [{ ...song, sound: undefined }]).then(() => null);
    parts.push(await response.blob());
  }
  return { blob: new Blob(parts, { type: song.sound.type }), details: fields(song.details) };
}

/** @param {StoredSong} song */
export async function removeSound({ id, sound }) {
  const cache = await caches.open(CACHE);
  // The last part may have been stored just before the page was closed, and not counted.
  for (let part = 0; sound && part <= sound.parts; part += 1) await cache.delete(partName(id, part));
}

/**
 * Fetches what is lacking of the song's sound, and notes each part in `song`.
 * @param {StoredSong} song
 * @param {string} address
 * @param {{ signal: AbortSignal, onProgress: (share: number) => void }} options
 */
export async function fetchSound(song, address, { signal, onProgress }) {
  const stalling = new AbortController();
  const stop = () => stalling.abort();
  signal.addEventListener("abort", stop, { signal: stalling.signal });
  /**
   * @template Result
   * @param {Promise<Result>} step
   */
  function fromNetwork(step) {
    const timer = setTimeout(stop, PATIENCE);
    return step.catch(() => Promise.reject(new Unreachable())).finally(() => clearTimeout(timer));
  }

  try {
    const begun = song.sound && song.sound.address === address && song.sound.tag ? song.sound : null;
    const headers = new Headers(begun ? { Range: `bytes=${begun.bytes}-`, "If-Range": begun.tag } : {});
    const response = await fromNetwork(fetch(address, { headers, signal: stalling.signal }));
    // The server says so of a disk that hangs, and a proxy says so of the server. If it is away, this throws.
    if (response.status >= 502) await send([["ping"]]);
    if (response.status === 416) await write("songs", [Object.assign(song, { sound: undefined })]);
    if (!response.ok || !response.body) throw new SongUnavailable(await fromNetwork(response.text()));
    const type = response.headers.get("Content-Type") || "";
    const fresh = { address, tag: response.headers.get("ETag") || "", type, parts: 0, bytes: 0, isWhole: false };
    if (response.status !== 206) await removeSound(song);
    let sound = response.status === 206 && begun ? begun : fresh;
    const size = sound.bytes + (Number(response.headers.get("Content-Length")) || Infinity);

    const cache = await caches.open(CACHE);
    const reader = response.body.getReader();
    let pieces = [];
    let pending = 0;
    while (!sound.isWhole) {
      const { value, done } = await fromNetwork(reader.read());
      if (value) pieces.push(value);
      pending += value ? value.length : 0;
      onProgress((sound.bytes + pending) / size);
      const isWhole = done || sound.bytes + pending === size;
      if (pending < PART_SIZE && !isWhole) continue;
      if (size !== Infinity && isWhole && sound.bytes + pending !== size) throw new Unreachable();
      await cache.put(partName(song.id, sound.parts), new Response(new Blob(pieces)));
      sound = { ...sound, parts: sound.parts + 1, bytes: sound.bytes + pending, isWhole };
      await write("songs", [{ ...song, sound }]);
      song.sound = sound;
      pieces = [];
      pending = 0;
    }
  } finally {
    stop();
  }
}
