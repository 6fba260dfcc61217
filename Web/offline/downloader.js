// Brings what this device holds in line with what the user wants on it, and with the server.

import { announce, isOffline, onChange } from "../core/events.js";
import { counted } from "../core/format.js";
import { Refusal, Unreachable, currentUser, fields } from "../core/mpd.js";
import { sendReports } from "../core/reports.js";
import { downloadAddress, settings } from "../players/quality.js";
import { keepCover, removeOtherCovers } from "./covers.js";
import { readAll, write } from "./database.js";
import {
  describeSongs,
  fetchOpinions,
  fetchTexts,
  libraryVersion,
  listSongs,
  lostSongs,
  playlistWith,
} from "./describe.js";
import { SongUnavailable, fetchSound, isWhole, removeSound } from "./sounds.js";
import { isWished, setWishes, status, wishID, wishes } from "./wishes.js";

/** @typedef {import("./database.js").StoredSong} StoredSong */
/** @typedef {import("./database.js").StoredList} StoredList */
/** @typedef {import("./wishes.js").Wish} Wish */
/** @typedef {{ songs: Map<string, StoredSong>, lists: Map<string, StoredList> }} Holdings Each by its id. */

/** In milliseconds. Changes come in bursts, and a server that has failed is not pressed. */
const SETTLING = 500;
const RETRY = 5000;
const SONG_RETRY = 5 * 60000;
/** A book's place changes the stickers every few seconds, so after a first pass, those wait for this long. */
const STICKER_INTERVAL = 60000;
const PROGRESS_INTERVAL = 250;
const FULL_DISK =
  "This device has no room for more. Remove some downloads or free some space, and the rest will follow. " +
  "A lower quality takes less.";

let running = new AbortController();
let turns = Promise.resolve();
let isDue = false;
let timer = 0;
let lastAnnouncement = 0;
/** @type {"open" | "resting" | "owed"} Whether a change of the stickers is followed at once, or later. */
let stickerPasses = "open";

/** @param {import("./wishes.js").Item} item */
export function download(item) {
  if (!isWished(item)) setWishes([...wishes(), { ...item, user: currentUser(), quality: settings().downloads }]);
  // Without this, a browser may delete the downloads when its disk gets full.
  if (navigator.storage && navigator.storage.persist) navigator.storage.persist();
  return synchronize();
}

/** @param {import("./wishes.js").Item[]} items */
export function removeDownloads(items) {
  setWishes(wishes().filter((wish) => !items.some((item) => wishID(item) === wishID(wish))));
  running.abort();
  return synchronize();
}

/** Resolves when a pass that begins after this call is over. Tabs take turns. */
export function synchronize() {
  if (isDue) return turns;
  isDue = true;
  const { locks } = /** @type {{ locks?: { request: (name: string, work: () => Promise<void>) => Promise<void> } }} */ (
    navigator
  );
  turns = turns.then(() => (locks ? locks.request("downloads", pass) : pass()));
  return turns;
}

function synchronizeSoon(delay = SETTLING) {
  clearTimeout(timer);
  if (wishes().length > 0) timer = setTimeout(synchronize, delay);
}

async function pass() {
  isDue = false;
  running = new AbortController();
  status.problem = "";
  try {
    await bringInLine(running.signal);
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    if (error instanceof Unreachable) synchronizeSoon(RETRY);
    else if (!running.signal.aborted)
      status.problem = name === "QuotaExceededError" ? FULL_DISK : `Downloads have stopped: ${message}`;
  }
  announce("downloads");
}

/** @param {AbortSignal} signal */
async function bringInLine(signal) {
  /** @type {Holdings} */
  const held = {
    songs: new Map((await readAll("songs")).map((song) => [song.id, song])),
    lists: new Map((await readAll("lists")).map((list) => [list.id, list])),
  };
  await removeUnwanted(held);
  if (isOffline() || wishes().length === 0) return;
  const version = await libraryVersion();
  for (const wish of wishes()) await followServer(wish, held, version);
  await removeUnwanted(held);
  await sendReports();
  const opinions = await fetchOpinions([...held.songs.values()]);
  await write(
    "opinions",
    opinions,
    (await readAll("opinions")).map(({ id }) => id),
  );
  for (const wish of wishes()) await fetchSongs(wish, held, signal);
}

/**
 * What the server no longer has stays on the device, which may have the last copy.
 * @param {Wish} wish
 * @param {Holdings} held
 * @param {string | null} version
 */
async function followServer(wish, held, version) {
  // Another user's playlist of that name has other songs.
  if (wish.kind === "playlist" && wish.user !== currentUser()) return;
  const known = held.lists.get(wishID(wish));
  if (known && (version === null || (wish.kind !== "playlist" && known.version === version))) return;
  // A playlist whose rules or file are broken stays as it was.
  const uris = await listSongs(wish).catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
  if (!uris) {
    const list = known || { id: wishID(wish), songs: [], uris: [], version: "" };
    const name =
      wish.kind === "playlist" &&
      !list.isGone &&
      (await playlistWith(
        list.uris,
        wishes().map(({ key }) => key),
      ));
    const renamed = name ? { ...wish, key: name, title: name } : wish;
    await storeList({ ...list, id: wishID(renamed), isGone: !name }, held);
    if (name) setWishes(wishes().map((other) => (wishID(other) === wishID(wish) ? renamed : other)));
    return;
  }
  if (known && !known.isGone && known.version === version && String(known.uris) === String(uris)) return;
  const { songs, albums } = await describeSongs(wish, uris);
  const merged = songs.map((song) => ({ ...held.songs.get(song.id), ...song }));
  await write("albums", albums);
  await write("songs", merged);
  for (const song of merged) held.songs.set(song.id, song);
  const ids = new Map(songs.map(({ uri, id }) => [uri, id]));
  const listed = uris.flatMap((uri) => ids.get(uri) || []);
  const staying = new Set(listed);
  const dropped = (known ? songsOf(known, held) : []).filter((song) => isWhole(song) && !staying.has(song.id));
  const lost = await lostSongs(dropped.map(({ id }) => id));
  await storeList(
    { id: wishID(wish), songs: [...listed, ...lost], lost: lost.length, uris, version: version || "" },
    held,
  );
  // Songs that have moved, or changed their album, need a way to their cover again.
  for (const song of merged.filter(isWhole)) await keepCover(song.albumID, [song.uri], running.signal);
}

/**
 * @param {StoredList} list
 * @param {Holdings} held
 */
async function storeList(list, held) {
  await write("lists", [list]);
  held.lists.set(list.id, list);
  measure(list, held);
}

/**
 * @param {Wish} wish
 * @param {Holdings} held
 * @param {AbortSignal} signal
 */
async function fetchSongs(wish, held, signal) {
  const list = held.lists.get(wishID(wish));
  if (!list || list.isGone) return;
  let problem = "";
  for (const song of songsOf(list, held)) {
    if (signal.aborted) return;
    if (isWhole(song)) continue;
    const details = fields(song.details);
    try {
      Object.assign(song, await fetchTexts(song));
      await keepCover(song.albumID, [song.uri], signal);
      /** @param {number} share */
      const onProgress = (share) =>
        performance.now() - lastAnnouncement > PROGRESS_INTERVAL && measure(list, held, problem, share);
      await fetchSound(song, downloadAddress(details, wish.quality), { signal, onProgress });
    } catch (error) {
      if (!(error instanceof SongUnavailable)) throw error;
      problem = `“${details.Title || song.uri}” is not downloaded: ${error.message.trim()}`;
    }
    measure(list, held, problem);
  }
  if (problem) synchronizeSoon(SONG_RETRY);
}

/** @param {Holdings} held */
async function removeUnwanted(held) {
  const wanted = new Set(wishes().map(wishID));
  const oldLists = [...held.lists.keys()].filter((id) => !wanted.has(id));
  for (const id of oldLists) {
    held.lists.delete(id);
    status.progress.delete(id);
  }
  const listed = new Set([...held.lists.values()].flatMap(({ songs }) => songs));
  const oldSongs = [...held.songs.values()].filter(({ id }) => !listed.has(id));
  // The sound goes first, which makes room on a full disk for the rest.
  for (const song of oldSongs) {
    await removeSound(song);
    held.songs.delete(song.id);
  }
  if (oldSongs.length > 0) {
    const albumIDs = new Set([...held.songs.values()].map(({ albumID }) => albumID));
    await removeOtherCovers(albumIDs, new Set([...held.songs.values()].map(({ uri }) => uri)));
    await write(
      "albums",
      [],
      (await readAll("albums")).map(({ id }) => id).filter((id) => !albumIDs.has(id)),
    );
    await write(
      "songs",
      [],
      oldSongs.map(({ id }) => id),
    );
  }
  if (oldLists.length > 0) await write("lists", [], oldLists);
  if (wanted.size === 0)
    await write(
      "opinions",
      [],
      (await readAll("opinions")).map(({ id }) => id),
    );
  for (const list of held.lists.values()) measure(list, held);
}

/**
 * @param {StoredList} list
 * @param {Holdings} held
 */
const songsOf = (list, held) => [...new Set(list.songs)].flatMap((id) => held.songs.get(id) || []);

/** @param {StoredList} list */
function absence({ isGone, lost }) {
  if (isGone) return "No longer on the server";
  return lost ? `${counted(lost, "song")} no longer on the server` : "";
}

/**
 * @param {StoredList} list
 * @param {Holdings} held
 * @param {number} share Of the song that is under way.
 */
function measure(list, held, problem = "", share = 0) {
  const songs = songsOf(list, held);
  status.progress.set(list.id, {
    done: songs.filter(isWhole).length + Math.min(share, 0.99),
    total: songs.length,
    bytes: songs.reduce((sum, { sound }) => sum + (sound ? sound.bytes : 0), 0),
    albumID: songs.length > 0 ? songs[0].albumID : "",
    problem: problem || absence(list),
  });
  lastAnnouncement = performance.now();
  announce("downloads");
}

function followStickers() {
  if (stickerPasses !== "open") {
    stickerPasses = "owed";
    return;
  }
  stickerPasses = "resting";
  synchronizeSoon();
  setTimeout(() => {
    const isOwed = stickerPasses === "owed";
    stickerPasses = "open";
    if (isOwed) followStickers();
  }, STICKER_INTERVAL);
}

onChange(["database", "stored_playlist", "update"], () => isOffline() || synchronizeSoon());
onChange(["sticker"], () => isOffline() || followStickers());
// Another tab has changed the wishes, and may be waiting for its turn.
addEventListener("storage", ({ key }) => {
  if (key !== "downloads") return;
  running.abort();
  synchronize();
});
