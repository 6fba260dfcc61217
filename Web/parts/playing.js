// Playing something in place of the queue, with the offer to bring that back.

import { h } from "../core/dom.js";
import { player } from "../players/active.js";
import { button, toast } from "./controls.js";

/** @typedef {import("../core/music.js").Collection} Collection */
/** @typedef {import("../players/types.js").Player} Player */

/**
 * @param {string} message Shown if there was a queue to lose.
 * @param {(target: Player) => unknown} work
 */
async function undoably(message, work) {
  const target = player();
  const hadQueue = target.state().length > 0;
  await work(target);
  if (hadQueue) toast(message, () => target.undo());
}

/**
 * @param {Collection} songs
 * @param {Parameters<Player["play"]>[1]} how
 */
export const play = (songs, how = {}) => undoably("Queue replaced", (target) => target.play(songs, how));

/** @param {import("../core/music.js").Song} song */
export const startRadio = (song) => undoably("Queue replaced", (target) => target.startRadio(song));

export const clearQueue = () => undoably("Queue cleared", (target) => target.clear());

/**
 * @param {Collection} songs
 * @param {boolean} isNext
 */
export async function enqueue(songs, isNext) {
  await player().enqueue(songs, isNext);
  toast(isNext ? "Playing next" : "Added to the queue");
}

/** @param {Collection} songs */
export const playButtons = (songs) =>
  h(
    "div",
    { class: "play-buttons" },
    button("play", "Play", () => play(songs)),
    button("shuffle", "Shuffle", () => play(songs, { shuffles: true })),
  );
