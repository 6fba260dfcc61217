// One of the server's rooms, with its player and queue. MPD calls it a partition.

import { announce } from "../core/events.js";
import { Refusal, fields, records, run } from "../core/mpd.js";
import { COMMANDS_PER_REQUEST, isStream, range, similarSongs, songsIn } from "../core/music.js";
import { NEIGHBOURS, RESTART_SECONDS } from "./types.js";

/** @typedef {import("../core/mpd.js").Command} Command */
/** @typedef {import("./types.js").Song} Song */
/** @typedef {import("./types.js").Mode} Mode */
/**
 * @typedef {object} RoomExtras
 * @property {string} name
 * @property {(commands: Command[]) => Promise<import("../core/mpd.js").Reply[]>} run Runs them in this room.
 * @property {() => Promise<void>} refresh
 * @property {() => boolean} isUpdating Whether the server scans.
 */
/** @typedef {import("./types.js").Player & RoomExtras} Room */

export const DEFAULT_ROOM = "default";
const TOP_PRIORITY = 255;
/** Of another player's queue, which comes over song by song. */
const MOST_TAKEN_OVER = 5000;
const NO_SUCH_SONG = 50;
/** `clear` alone does not keep a very long queue for `restorequeue`. */
const CLEAR = [["keepqueue"], ["clear"]];

export const roomNames = async () =>
  records((await run([["listpartitions"]]))[0], "partition").map(({ partition }) => partition);

/**
 * The server does not undo the `clear` that comes before a command that fails.
 * @param {import("./types.js").Collection} songs
 * @param {number} [from]
 */
async function requireSomethingToPlay(songs, from) {
  const { items } = await songs.load(from || 0, from === undefined ? NEIGHBOURS : from + 1);
  if (items.length === 0) throw new Error("There is nothing to play in this.");
  if (items.every((item) => item.isMissing)) throw new Error(`“${items[0].title}” is not in the library.`);
}

/** @param {import("./types.js").Repeat} repeat */
const repeating = (repeat) => [
  ["repeat", Number(repeat !== "off")],
  ["single", Number(repeat === "one")],
];

/**
 * @param {string} name
 * @returns {Room}
 */
export function makeRoom(name) {
  const entering = name === DEFAULT_ROOM ? [] : [["partition", name]];
  /** @type {import("../core/mpd.js").Fields} */
  let status = {};
  /** @type {Song | null} */
  let song = null;
  let statusTime = 0;
  let canUndo = false;

  /** @type {Room["run"]} */
  const runHere = async (commands) => (await run([...entering, ...commands])).slice(entering.length);
  /** @param {Command} command */
  const ask = async (...command) => (await runHere([command]))[0];

  const statusAge = () => (performance.now() - statusTime) / 1000;
  const elapsed = () => (Number(status.elapsed) || 0) + (status.state === "play" ? statusAge() : 0);

  function sleep() {
    if (!status.sleep) return null;
    return status.sleep === "song" ? "song" : Math.max(0, Number(status.sleep) - statusAge());
  }

  /** @returns {import("./types.js").Repeat} */
  function repeat() {
    if (status.repeat !== "1") return "off";
    return status.single === "1" ? "one" : "all";
  }

  /**
   * Passes over each song that has left the library since the other player queued it.
   * @param {Command[]} additions
   */
  async function addWhatExists(additions) {
    for (let start = 0; start < additions.length; ) {
      try {
        await runHere(additions.slice(start, start + COMMANDS_PER_REQUEST));
        start += COMMANDS_PER_REQUEST;
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== NO_SUCH_SONG || error.index < entering.length) throw error;
        start += error.index - entering.length + 1;
      }
    }
  }

  return {
    name,
    run: runHere,
    async refresh() {
      const [statusReply, current, undoable] = await runHere([["status"], ["currentsong"], ["undoable"]]);
      status = fields(statusReply);
      statusTime = performance.now();
      song = songsIn(current)[0] || null;
      canUndo = Number(fields(undoable).songs) > 0;
      announce("playback");
    },
    isUpdating: () => "updating_db" in status,
    state: () => ({
      song,
      position: Number(status.song) || 0,
      length: Number(status.playlistlength) || 0,
      isPlaying: status.state === "play",
      isStalled: false,
      elapsed: elapsed(),
      isShuffled: status.random === "1",
      repeat: repeat(),
      single: /** @type {Mode} */ (status.single || "0"),
      consume: /** @type {Mode} */ (status.consume || "0"),
      autoplay: /** @type {import("./types.js").Autoplay} */ (status.autoplay || "off"),
      sleep: sleep(),
      canUndo,
      volume: Number(status.volume) >= 0 ? Number(status.volume) : null,
      error: status.error || "",
    }),
    toggle: () => (status.state === "play" ? ask("pause", 1) : ask("play")),
    next: () => (status.state === "stop" ? ask("play", status.nextsong || -1) : ask("next")),
    previous() {
      if (elapsed() > RESTART_SECONDS && song && song.duration) return ask("seekcur", 0);
      return ask(status.state === "stop" ? "play" : "previous");
    },
    seek: (seconds) => song && ask("seekid", song.id, seconds.toFixed(3)),
    setShuffled: (isShuffled) => ask("random", Number(isShuffled)),
    setRepeat: (value) => runHere(repeating(value)),
    switchOff: (mode) => ask(mode, 0),
    autoplayModes: ["off", "radio", "albums"],
    setAutoplay: (autoplay) => ask("autoplay", autoplay),
    setSleep: (value) => ask("sleep", value === null ? "off" : value),
    setVolume: (volume) => ask("setvol", volume),

    async play(songs, { from, shuffles = false }) {
      await requireSomethingToPlay(songs, from);
      const reach = songs.isPlaylist ? Infinity : NEIGHBOURS;
      // Those before it come in last, since a playlist's missing songs would shift its position.
      const before = from ? songs.enqueue(Math.max(0, from - reach), from, "0") : [];
      const rest = from === undefined ? songs.enqueue(0, Infinity) : songs.enqueue(from, from + reach);
      return runHere([...CLEAR, ["random", Number(shuffles)], ...rest, ["play"], ...before]);
    },
    async startRadio(first) {
      const additions = (await similarSongs(first)).map(({ uri }) => ["add", uri]);
      const leaveOnlyFirst =
        song && song.uri === first.uri
          ? [["keepqueue"], ["moveid", song.id, 0], ["delete", range(1, Infinity)]]
          : [...CLEAR, ["add", first.uri]];
      await runHere([...leaveOnlyFirst, ["random", 0], ...additions, ["play"]]);
    },
    async takeOver(other) {
      const start = Math.max(0, other.state().position - MOST_TAKEN_OVER / 2);
      const { items } = await other.queue(start, start + MOST_TAKEN_OVER);
      const state = other.state();
      const at = state.position - start;
      const first = items[at];
      if (!first) throw new Error("There is nothing to play in this.");
      await runHere([
        // A song that is gone ends the list here, with the room's queue untouched.
        ...(isStream(first.uri) ? [] : [["trackinfo", first.uri]]),
        ...CLEAR,
        ["random", 0],
        ["add", first.uri],
        first.duration ? ["seek", 0, Math.min(state.elapsed, first.duration).toFixed(3)] : ["play"],
        ...(state.isPlaying ? [] : [["pause", 1]]),
      ]);
      const later = items.slice(at + 1).map(({ uri }) => ["add", uri]);
      const earlier = items.slice(0, at).map(({ uri }) => ["add", uri, 0]);
      await addWhatExists([...later, ...earlier.reverse()]);
      await runHere([["random", Number(state.isShuffled)], ...repeating(state.repeat)]);
    },
    undo: () => ask("restorequeue"),
    async enqueue(songs, isNext) {
      const nextPosition = song ? "+0" : "0";
      const additions = songs.enqueue(0, Infinity, isNext ? nextPosition : undefined);
      const replies = await runHere([["status"], ...additions, ["status"]]);
      const before = fields(replies[0]);
      const after = fields(replies[replies.length - 1]);
      const count = Number(after.playlistlength) - Number(before.playlistlength);
      if (count === 0) throw new Error("There is nothing to play in this.");
      if (!isNext || after.random !== "1") return;
      // A shuffle heeds only priorities. Falling ones keep an album in order.
      const first = song ? Number(after.song) + 1 : 0;
      const length = Math.min(count, TOP_PRIORITY);
      await runHere(Array.from({ length }, (_, index) => ["prio", TOP_PRIORITY - index, first + index]));
    },
    async queue(start, end) {
      const total = Number(fields(await ask("status")).playlistlength);
      return { total, items: start < total ? songsIn(await ask("playlistinfo", range(start, end))) : [] };
    },
    async upcoming(start, end) {
      const reply = await ask("upcoming", range(start, end));
      return { total: Number(fields(reply).songs), items: songsIn(reply) };
    },
    playQueued: ({ id }) => ask("playid", id),
    move: ({ id }, position) => ask("moveid", id, position),
    remove: ({ id }) => ask("deleteid", id),
    clear: () => runHere(CLEAR),
    save: (playlist) => ask("save", playlist),
  };
}
