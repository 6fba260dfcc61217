// The server's own player and queue.

import { announce, keepFresh, onChange } from "../core/events.js";
import { ask, fields, run } from "../core/mpd.js";
import { range, songsIn } from "../core/music.js";
import { NEIGHBOURS, RESTART_SECONDS } from "./types.js";

/** @type {import("../core/mpd.js").Fields} */
let status = {};
/** @type {import("./types.js").Song | null} */
let song = null;
let statusTime = 0;

export async function refreshRoom() {
  const [reply, current] = await run([["status"], ["currentsong"]]);
  [status, song, statusTime] = [fields(reply), songsIn(current)[0] || null, performance.now()];
  announce("playback");
}

keepFresh(["player", "mixer", "options", "playlist", "update"], refreshRoom);
onChange(["playlist"], () => announce("queue"));

export const isUpdating = () => "updating_db" in status;

const elapsed = () =>
  (Number(status.elapsed) || 0) + (status.state === "play" ? (performance.now() - statusTime) / 1000 : 0);

/** @type {import("./types.js").Player} */
export const room = {
  state: () => ({
    song,
    position: Number(status.song) || 0,
    length: Number(status.playlistlength) || 0,
    isPlaying: status.state === "play",
    elapsed: elapsed(),
    isShuffled: status.random === "1",
    repeat: status.repeat !== "1" ? "off" : status.single === "1" ? "one" : "all",
    volume: "volume" in status ? Number(status.volume) : null,
    error: status.error || "",
  }),
  toggle: () => (status.state === "play" ? ask("pause", 1) : ask("play")),
  next: () => ask(status.state === "stop" ? "play" : "next"),
  previous: () =>
    elapsed() > RESTART_SECONDS && song && song.duration
      ? ask("seekcur", 0)
      : ask(status.state === "stop" ? "play" : "previous"),
  seek: (seconds) => song && ask("seekid", song.id, seconds.toFixed(3)),
  setShuffled: (isShuffled) => ask("random", Number(isShuffled)),
  setRepeat: (repeat) =>
    run([
      ["repeat", Number(repeat !== "off")],
      ["single", Number(repeat === "one")],
    ]),
  setVolume: (volume) => ask("setvol", volume),

  play(songs, { from, shuffles = false }) {
    // Those before it come in last, since a playlist's missing songs would shift its position.
    const before = from ? [songs.enqueue(Math.max(0, from - NEIGHBOURS), from, "0")] : [];
    const rest = from === undefined ? songs.enqueue(0, Infinity) : songs.enqueue(from, from + NEIGHBOURS);
    return run([["clear"], ["random", Number(shuffles)], rest, ["play"], ...before]);
  },
  enqueue: (songs, isNext) => run([songs.enqueue(0, Infinity, isNext ? (song ? "+0" : "0") : undefined)]),
  async queue(start, end) {
    const total = Number(fields(await ask("status")).playlistlength);
    return { total, items: start < total ? songsIn(await ask("playlistinfo", range(start, end))) : [] };
  },
  playQueued: ({ id }) => ask("playid", id),
  move: ({ id }, position) => ask("moveid", id, position),
  remove: ({ id }) => ask("deleteid", id),
  clear: () => ask("clear"),
  save: (playlist) => ask("save", playlist),
};
