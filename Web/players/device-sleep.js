// The sleep timer of this device.

import { announce } from "../core/events.js";

/** @param {() => void} pause */
export function makeSleepTimer(pause) {
  /** @type {number | "song" | null} A number is a time of the clock, in milliseconds. */
  let end = null;
  let timer = 0;

  /** A locked phone delays timers, so the sound's own progress calls this too. */
  function check() {
    if (typeof end !== "number" || Date.now() < end) return;
    end = null;
    pause();
  }

  return {
    check,
    /** @returns {import("./types.js").Sleep} */
    state: () => (typeof end === "number" ? Math.max(0, (end - Date.now()) / 1000) : end),
    /** @param {import("./types.js").Sleep} sleep */
    set(sleep) {
      clearTimeout(timer);
      end = typeof sleep === "number" ? Date.now() + sleep * 1000 : sleep;
      if (typeof sleep === "number") timer = setTimeout(check, sleep * 1000 + 1);
      announce("playback");
    },
  };
}
