// What will stop the music or change the queue by itself: the sleep timer, and MPD's `single` and `consume`.

import { h } from "../core/dom.js";
import { clock } from "../core/format.js";
import { follow, player } from "../players/active.js";
import { attempt, iconButton } from "./controls.js";
import { showMenu } from "./dialogs.js";
import { icon } from "./icons.js";

/** @typedef {import("../players/types.js").Playback} Playback */

/** @type {[label: string, sleep: number | "song"][]} */
const SLEEP_CHOICES = [
  ["15 minutes", 15 * 60],
  ["30 minutes", 30 * 60],
  ["45 minutes", 45 * 60],
  ["1 hour", 60 * 60],
  ["End of this song", "song"],
];
const TICK = 1000;

/** @param {AbortSignal} signal */
export function sleepButton(signal) {
  const choices = () => [
    ...SLEEP_CHOICES.map(([label, sleep]) => ({ label, run: () => player().setSleep(sleep) })),
    player().state().sleep !== null && { label: "Turn off", isDangerous: true, run: () => player().setSleep(null) },
  ];
  /** @param {MouseEvent} event */
  const choose = ({ currentTarget }) => showMenu("Pause the music after", choices(), currentTarget);
  const element = iconButton("moon", "Sleep timer", choose, "mode");
  follow(signal, ({ sleep }) => element.classList.toggle("on", sleep !== null));
  return element;
}

/** @param {Playback} state */
function sleepText({ sleep }) {
  if (sleep === null) return "";
  return sleep === "song" ? "Sleeps after this song" : `Sleeps in ${clock(sleep)}`;
}

/** @param {Playback} state */
function singleText({ single, repeat }) {
  // The repeat button shows that case.
  if (single === "0" || repeat === "one") return "";
  if (single === "1") return "Stops after each song";
  return repeat === "off" ? "Stops after this song" : "Repeats this song once";
}

/** @param {Playback} state */
const consumeText = ({ consume }) =>
  ({ 0: "", 1: "Removes played songs", oneshot: "Removes this song once played" })[consume];

/** @param {"single" | "consume"} mode */
function switchOff(mode) {
  const target = player();
  return target.switchOff && target.switchOff(mode);
}

/**
 * @param {(state: Playback) => string} describe Empty while the mode is off.
 * @param {() => unknown} turnOff
 */
function modeChip(describe, turnOff) {
  const text = h("span");
  const element = h("button", { type: "button", title: "Turn off", onclick: attempt(turnOff) }, text, icon("close"));
  function show() {
    const description = describe(player().state());
    element.hidden = !description;
    if (text.textContent !== description) text.textContent = description;
  }
  return { element, show };
}

/**
 * Names each mode that is on. A tap turns it off.
 * @param {AbortSignal} signal
 */
export function modeChips(signal) {
  const chips = [
    modeChip(sleepText, () => player().setSleep(null)),
    modeChip(singleText, () => switchOff("single")),
    modeChip(consumeText, () => switchOff("consume")),
  ];
  const showAll = () => chips.forEach(({ show }) => show());
  follow(signal, showAll);
  const timer = setInterval(showAll, TICK);
  signal.addEventListener("abort", () => clearInterval(timer));
  return h("div", { class: "modes" }, ...chips.map(({ element }) => element));
}
