// Moving a row by its handle, with a finger, a mouse or the arrow keys.

import { h, scrollerOf } from "../core/dom.js";
import { attempt } from "./controls.js";
import { icon } from "./icons.js";

/** Nearer than this to the top or bottom, a drag scrolls. */
const EDGE = 48;

/**
 * @template Item
 * @typedef {object} Reorderable
 * @property {Map<number, { element: HTMLElement, item: Item }>} rows
 * @property {number} rowHeight
 * @property {() => number} total
 * @property {(isDragging: boolean) => unknown} setDragging
 * @property {() => void} draw
 * @property {(item: Item, from: number, to: number) => Promise<void>} move
 */

/** @param {string} title */
export const handle = (title) =>
  h(
    "button",
    {
      type: "button",
      class: "icon-button handle",
      "aria-label": `Move ${title}`,
      title: "Drag, or use the arrow keys",
    },
    icon("grip"),
  );

/**
 * @template Item
 * @param {HTMLElement} element
 * @param {Reorderable<Item>} list
 */
export function allowReordering(element, list) {
  // Until a move has come back, the row with the focus has its old index.
  let isMoving = false;
  /** @param {Event} event */
  const heldRow = ({ target }) =>
    target instanceof Element &&
    target.closest(".handle") &&
    [...list.rows].find(([, row]) => row.element.contains(target));

  element.addEventListener(
    "keydown",
    attempt(async (/** @type {KeyboardEvent} */ event) => {
      const held = heldRow(event);
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!held || !step) return;
      event.preventDefault();
      const [from, { item }] = held;
      if (isMoving || from + step < 0 || from + step >= list.total()) return;
      isMoving = true;
      await list.move(item, from, from + step).finally(() => (isMoving = false));
      const moved = list.rows.get(from + step);
      const next = moved && moved.element.querySelector(".handle");
      if (next instanceof HTMLElement) next.focus();
    }),
  );

  element.addEventListener(
    "pointerdown",
    attempt(async (/** @type {PointerEvent} */ event) => {
      const held = heldRow(event);
      if (!held || event.button !== 0) return;
      const [from, row] = held;
      list.setDragging(true);
      element.classList.add("reordering");
      const to = await drag(row.element, from, event, list);
      list.setDragging(false);
      try {
        if (to !== from) await list.move(row.item, from, to);
      } finally {
        element.classList.remove("reordering");
        row.element.classList.remove("dragged");
        for (const other of list.rows.values()) other.element.style.transform = "";
        list.draw();
      }
    }),
  );
}

/**
 * Follows the pointer until it lets go, and gives the index at which it did.
 * @template Item
 * @param {HTMLElement} dragged
 * @param {number} from
 * @param {PointerEvent} start
 * @param {Reorderable<Item>} list
 * @returns {Promise<number>}
 */
function drag(dragged, from, start, { rows, rowHeight, total }) {
  const scroller = scrollerOf(dragged);
  const origin = start.clientY + scroller.scrollTop;
  const following = new AbortController();
  let y = start.clientY;
  let to = from;
  dragged.classList.add("dragged");

  function place() {
    const distance = Math.min(
      Math.max(y + scroller.scrollTop - origin, -from * rowHeight),
      (total() - 1 - from) * rowHeight,
    );
    to = from + Math.round(distance / rowHeight);
    for (const [index, { element }] of rows) {
      const shift = index > from && index <= to ? -rowHeight : index < from && index >= to ? rowHeight : 0;
      element.style.transform = `translateY(${index === from ? distance : shift}px)`;
    }
  }

  requestAnimationFrame(function scroll() {
    if (following.signal.aborted) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    if (y !== start.clientY) scroller.scrollTop += (Math.min(0, y - top - EDGE) + Math.max(0, y - bottom + EDGE)) / 3;
    place();
    requestAnimationFrame(scroll);
  });
  return new Promise((end) => {
    const options = { signal: following.signal };
    addEventListener("pointermove", (event) => (y = event.clientY), options);
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(
        type,
        () => {
          place();
          following.abort();
          end(type === "pointerup" ? to : from);
        },
        options,
      );
    }
  });
}
