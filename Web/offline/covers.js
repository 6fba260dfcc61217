// The covers of downloaded songs, which the worker serves when the server does not.

import { Unreachable, address } from "../core/mpd.js";

const CACHE = "covers";
const EDGES = ["400", "900"];

/**
 * Keeps an album's cover, and has these songs lead to it.
 * @param {string} albumID
 * @param {string[]} uris
 * @param {AbortSignal} signal
 */
export async function keepCover(albumID, uris, signal) {
  const cache = await caches.open(CACHE);
  for (const name of EDGES.map((edge) => address("cover", { album: albumID, edge }))) {
    if (await cache.match(name)) continue;
    const response = await fetch(name, { signal }).catch(() => Promise.reject(new Unreachable()));
    if (response.ok) await cache.put(name, response);
  }
  for (const uri of uris) await cache.put(address("cover", { uri }), new Response(albumID));
}

/**
 * @param {Set<string>} albumIDs
 * @param {Set<string>} uris
 */
export async function removeOtherCovers(albumIDs, uris) {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    const query = new URL(request.url).searchParams;
    if (!albumIDs.has(query.get("album") || "") && !uris.has(query.get("uri") || "")) await cache.delete(request);
  }
}
