// The tops of the screens that lie below a tab.

import { h } from "../core/dom.js";
import { legible } from "../core/format.js";
import { LIBRARY } from "../core/routes.js";
import { backButton, notice } from "./controls.js";
import { playButtons } from "./playing.js";

/** @typedef {import("../core/dom.js").Child} Child */

/**
 * Stays at the top while the screen scrolls.
 * @param {string} title
 * @param {Child[]} tools
 */
export const titleBar = (title, tools = [], fallback = LIBRARY) =>
  h("header", { class: "bar" }, backButton(fallback), h("h1", {}, legible(title)), ...tools);

/**
 * For an album, an artist or a playlist. The bar shows the title once the large one has scrolled away.
 * @param {import("../core/music.js").Collection} songs
 * @param {{ picture: Node, lines: Child[], tools: Child[], signal: AbortSignal }} parts
 */
export function hero(songs, { picture, lines, tools, signal }) {
  const title = h("h1", {}, legible(songs.title));
  const echo = h("span", { class: "echo", "aria-hidden": "true" }, legible(songs.title));
  const bar = h("div", { class: "bar" }, backButton(LIBRARY), echo, ...tools);
  const observer = new IntersectionObserver(
    (entries) => {
      const { isIntersecting, boundingClientRect } = entries[entries.length - 1];
      bar.classList.toggle("scrolled", !isIntersecting && boundingClientRect.height > 0);
    },
    { rootMargin: "-52px 0px 100% 0px" },
  );
  observer.observe(title);
  signal.addEventListener("abort", () => observer.disconnect());
  return [bar, h("header", { class: "hero" }, picture, h("div", {}, title, ...lines, playButtons(songs)))];
}

/**
 * @param {import("./icons.js").IconName} picture
 * @param {string} kind
 */
export const notInLibrary = (picture, kind) =>
  h("div", { class: "screen" }, titleBar("Not found"), notice(picture, `This ${kind} is not in the library`));
