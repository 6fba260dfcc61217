// The albums, artists and playlists that the user wants on this device, and how far each has come.

import { announce } from "../core/events.js";
import { recall, remember } from "../core/storage.js";

/** @typedef {{ kind: "album" | "artist" | "playlist", key: string, title: string }} Item The key is an id or a name. */
/** @typedef {Item & { user: string, quality: import("../players/quality.js").Quality }} Wish */
/**
 * @typedef {object} Progress
 * @property {number} done Songs, with a share for the one that is under way.
 * @property {number} total
 * @property {number} bytes
 * @property {string} albumID One that can stand for it in a picture.
 * @property {string} problem Why some songs are lacking, or that it no longer follows the server.
 */

export const status = {
  /** @type {Map<string, Progress>} By `wishID`. It lacks those whose songs are not known yet. */
  progress: new Map(),
  /** What stops all downloads, such as a full disk. */
  problem: "",
};

/** Browsers keep a page and its files only in a secure context. */
export const canDownload = "serviceWorker" in navigator && "caches" in window;

/** @param {Pick<Item, "kind" | "key">} item */
export const wishID = ({ kind, key }) => `${kind} ${key}`;

export const wishes = () => recall("downloads", /** @type {Wish[]} */ ([]));

/** @param {Item} item */
export const isWished = (item) => wishes().some((wish) => wishID(wish) === wishID(item));

/** @param {Wish[]} all */
export function setWishes(all) {
  remember("downloads", all);
  announce("downloads");
}

addEventListener("storage", ({ key }) => key === "downloads" && announce("downloads"));
