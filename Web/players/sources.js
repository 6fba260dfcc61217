// Where a song's sound comes from: a download, a copy that was fetched ahead, or the server.

import { isStream } from "../core/music.js";
import { askUnprompted, fields, hasDownloads } from "../core/mpd.js";
import { stationAddress, streamAddresses } from "./quality.js";

/** @typedef {import("./types.js").Song} Song */
/**
 * @typedef {object} Source
 * @property {Blob | null} blob The whole sound, if this device has it.
 * @property {import("../core/mpd.js").Fields} details As `songdetails` has them. Empty if they are not known.
 */

/** In seconds. A longer song would take too much memory, and is streamed when its turn comes. */
const LONGEST_AHEAD = 30 * 60;

/** @type {Map<string, string>} The ids of the downloads that have been played, by their addresses. */
const ids = new Map();

/**
 * A name by which the server still knows the song if it is moved before a report gets there.
 * @param {string} uri
 */
export const lastingName = (uri) => (ids.has(uri) ? `song://${ids.get(uri)}` : uri);

/** @param {Song} song */
export const addressesOf = (song) => (isStream(song.uri) ? [stationAddress(song.uri)] : streamAddresses(song));

/**
 * Null unless the song is downloaded.
 * @param {Song} song
 * @returns {Promise<Source | null>}
 */
export async function downloaded({ uri }) {
  if (!hasDownloads()) return null;
  const { downloadedSound } = await import("../offline/sounds.js");
  // A download that the browser has lost is streamed.
  const found = await downloadedSound(uri).catch(() => null);
  if (found) ids.set(uri, found.details.songid);
  return found;
}

/** @param {Song} song */
export const detailsOf = ({ uri }) =>
  isStream(uri) ? Promise.resolve({}) : askUnprompted("songdetails", uri).then(fields, () => ({}));

/**
 * The whole song. Null for one that is too long to hold, and for a station. Throws if the server is away.
 * @param {Song} song
 * @param {AbortSignal} signal
 * @returns {Promise<Source | null>}
 */
export async function fetchWhole(song, signal) {
  const own = await downloaded(song);
  if (own || isStream(song.uri) || song.duration > LONGEST_AHEAD) return own;
  const [response, details] = await Promise.all([fetch(addressesOf(song)[0], { signal }), detailsOf(song)]);
  if (response.status >= 500) throw new Error(response.statusText);
  return response.ok ? { blob: await response.blob(), details } : null;
}
