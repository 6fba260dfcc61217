// Changes, by the names that `idle` gives them. The page adds "connection" (it has come or gone), "connected" (each
// time that the server is reached anew), "login", "downloads", "playback" and "queue".

import { Locked, address, ask, hasDownloads, isServerAway, server, setServerAway } from "./mpd.js";

/** What screens show of the library, which is another while the downloads stand in for it. */
const LIBRARY_CHANGES = ["database", "stored_playlist", "sticker"];
const SERVER_CHANGES = [...LIBRARY_CHANGES, "playlist", "player", "output", "mount", "update", "partition"];
const SHORTEST_RETRY = 250;
const LONGEST_RETRY = 5000;

const changes = new EventTarget();
let room = "default";

export const isOffline = isServerAway;

/** @param {string[]} names */
export const announce = (...names) => changes.dispatchEvent(new CustomEvent("change", { detail: names }));

/**
 * @param {string[]} names
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal] Ends the listening.
 */
export function onChange(names, listener, signal) {
  /** @param {Event} event */
  const relay = (event) => names.some((name) => /** @type {CustomEvent} */ (event).detail.includes(name)) && listener();
  changes.addEventListener("change", relay, { signal });
}

/**
 * Calls `refresh` after each change, but never twice at once. One that fails is made up for by the reconnection.
 * @param {string[]} names
 * @param {() => Promise<unknown>} refresh
 * @param {AbortSignal} [signal]
 */
export function keepFresh(names, refresh, signal) {
  let [isRunning, isStale] = [false, false];
  onChange(
    names,
    async () => {
      isStale = true;
      if (isRunning) return;
      for (isRunning = true; isStale && !(signal && signal.aborted); ) {
        isStale = false;
        await refresh().catch((error) => console.info("Not refreshed", error));
      }
      isRunning = false;
    },
    signal,
  );
}

server.addEventListener("away", () =>
  announce("connection", ...(isOffline() && hasDownloads() ? LIBRARY_CHANGES : [])),
);
server.addEventListener("login", () => announce("login"));

/** @param {string} name The room whose changes are wanted from now on. */
export function followRoom(name) {
  if (name === room) return;
  room = name;
  changes.dispatchEvent(new Event("room"));
}

/**
 * Follows the server for good. Resolves once it has been reached.
 * @param {() => Promise<unknown>} untilUnlocked Waits for a user who has given no password to want another try.
 */
export function connect(untilUnlocked) {
  return new Promise((onConnected) => {
    (async () => {
      let delay = SHORTEST_RETRY;
      for (;;) {
        const ending = await listen(() => {
          delay = SHORTEST_RETRY;
          onConnected(undefined);
        }).catch((error) => (error instanceof Locked ? untilUnlocked() : "lost"));
        if (ending === "lost") setServerAway(true);
        await untilWanted(ending === "lost" ? delay : 0);
        delay = Math.min(2 * delay, LONGEST_RETRY);
      }
    })();
  });
}

/** @param {number} delay */
async function untilWanted(delay) {
  const waiting = new AbortController();
  await new Promise((resume) => {
    setTimeout(resume, delay);
    addEventListener("online", resume, { signal: waiting.signal });
  });
  waiting.abort();
  while (document.hidden)
    await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
}

/**
 * @param {() => void} onOpen
 * @returns {Promise<"lost" | "unwanted">}
 */
async function listen(onOpen) {
  // This asks for a password if one is needed.
  await ask("currentsong");
  const source = new EventSource(address("events", { room }));
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {"lost" | "unwanted"} */
  const ending = await new Promise((end) => {
    source.onerror = () => end("lost");
    source.onmessage = ({ data }) => {
      if (data) return announce(...data.split(" "));
      setServerAway(false);
      onOpen();
      return announce("connected", ...SERVER_CHANGES);
    };
    // A stream stays open without a word when the network goes, so it is a request that shows the loss.
    server.addEventListener("away", () => isOffline() && end("lost"), { signal });
    server.addEventListener("login", () => end("unwanted"), { signal });
    changes.addEventListener("room", () => end("unwanted"), { signal });
    // A browser opens only six connections to a server, for all its tabs together.
    document.addEventListener("visibilitychange", () => end("unwanted"), { signal });
    addEventListener("offline", () => end("unwanted"), { signal });
  });
  listening.abort();
  source.close();
  return ending;
}
