// The filters, orders and windows that the page sends, applied to the downloads.

import { compare } from "../core/format.js";
import { folded } from "./library.js";

/** @typedef {import("./library.js").Library} Library */
/** @typedef {import("./library.js").Song} Song */
/** @typedef {import("./library.js").Album} Album */

const CONDITION = /\((\w+) (?:(?:==|contains) )?"((?:[^"\\]|\\.)*)"\)/g;

/**
 * Whether each word of the text is somewhere in the words, however those are spaced.
 * @param {string} text
 */
export function matcher(text) {
  const wanted = folded(text).split(/\s+/).filter(Boolean);
  /** @param {string} words Folded already. */
  return (words) => wanted.length > 0 && wanted.every((word) => words.replace(/\s/g, "").includes(word));
}

/**
 * @param {Library} library
 * @param {string} filter Conditions that must all hold.
 */
export function songsMatching(library, filter) {
  const tests = [...filter.matchAll(CONDITION)].map(([, name, value]) =>
    test(library, name, value.replace(/\\(.)/g, "$1")),
  );
  return library.songs.filter((song) => tests.every((passes) => passes(song)));
}

/**
 * @param {Library} library
 * @param {string} name
 * @param {string} value
 * @returns {(song: Song) => boolean}
 */
function test(library, name, value) {
  if (name === "base") return ({ uri }) => value === "" || uri.startsWith(`${value}/`);
  if (name === "albumid") return ({ albumID }) => albumID === value;
  if (name === "artistid") {
    const own = new Set((library.artists.get(value) || { songs: [] }).songs);
    return (song) => own.has(song);
  }
  if (name === "any") {
    const matches = matcher(value);
    return ({ words }) => matches(words);
  }
  return (song) => valuesOf(song, name).some((own) => folded(own) === folded(value));
}

/**
 * @param {Song} song
 * @param {string} tag
 */
export const valuesOf = ({ details }, tag) =>
  details.filter(([key]) => key === tag).flatMap(([, value]) => (tag === "Genre" ? value.split(/\s*;\s*/) : [value]));

/**
 * Takes the pairs at the end of a command.
 * @param {string[]} words
 */
export function withOptions(words) {
  const rest = [...words];
  /** @type {Record<string, string>} */
  const options = { sort: "", window: "0:" };
  while (["sort", "window", "untitled"].includes(rest[rest.length - 2])) {
    const [name, value] = rest.splice(-2);
    options[name] = value;
  }
  return { rest, sort: options.sort, window: options.window };
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {string} window
 */
export function within(items, window = "0:") {
  const [start, end = String(Number(start) + 1)] = window.split(":");
  return items.slice(Number(start), end ? Number(end) : undefined);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {string} sort As a command has it. Empty for the order that they are in.
 * @param {(item: Item, field: string) => string} keyOf
 */
export function sorted(items, sort, keyOf) {
  if (!sort) return items;
  const field = sort.replace(/^-|\/folded$/g, "");
  const sign = sort.startsWith("-") ? -1 : 1;
  const keyed = items.map((item) => ({ item, key: keyOf(item, field) }));
  return keyed.sort((a, b) => sign * compare(a.key, b.key)).map(({ item }) => item);
}

/**
 * @param {Song} song
 * @param {string} field
 */
export const songKey = ({ tags }, field) => folded(tags[field] || "");

/**
 * @param {Album} album
 * @param {string} field
 */
export function albumKey({ tags, artists, songs }, field) {
  if (field === "Added") return songKey(songs[0], field);
  if (field === "Date") return tags.year || "";
  const name = field === "AlbumArtist" ? `${artists[0].name} ${tags.year || ""}` : tags.Album;
  return folded(name).replace(/^the /, "");
}
