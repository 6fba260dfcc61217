// Fetches the next song while the current one plays, so that it starts at once, and also in a tunnel.

import { fetchWhole } from "./sources.js";

/** @typedef {import("./types.js").Song} Song */
/** @typedef {import("./sources.js").Source} Source */

/** In milliseconds. The current song gets the link to itself at first, and a user who skips on costs no data. */
const HEAD_START = 2000;
const RETRY = 5000;

/** @param {() => void} onFetched */
export function makeNextSong(onFetched) {
  let wanted = { uri: "", fetching: new AbortController(), source: /** @type {Source | null} */ (null) };

  /**
   * @param {Song} song
   * @param {number} delay
   */
  function fetchSoon(song, delay) {
    const own = wanted;
    const { signal } = own.fetching;
    setTimeout(async () => {
      if (signal.aborted) return;
      try {
        own.source = await fetchWhole(song, signal);
        if (!signal.aborted) onFetched();
      } catch {
        if (!signal.aborted) fetchSoon(song, RETRY);
      }
    }, delay);
  }

  return {
    /** @param {Song | null} song */
    expect(song) {
      const uri = song ? song.uri : "";
      if (uri === wanted.uri) return;
      wanted.fetching.abort();
      wanted = { uri, fetching: new AbortController(), source: null };
      if (song) fetchSoon(song, HEAD_START);
    },
    /**
     * Null unless this song has been fetched whole.
     * @param {Song} song
     */
    sourceOf: ({ uri }) => (uri === wanted.uri ? wanted.source : null),
  };
}
