// The controls of playback, for the mini-player and the full one. Each follows the active player.

import { fill, h } from "../core/dom.js";
import { clock } from "../core/format.js";
import { loadChooser } from "../core/later.js";
import { follow, isOnDevice, player, playerTitle } from "../players/active.js";
import { attempt, iconButton } from "./controls.js";
import { cover } from "./covers.js";
import { icon } from "./icons.js";

const TICK = 250;
/** @type {Record<import("../players/types.js").Repeat, import("../players/types.js").Repeat>} */
const NEXT_REPEAT = { off: "all", all: "one", one: "off" };

/**
 * @param {128 | 900} edge
 * @param {AbortSignal} signal
 */
export function currentCover(edge, signal) {
  const element = h("span", { class: "current-cover" });
  /** @type {string | null} */
  let shown = null;
  follow(signal, ({ song, isPlaying }) => {
    const { uri = "", album = "", title = "" } = song || {};
    if (uri !== shown) fill(element, cover(uri, album || title, edge));
    element.classList.toggle("idle", !song);
    element.classList.toggle("paused", !isPlaying);
    shown = uri;
  });
  return element;
}

/** @param {AbortSignal} signal */
export function transportButtons(signal) {
  const shuffle = iconButton("shuffle", "Shuffle", () => player().setShuffled(!player().state().isShuffled), "mode");
  const previous = iconButton("previous", "Previous", () => player().previous(), "previous");
  const toggle = iconButton("play", "Play", () => player().toggle(), "toggle");
  const next = iconButton("next", "Next", () => player().next());
  const repeat = iconButton("repeat", "Repeat", () => player().setRepeat(NEXT_REPEAT[player().state().repeat]), "mode");
  follow(signal, (state) => {
    const label = state.isPlaying ? "Pause" : "Play";
    if (toggle.title !== label) fill(toggle, icon(state.isPlaying ? "pause" : "play"));
    toggle.setAttribute("aria-label", (toggle.title = label));
    toggle.classList.toggle("stalled", state.isStalled);
    shuffle.setAttribute("aria-pressed", String(state.isShuffled));
    repeat.setAttribute("aria-pressed", String(state.repeat !== "off"));
    repeat.setAttribute("aria-label", state.repeat === "one" ? "Repeat one" : "Repeat");
    repeat.classList.toggle("one", state.repeat === "one");
    for (const control of [previous, toggle, next]) control.disabled = state.length === 0;
  });
  return h("div", { class: "transport" }, shuffle, previous, toggle, next, repeat);
}

/**
 * A slider that news from the player does not move while it is held.
 * @param {string} label
 * @param {(value: number) => unknown} onRelease
 * @param {(value: number) => unknown} onSlide
 */
function slider(label, onRelease, onSlide) {
  const input = h("input", { type: "range", class: "slider", "aria-label": label, min: 0 });
  let isHeld = false;
  const paint = () => input.style.setProperty("--filled", `${(100 * input.valueAsNumber) / (Number(input.max) || 1)}%`);
  input.addEventListener(
    "input",
    attempt(() => {
      isHeld = true;
      paint();
      return onSlide(input.valueAsNumber);
    }),
  );
  input.addEventListener(
    "change",
    attempt(() => {
      isHeld = false;
      return onRelease(input.valueAsNumber);
    }),
  );
  for (const type of ["pointerup", "pointercancel"])
    input.addEventListener(type, () => setTimeout(() => (isHeld = false)));

  /**
   * Returns what it shows.
   * @param {number} value
   * @param {number} highest Zero switches it off.
   */
  function show(value, highest) {
    input.max = String(highest);
    input.disabled = highest === 0;
    if (!isHeld) input.valueAsNumber = Math.floor(value);
    paint();
    return highest ? input.valueAsNumber : value;
  }
  return { input, show };
}

/** @param {AbortSignal} signal */
export function seekBar(signal) {
  const elapsed = h("span", { class: "time" });
  const remaining = h("span", { class: "time" });
  const bar = slider(
    "Position",
    (seconds) => player().seek(seconds),
    () => tick(),
  );
  function tick() {
    const state = player().state();
    const duration = Math.floor(state.song ? state.song.duration : 0);
    const shown = bar.show(state.elapsed, duration);
    elapsed.textContent = clock(shown);
    remaining.textContent = duration ? `−${clock(duration - shown)}` : state.song ? "Live" : "0:00";
    bar.input.setAttribute("aria-valuetext", `${clock(shown)} of ${clock(duration)}`);
  }
  follow(signal, tick);
  const timer = setInterval(() => player().state().isPlaying && tick(), TICK);
  signal.addEventListener("abort", () => clearInterval(timer));
  return h("div", { class: "seek" }, elapsed, bar.input, remaining);
}

/** @param {AbortSignal} signal */
export function volumeBar(signal) {
  let isSending = false;
  /** @param {number} volume */
  async function preview(volume) {
    if (isSending) return;
    isSending = true;
    await Promise.resolve(player().setVolume(volume)).finally(() => (isSending = false));
  }
  const bar = slider("Volume", (volume) => player().setVolume(volume), preview);
  const element = h("div", { class: "volume" }, icon("quiet"), bar.input, icon("loud"));
  follow(signal, ({ volume }) => {
    element.hidden = volume === null;
    bar.show(volume || 0, 100);
  });
  return element;
}

/**
 * What keeps the music from playing. Empty if nothing does.
 * @param {import("../players/types.js").Playback} state
 */
export const troubleOf = ({ error, isStalled }) => error || (isStalled ? "Waiting for the network…" : "");

/**
 * Names the player, and opens the choice of another.
 * @param {AbortSignal} signal
 */
export function chooserButton(signal) {
  /** @param {MouseEvent} event */
  const open = async ({ currentTarget }) => (await loadChooser()).showChooser(currentTarget);
  const element = h("button", { type: "button", class: "chooser", title: "Choose where to play" });
  element.addEventListener("click", attempt(open));
  follow(signal, () => {
    const label = `Playing on ${playerTitle()}`;
    if (element.getAttribute("aria-label") === label) return;
    element.setAttribute("aria-label", label);
    fill(element, icon(isOnDevice() ? "phone" : "speaker"), h("span", {}, playerTitle()));
  });
  return element;
}
