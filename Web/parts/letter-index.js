// The strip from A to Z beside a long list. It is one slider, since each letter is too small for a finger.

import { fill, h } from "../core/dom.js";

/** @typedef {import("../core/browsing.js").Letter} Letter */

/** A shorter list is quicker to scroll. */
const FEWEST_ITEMS = 40;
/** A library in several scripts has more initials than fit. Those between the labels are reached all the same. */
const MOST_LABELS = 30;

/**
 * @param {() => Promise<Letter[]>} load
 * @param {(position: number) => void} scrollTo
 */
export function letterIndex(load, scrollTo) {
  const labels = h("span", { class: "labels", "aria-hidden": "true" });
  const bubble = h("span", { class: "bubble", "aria-hidden": "true" });
  const element = h(
    "div",
    { class: "letters", role: "slider", tabindex: 0, hidden: true, "aria-label": "Index", "aria-valuemin": 0 },
    labels,
    bubble,
  );
  element.setAttribute("aria-orientation", "vertical");
  /** @type {Letter[]} */
  let letters = [];
  let current = 0;

  /** @param {number} index */
  function mark(index) {
    current = Math.max(0, Math.min(letters.length - 1, index));
    bubble.textContent = letters[current].letter;
    element.setAttribute("aria-valuenow", String(current));
    element.setAttribute("aria-valuetext", letters[current].letter);
  }

  /** @param {number} index */
  function jumpTo(index) {
    mark(index);
    scrollTo(letters[current].position);
  }

  /** @param {PointerEvent} event */
  function followPointer({ clientY }) {
    const { top, height } = labels.getBoundingClientRect();
    jumpTo(Math.floor(((clientY - top) / height) * letters.length));
    bubble.style.top = `${(100 * (current + 0.5)) / letters.length}%`;
  }

  /** @param {string} key */
  function indexForKey(key) {
    if (key === "ArrowUp") return Math.max(0, current - 1);
    if (key === "ArrowDown") return current + 1;
    if (key === "Home") return 0;
    if (key === "End") return letters.length - 1;
    return letters.findIndex(({ letter }) => letter === key.toUpperCase());
  }

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    followPointer(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) followPointer(event);
  });
  element.addEventListener("keydown", (event) => {
    const index = event.ctrlKey || event.metaKey ? -1 : indexForKey(event.key);
    if (index < 0) return;
    event.preventDefault();
    jumpTo(index);
  });

  /** @param {number} total Of the list's items. */
  async function reload(total) {
    // The list is of use without its index.
    letters = total < FEWEST_ITEMS ? [] : await load().catch(() => []);
    element.hidden = letters.length < 2;
    if (element.hidden) return;
    const stride = Math.ceil(letters.length / MOST_LABELS);
    fill(labels, ...letters.map(({ letter }, index) => index % stride === 0 && h("span", {}, letter)));
    element.setAttribute("aria-valuemax", String(letters.length - 1));
    mark(current);
  }
  return { element, reload };
}
