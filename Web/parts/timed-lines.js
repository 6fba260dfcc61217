// Lyrics or chapters that follow the playback.

import { gliding, h } from "../core/dom.js";
import { follow, player } from "../players/active.js";
import { attempt } from "./controls.js";

/** @typedef {import("../core/song-texts.js").Line} Line */

const TICK = 100;
/** A line is current this many seconds early, since a seek to it may land just before it. */
const LEAD = 0.1;
/** After the user has scrolled, the list stays where it is for so long. */
const BROWSING_TIME = 4000;
/** Where the current line is kept, as a share of the list's height. */
const READING_HEIGHT = 0.35;

/**
 * A list that marks the current line and keeps it in view. A tap on a line seeks.
 * @param {Line[]} lines In the order of their times. One without text is a gap.
 * @param {(line: Line) => import("../core/dom.js").Child[]} render
 * @param {AbortSignal} signal
 */
export function timedLines(lines, render, signal) {
  const rows = lines.map((line) =>
    line.text
      ? h("button", { type: "button", class: "line", onclick: attempt(() => seekTo(line)) }, ...render(line))
      : h("p", { class: "gap" }),
  );
  const list = h("div", { class: "scroller timed" }, h("div", {}, ...rows));
  let current = -1;
  let isInView = false;
  let browsingEnd = 0;

  /** @param {Line} line */
  function seekTo({ time }) {
    browsingEnd = 0;
    return player().seek(time);
  }

  /** @param {boolean} glides */
  function bringIntoView(glides) {
    const row = rows[current];
    const top = row ? row.offsetTop + row.offsetHeight / 2 - list.clientHeight * READING_HEIGHT : 0;
    list.scrollTo({ top, behavior: glides ? gliding() : "auto" });
    isInView = true;
  }

  function tick() {
    const now = player().state().elapsed + LEAD;
    const next = lines.findIndex(({ time }) => time > now);
    const index = (next < 0 ? lines.length : next) - 1;
    if (index !== current) {
      if (rows[current]) rows[current].removeAttribute("aria-current");
      if (rows[index]) rows[index].setAttribute("aria-current", "true");
      current = index;
      isInView = false;
    }
    if (!isInView && performance.now() >= browsingEnd) bringIntoView(true);
  }

  for (const type of ["wheel", "touchmove", "pointerdown", "keydown"])
    list.addEventListener(type, () => (browsingEnd = performance.now() + BROWSING_TIME), { passive: true });
  follow(signal, tick);
  const timer = setInterval(tick, TICK);
  // This also places the list when it first shows.
  const observer = new ResizeObserver(() => bringIntoView(false));
  observer.observe(list);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    observer.disconnect();
  });
  return list;
}
