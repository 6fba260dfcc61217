// The pictures and captions of which rows and cards are made.

import { pictureAddress } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { legible } from "../core/format.js";
import { coverAddress, isStream } from "../core/music.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {128 | 400 | 900} Edge */

/** From teal through blue and red to orange. Dark yellows and greens look like mud. */
const HUES = { first: 160, count: 211 };
/** A flick is over when it has not been reported for so many milliseconds. */
const FLICK_END = 100;

/** @type {Map<HTMLImageElement, string> | null} During a flick, the pictures that wait, with their addresses. */
let waiting = null;
let flickTimer = 0;

/** Has new pictures wait until a flick is over. Most pass unseen, and their requests would make the list stutter. */
export function noteFlick() {
  waiting = waiting || new Map();
  clearTimeout(flickTimer);
  flickTimer = window.setTimeout(() => {
    for (const [image, address] of waiting || []) if (image.isConnected) image.src = address;
    waiting = null;
  }, FLICK_END);
}

/**
 * Gives an element a colour that goes by a name.
 * @template {HTMLElement} Tinted
 * @param {Tinted} element
 * @param {string} name
 */
export function tinted(element, name) {
  const step = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % HUES.count, 0);
  element.style.setProperty("--hue", String(HUES.first + step));
  return element;
}

/**
 * Stands in for a picture.
 * @param {string} name
 * @param {Child} content
 */
export const tile = (name, content, style = "") =>
  tinted(h("span", { class: `cover ${style}`, "aria-hidden": "true" }, content), name);

/**
 * A picture on a tile. The tile gets its sign only if there is no picture, which saves a scrolling list much drawing.
 * @param {string} name
 * @param {string} address
 * @param {() => Node | string} sign
 */
function picture(name, address, sign = () => icon("song"), style = "") {
  if (!address) return tile(name, sign(), style);
  const image = h("img", { alt: "", loading: "lazy", decoding: "async", draggable: "false" });
  // The server gives a single clear pixel where it has no picture.
  image.onload = image.onerror = () => image.naturalWidth > 1 || image.replaceWith(sign());
  if (waiting) waiting.set(image, address);
  else image.src = address;
  return tile(name, image, style);
}

/**
 * @param {string} uri
 * @param {string} name
 * @param {Edge} edge
 */
export const cover = (uri, name, edge) =>
  isStream(uri) ? tile(uri, icon("radio"), "vivid") : picture(name, uri && coverAddress(uri, edge));

/**
 * @param {{ id: string, title: string }} album
 * @param {Edge} edge
 */
export const albumCover = ({ id, title }, edge) => picture(title, pictureAddress("album", id, edge));

/**
 * @param {import("../core/catalog.js").ArtistName} artist
 * @param {Edge} edge
 */
export const portrait = ({ id, name }, edge) =>
  picture(name, pictureAddress("artist", id, edge), () => [...name][0].toUpperCase(), "round");

/**
 * Four covers in a square, or the first alone if there are fewer.
 * @param {Node[]} covers
 */
export const mosaic = (covers) => h("span", { class: "mosaic" }, ...covers.slice(0, covers.length < 4 ? 1 : 4));

/**
 * One song from each of the first four albums.
 * @param {import("../core/music.js").Song[]} songs
 */
export const songsForMosaic = (songs) =>
  songs
    .filter((song) => !song.isMissing)
    .filter((song, index, present) => present.findIndex(({ album }) => album === song.album) === index)
    .slice(0, 4);

/**
 * @param {string} title
 * @param {string} detail
 */
export const caption = (title, detail) =>
  h(
    "span",
    { class: "caption" },
    h("span", { class: "title" }, legible(title)),
    detail && h("span", { class: "detail" }, legible(detail)),
  );

/**
 * @param {string} link
 * @param {Child[]} content
 */
export const rowLink = (link, ...content) => h("a", { class: "main", href: link }, ...content);
