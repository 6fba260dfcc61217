// The heart and the stars of a song, an album or an artist. They follow what other clients change.

import { h } from "../core/dom.js";
import { onChange } from "../core/events.js";
import { counted } from "../core/format.js";
import { love, opinionOf, rate } from "../core/opinions.js";
import { attempt, iconButton } from "./controls.js";

/** @typedef {import("../core/opinions.js").Subject} Subject */
/** @typedef {import("../core/opinions.js").Opinion} Opinion */

const MOST_STARS = 5;

/** @type {WeakMap<Element, () => unknown>} Rows come and go by the thousand, so they are found through the document. */
const refreshers = new WeakMap();

/**
 * Calls `show` with the opinion, and again after each change while the element is in the document.
 * Gives a way to change it, during which older answers are not shown.
 * @param {HTMLElement} element
 * @param {Subject} subject
 * @param {(opinion: Opinion) => void} show
 */
export function followOpinion(element, subject, show) {
  let questions = 0;
  let changes = 0;
  async function refresh() {
    const question = ++questions;
    const opinion = await opinionOf(subject);
    if (question === questions && changes === 0) show(opinion);
  }
  element.toggleAttribute("data-opinion", true);
  refreshers.set(element, refresh);
  refresh();
  return async (/** @type {Promise<unknown>} */ change) => {
    changes += 1;
    await change.finally(() => {
      changes -= 1;
      refresh();
    });
  };
}

onChange(["opinions"], () => {
  for (const element of document.querySelectorAll("[data-opinion]")) {
    const refresh = refreshers.get(element);
    if (refresh) refresh();
  }
});

/** @param {Subject} subject */
export function heartButton(subject, label = "Favourite") {
  const heart = iconButton("heart", label, toggle, "heart");
  /** @param {boolean} isLoved */
  const show = (isLoved) => heart.setAttribute("aria-pressed", String(isLoved));
  const awaitChange = followOpinion(heart, subject, ({ isLoved }) => show(isLoved));
  function toggle() {
    const isLoved = heart.getAttribute("aria-pressed") !== "true";
    show(isLoved);
    return awaitChange(love([subject], isLoved));
  }
  show(false);
  return heart;
}

/**
 * One element for all five stars, which keeps rows cheap and gives the keyboard one stop.
 * @param {Subject} subject
 */
export function starsSlider(subject, label = "Rating") {
  const range = { "aria-valuemin": 0, "aria-valuemax": MOST_STARS };
  const slider = h("span", { class: "stars", role: "slider", tabindex: 0, "aria-label": label, ...range });
  let shown = -1;

  /** @param {number} stars */
  function show(stars) {
    if (stars === shown) return;
    shown = stars;
    slider.setAttribute("aria-valuenow", String(stars));
    slider.setAttribute("aria-valuetext", counted(stars, "star"));
  }
  const awaitChange = followOpinion(slider, subject, ({ stars }) => show(stars));

  /** @param {number} stars */
  function set(stars) {
    show(Math.max(0, Math.min(MOST_STARS, stars)));
    return awaitChange(rate(subject, shown));
  }

  /** @param {MouseEvent} event */
  function onClick({ clientX }) {
    const { left, width } = slider.getBoundingClientRect();
    const stars = Math.ceil(((clientX - left) / width) * MOST_STARS);
    return set(stars === shown ? 0 : stars);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -MOST_STARS, End: MOST_STARS };
    const step = steps[/** @type {keyof steps} */ (event.key)];
    if (!step) return undefined;
    event.preventDefault();
    return set(shown + step);
  }
  slider.addEventListener("click", attempt(onClick));
  slider.addEventListener("keydown", attempt(onKey));
  show(0);
  return slider;
}

/**
 * Both, for a menu.
 * @param {Subject} subject
 */
export const opinionBar = (subject) => h("div", { class: "opinion-bar" }, starsSlider(subject), heartButton(subject));
