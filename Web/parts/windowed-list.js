// A list or grid of any length that holds only the rows near the viewport.

import { DESKTOP, fill, h, scrollerOf } from "../core/dom.js";
import { keepFresh } from "../core/events.js";
import { noteFlick } from "./covers.js";
import { letterIndex } from "./letter-index.js";
import { pagedItems } from "./paged-items.js";
import { allowReordering } from "./reordering.js";

/** Rows are made so many pixels before they come into view. */
const MARGIN = 300;
/** Browsers cut off taller elements. Beyond it, each pixel of scrolling passes more than one of the list. */
const TALLEST = 8000000;
const ROW_HEIGHT = 60;
/** From so many pixels a millisecond, about two screens a second, a scroll is a flick. */
const FLICK_SPEED = 1.5;
/** How wide a column is at least, and how many a phone has. A card's caption adds to its height. */
const LAYOUTS = {
  rows: { narrowest: Infinity, fewest: 1, height: () => ROW_HEIGHT },
  columns: { narrowest: 420, fewest: 1, height: () => ROW_HEIGHT },
  cards: { narrowest: 184, fewest: 2, height: (/** @type {number} */ width) => Math.round(width) + 50 },
  tiles: { narrowest: 220, fewest: 2, height: () => (DESKTOP.matches ? 136 : 112) },
};

/**
 * @template Item
 * @typedef {object} Options
 * @property {string} label
 * @property {import("./paged-items.js").Load<Item>} load
 * @property {(item: Item, index: number) => HTMLElement} render
 * @property {string[]} changes What makes it load again.
 * @property {AbortSignal} signal
 * @property {Node} [empty]
 * @property {keyof LAYOUTS} [layout]
 * @property {number} [startsAt] The index to scroll to at first.
 * @property {() => Promise<import("../core/browsing.js").Letter[]>} [letters] For an index from A to Z.
 * @property {(item: Item, from: number, to: number) => unknown} [onMove] For rows with a handle.
 */

/**
 * Ends the downloads of a row that has left the view, which would hold up those of the rows that have come.
 * @param {HTMLElement} element
 */
function discard(element) {
  element.remove();
  for (const image of element.getElementsByTagName("img")) if (!image.complete) image.removeAttribute("src");
}

/**
 * Keeps the keyboard's place when a row gives way to another, as after a removal.
 * @param {HTMLElement} old
 * @param {HTMLElement} row
 */
function passFocus(old, row) {
  const successor = row.children[[...old.children].findIndex((control) => control === document.activeElement)];
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * @template Item
 * @param {Options<Item>} options
 */
export async function windowedList(options) {
  const { label, render, signal, layout = "rows", onMove } = options;
  const list = h("div", { class: `windowed ${layout}`, role: "list", "aria-label": label });
  /** Has the list's width, but not its height, so that it reports only the changes that the list has not made. */
  const ruler = h("div");
  const emptiness = h("div");
  const items = pagedItems(options.load, () => draw(true));
  /** @type {Map<number, { element: HTMLElement, item: Item }>} */
  const rows = new Map();
  const index = options.letters && letterIndex(options.letters, scrollTo);
  let size = { columns: 1, rowHeight: ROW_HEIGHT, excess: 0 };
  let drawn = { first: 0, end: 0, skipped: 0 };
  let startsAt = options.startsAt || 0;
  let isDragging = false;
  let lastScroll = { top: 0, time: -Infinity };

  /** @param {number} width */
  function layOut(width) {
    const { narrowest, fewest, height } = LAYOUTS[layout];
    const columns = Math.max(fewest, Math.floor(width / narrowest));
    const rowHeight = height(width / columns);
    const fullHeight = Math.ceil(items.total() / columns) * rowHeight;
    size = { columns, rowHeight, excess: Math.max(0, fullHeight - TALLEST) };
    list.style.height = `${Math.min(fullHeight, TALLEST)}px`;
    list.style.setProperty("--columns", String(columns));
    list.style.setProperty("--row-height", `${rowHeight}px`);
    for (const [position, { element }] of rows) place(element, position);
  }

  const scrollRange = () => TALLEST - 2 * innerHeight;

  /** @param {number} position */
  function scrollTo(position) {
    const scroller = scrollerOf(list);
    const covered = parseFloat(getComputedStyle(scroller).scrollPaddingTop) || 0;
    const listTop = list.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    const rowTop = Math.floor(position / size.columns) * size.rowHeight;
    scroller.scrollTop += listTop + (rowTop - covered) / (1 + size.excess / scrollRange());
  }

  /**
   * @param {HTMLElement} element
   * @param {number} position
   */
  function place(element, position) {
    element.style.top = `${Math.floor(position / size.columns) * size.rowHeight - drawn.skipped}px`;
    if (layout !== "rows") element.style.left = `${((position % size.columns) * 100) / size.columns}%`;
  }

  /** @param {Event} event */
  function onScroll({ timeStamp }) {
    const { top } = list.getBoundingClientRect();
    if (Math.abs(top - lastScroll.top) > FLICK_SPEED * (timeStamp - lastScroll.time)) noteFlick();
    lastScroll = { top, time: timeStamp };
    draw(false);
  }

  /** @param {boolean} hasNews Without any, a scroll within the same rows changes nothing. */
  function draw(hasNews) {
    if (!list.isConnected) return;
    const scrolled = -list.getBoundingClientRect().top;
    const skipped = Math.round(size.excess * Math.min(1, Math.max(0, scrolled / scrollRange())));
    const top = scrolled + skipped;
    const first = Math.max(0, Math.floor((top - MARGIN) / size.rowHeight)) * size.columns;
    const end = Math.min(items.total(), Math.ceil((top + innerHeight + MARGIN) / size.rowHeight) * size.columns);
    const hasShifted = skipped !== drawn.skipped;
    if (!hasNews && !hasShifted && first === drawn.first && end === drawn.end) return;
    drawn = { first, end, skipped };
    items.want(first, end);
    for (const [position, { element }] of rows) {
      const isWanted = (position >= first && position < end) || element.classList.contains("dragged");
      if (isWanted && hasShifted) place(element, position);
      if (isWanted) continue;
      discard(element);
      rows.delete(position);
    }
    // Rows stand in order, for the tab key.
    let following = null;
    for (let position = end - 1; position >= first; position--) following = rowAt(position, following) || following;
  }

  /**
   * Keeps a row whose item is the same, with its focus and cover.
   * @param {number} position
   * @param {HTMLElement | null} following
   * @returns {HTMLElement | undefined}
   */
  function rowAt(position, following) {
    const item = items.at(position);
    const old = rows.get(position);
    if (item === undefined || (old && isDragging)) return old && old.element;
    if (old && (old.item === item || JSON.stringify(old.item) === JSON.stringify(item))) {
      old.item = item;
      return old.element;
    }
    const element = render(item, position);
    element.setAttribute("role", "listitem");
    element.setAttribute("aria-posinset", String(position + 1));
    element.setAttribute("aria-setsize", String(items.total()));
    place(element, position);
    list.insertBefore(element, following);
    if (old) passFocus(old.element, element);
    if (old) discard(old.element);
    rows.set(position, { element, item });
    return element;
  }

  function fit() {
    // Until it can be measured, a guess gives a restored scroll position its room.
    layOut(list.clientWidth || /** @type {Element} */ (document.querySelector("main")).clientWidth);
    if (startsAt && list.clientWidth) {
      scrollTo(startsAt);
      startsAt = 0;
    }
    draw(true);
  }

  async function reload() {
    await items.reload();
    fill(emptiness, items.total() === 0 && options.empty);
    if (index) index.reload(items.total());
    fit();
  }

  await reload();
  keepFresh(options.changes, reload, signal);
  document.addEventListener("scroll", onScroll, { capture: true, passive: true, signal });
  addEventListener("resize", fit, { signal });
  const observer = new ResizeObserver(fit);
  observer.observe(ruler);
  signal.addEventListener("abort", () => observer.disconnect());
  if (onMove) {
    allowReordering(list, {
      rows,
      rowHeight: ROW_HEIGHT,
      total: items.total,
      setDragging: (value) => (isDragging = value),
      draw: () => draw(true),
      async move(item, from, to) {
        await onMove(item, from, to);
        await reload();
      },
    });
  }
  return h("div", {}, index && index.element, ruler, list, emptiness);
}
