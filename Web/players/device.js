// Plays in the browser, from a queue of its own, so that the room's music is left alone.

import { announce, onChange } from "../core/events.js";
import { Unreachable, hasDownloads } from "../core/mpd.js";
import { addSongs, isStream, similarSongs } from "../core/music.js";
import { sendLatestReports } from "../core/reports.js";
import { recall, remember } from "../core/storage.js";
import { DeviceQueue, LONGEST_QUEUE } from "./device-queue.js";
import { makeSleepTimer } from "./device-sleep.js";
import { trackListens } from "./listens.js";
import { makeSound } from "./sound.js";
import { NEIGHBOURS, RESTART_SECONDS } from "./types.js";

/** @typedef {import("./types.js").Song} Song */

/** A shuffle of more songs than this takes runs from all over them, and leaves room in the queue. */
const SAMPLE = 1000;
const SAMPLE_RUN = 100;
/** So many songs in a row that fail mean that their disk is away. */
const MOST_FAILURES = 10;
/** Autoplay adds so many songs at a time, and prefers those that are not among the queue's last. */
const AUTOPLAY_SONGS = 10;
const RECENT_SONGS = 200;
/** In milliseconds. */
const AUTOPLAY_RETRY = 5000;

const queue = new DeviceQueue();
let { repeat = "off" } = recall("device", /** @type {{ repeat?: import("./types.js").Repeat }} */ ({}));
let autoplay = recall("deviceAutoplay", /** @type {import("./types.js").Autoplay} */ ("off"));
/** The last entry for which similar songs were asked. */
let seedID = 0;
let error = "";
let failures = 0;
/** @type {{ queue: import("./device-queue.js").Snapshot, elapsed: number, isPlaying: boolean } | null} */
let former = null;

const sleepTimer = makeSleepTimer(() => sound.pause());
const sound = makeSound({
  onPlay: () => listens.onPlay(),
  onPause: () => listens.bookmark(),
  onHeard(seconds) {
    listens.onHeard(seconds);
    sleepTimer.check();
  },
  onEnd() {
    const goesOn = sleepTimer.state() !== "song";
    failures = 0;
    if (repeat === "one") choose(queue.current, goesOn);
    else advance(goesOn);
    if (!goesOn) sleepTimer.set(null);
  },
  onFailure(song) {
    failures += 1;
    if (failures < Math.min(queue.songs.length, MOST_FAILURES)) advance(sound.state().isPlaying);
    else sound.pause();
    error = `“${song.title}” cannot be played here.`;
    announce("playback");
  },
  onUnreachable: () => skipToDownload().catch((failure) => console.info("No download to go on with", failure)),
});

/** @param {Song | null} song A station has no plays and no place. */
const listenedURI = (song) => (song && !isStream(song.uri) ? song.uri : "");

const listens = trackListens(listenedURI(queue.current), { elapsed: () => sound.state().elapsed, seek: sound.seek });

/** @param {number} seconds */
function seek(seconds) {
  sound.seek(seconds);
  listens.onSeek();
  announce("playback");
}

/**
 * @param {Song | null} song
 * @param {boolean} plays
 */
function choose(song, plays, from = 0) {
  error = "";
  listens.moveOn(listenedURI(song), { isByUser: !sound.isOver(), from });
  sound.load(song, { plays, from });
  queue.select(song);
}

/** @param {boolean} plays */
function advance(plays) {
  const [next] = queue.aroundCurrent().after;
  choose(next || queue.beginRound(), plays && (Boolean(next) || repeat !== "off"));
}

/** While the server is away, the music goes on with what this device has. */
async function skipToDownload() {
  if (!hasDownloads()) return;
  const waiting = queue.current;
  const isDownloaded = await (await import("../offline/sounds.js")).downloadedSongs();
  const next = queue.aroundCurrent().after.find(({ uri }) => isDownloaded.has(uri));
  if (next && waiting === queue.current && sound.state().isStalled) choose(next, true);
}

function expectNext() {
  const isLast = repeat === "one" || sleepTimer.state() === "song";
  sound.expect((!isLast && queue.aroundCurrent().after[0]) || null, !queue.isShuffled);
}

/** @param {import("./types.js").Collection} songs */
async function sample(songs) {
  const { total, items } = await songs.load(0, SAMPLE_RUN);
  if (total <= SAMPLE) return total > items.length ? (await songs.load(0, total)).items : items;
  const stride = Math.floor(total / (SAMPLE / SAMPLE_RUN));
  const starts = Array.from(
    { length: SAMPLE / SAMPLE_RUN },
    (_, run) => run * stride + Math.floor(Math.random() * (stride - SAMPLE_RUN)),
  );
  const pages = await Promise.all(starts.map((start) => songs.load(start, start + SAMPLE_RUN)));
  return pages.flatMap((page) => page.items);
}

function keepForUndo() {
  const { elapsed, isPlaying } = sound.state();
  if (queue.songs.length > 0) former = { queue: queue.snapshot(), elapsed, isPlaying };
}

/**
 * @param {Song[]} before
 * @param {Song[]} rest Its first song becomes the current one.
 * @param {{ plays: boolean, shuffles: boolean, from?: number }} how
 */
function begin(before, rest, { plays, shuffles, from = 0 }) {
  const following = queue.asEntries(rest);
  if (!following.length) throw new Error("None of this can be played on this device.");
  keepForUndo();
  failures = 0;
  choose(following[0], plays, from);
  queue.replace([...queue.asEntries(before), ...following], { first: following[0], shuffles });
}

/**
 * @param {Song} seed An entry of the queue.
 * @param {number} most
 */
async function appendSimilar(seed, most) {
  seedID = seed.id;
  const similar = await similarSongs(seed);
  if (!queue.songs.some(({ id }) => id === seed.id)) return;
  const recent = new Set(queue.songs.slice(-RECENT_SONGS).map(({ uri }) => uri));
  const fresh = similar.filter(({ uri }) => !recent.has(uri));
  queue.insert(queue.asEntries(fresh.length ? fresh : similar).slice(0, most), false);
}

/** Adds songs while the last one still plays, since a locked phone may not start again after a silence. */
function feedQueue() {
  const song = queue.current;
  const isWanted = autoplay === "radio" && repeat === "off" && sound.state().isPlaying;
  if (!isWanted || !song || isStream(song.uri) || song.id === seedID || queue.aroundCurrent().after.length) return;
  appendSimilar(song, AUTOPLAY_SONGS).catch((failure) => {
    console.info("No similar songs", failure);
    if (!(failure instanceof Unreachable)) return;
    setTimeout(() => {
      seedID = 0;
      feedQueue();
    }, AUTOPLAY_RETRY);
  });
}

/** For when the user turns to a room. */
export function setAside() {
  sound.pause();
  listens.suspend();
}

export const { applySettings } = sound;

sound.load(queue.current, { plays: false, from: listens.firstPlace });
// A phone may discard a hidden page without another word.
document.addEventListener("visibilitychange", listens.bookmark);
addEventListener("pagehide", () => {
  listens.suspend();
  sendLatestReports();
});
onChange(["playback"], feedQueue);
onChange(["playback"], expectNext);

/** @type {import("./types.js").Player} */
export const device = {
  state: () => ({
    ...sound.state(),
    song: queue.current,
    position: Math.max(0, queue.position),
    length: queue.songs.length,
    isShuffled: queue.isShuffled,
    repeat,
    single: repeat === "one" ? "1" : "0",
    consume: "0",
    autoplay,
    sleep: sleepTimer.state(),
    canUndo: former !== null,
    error,
  }),
  toggle() {
    failures = 0;
    if (!queue.current) advance(true);
    else if (sound.state().isPlaying) sound.pause();
    else sound.resume();
  },
  next: () => advance(sound.state().isPlaying),
  previous() {
    const earlier = queue.aroundCurrent().before.pop();
    const hasGoneOn = sound.state().elapsed > RESTART_SECONDS && listenedURI(queue.current) !== "";
    return !earlier || hasGoneOn ? seek(0) : choose(earlier, sound.state().isPlaying);
  },
  seek,
  setVolume: sound.setVolume,
  setSleep: sleepTimer.set,
  setShuffled: (value) => queue.setShuffled(value),
  setRepeat(value) {
    repeat = value;
    remember("device", { ...recall("device", { currentID: 0 }), repeat });
    announce("playback");
  },
  autoplayModes: ["off", "radio"],
  setAutoplay(value) {
    autoplay = value;
    seedID = 0;
    remember("deviceAutoplay", autoplay);
    announce("playback");
  },

  async play(songs, { from, shuffles = false }) {
    const start = Math.max(0, (from || 0) - NEIGHBOURS);
    const items = shuffles
      ? await sample(songs)
      : (await songs.load(start, from === undefined ? LONGEST_QUEUE : from + NEIGHBOURS)).items;
    const first = shuffles ? Math.floor(Math.random() * items.length) : (from || 0) - start;
    if (from !== undefined && items[first] && items[first].isMissing)
      throw new Error(`“${items[first].title}” is not in the library.`);
    begin(items.slice(0, first), items.slice(first), { plays: true, shuffles });
  },
  async startRadio(song) {
    const playing = queue.current;
    if (playing && playing.uri === song.uri) {
      keepForUndo();
      queue.replace([playing], { first: playing, shuffles: false });
    } else {
      begin([], [song], { plays: false, shuffles: false });
    }
    // The song starts within the tap, and its followers come when they are known.
    const appending = appendSimilar(queue.songs[0], Infinity);
    sound.resume();
    await appending;
  },
  async takeOver(other) {
    const { song, position, isShuffled } = other.state();
    const start = Math.max(0, position - NEIGHBOURS);
    const { items } = await other.queue(start, start + LONGEST_QUEUE);
    if (items.length === 0) return;
    const { isPlaying, elapsed } = other.state();
    const how = { plays: isPlaying, shuffles: isShuffled, from: song && song.duration ? elapsed : 0 };
    begin(items.slice(0, position - start), items.slice(position - start), how);
  },
  undo() {
    const earlier = former;
    if (!earlier) return;
    former = null;
    keepForUndo();
    const song = earlier.queue.songs.find(({ id }) => id === earlier.queue.currentID) || null;
    choose(song, earlier.isPlaying, earlier.elapsed);
    queue.restore(earlier.queue);
  },
  async enqueue(songs, isNext) {
    const { total, items } = await songs.load(0, LONGEST_QUEUE);
    if (queue.songs.length + total > LONGEST_QUEUE)
      throw new Error(`This device's queue holds ${LONGEST_QUEUE} songs at most.`);
    const entries = queue.asEntries(items);
    if (!entries.length) throw new Error("None of this can be played on this device.");
    queue.insert(entries, isNext);
  },
  queue: async (start, end) => ({ total: queue.songs.length, items: queue.songs.slice(start, end) }),
  async upcoming(start, end) {
    const { after } = queue.aroundCurrent();
    return { total: after.length, items: after.slice(start, end) };
  },
  playQueued(song) {
    queue.bringForward([song.id]);
    choose(song, true);
  },
  move: (song, to) => queue.move(song, to),
  remove(song) {
    if (song.id === queue.currentID) advance(sound.state().isPlaying);
    if (song.id === queue.currentID) choose(null, false);
    queue.remove(song);
  },
  clear() {
    keepForUndo();
    choose(null, false);
    queue.replace([], { first: null, shuffles: queue.isShuffled });
  },
  save: (playlist) => addSongs(playlist, queue.songs),
};
