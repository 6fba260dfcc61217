// This device's queue and its order of play, which last across visits.

import { announce } from "../core/events.js";
import { isStream } from "../core/music.js";
import { recall, remember } from "../core/storage.js";

/** @typedef {import("./types.js").Song} Song */
/** @typedef {{ songs: Song[], order: number[] | null, currentID: number }} Snapshot */

export const LONGEST_QUEUE = 5000;

/**
 * @template Item
 * @param {Item[]} items
 */
const shuffled = (items) =>
  items
    .map((item) => ({ item, key: Math.random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);

export class DeviceQueue {
  constructor() {
    this.songs = recall("deviceQueue", /** @type {Song[]} */ ([]));
    const { currentID, isShuffled } = recall("device", { currentID: 0, isShuffled: false });
    this.currentID = currentID;
    /** The ids in the order of play, while that is shuffled. */
    this.order = recall("deviceOrder", /** @type {number[] | null} */ (null));
    this.lastID = Math.max(0, ...this.songs.map((song) => song.id));
    // Another tab may have stored one of the two since.
    if (isShuffled && (this.order || []).length !== this.songs.length) this.order = this.newOrder();
  }

  get isShuffled() {
    return this.order !== null;
  }

  /** -1 if there is no current song. */
  get position() {
    return this.songs.findIndex((song) => song.id === this.currentID);
  }

  /** @returns {Song | null} */
  get current() {
    return this.songs[this.position] || null;
  }

  inOrderOfPlay() {
    if (!this.order) return this.songs;
    const byID = new Map(this.songs.map((song) => [song.id, song]));
    return this.order.flatMap((id) => byID.get(id) || []);
  }

  /** The songs that this round has played, and those that are still to come. */
  aroundCurrent() {
    const all = this.inOrderOfPlay();
    const index = all.findIndex((song) => song.id === this.currentID);
    return { before: all.slice(0, Math.max(0, index)), after: all.slice(index + 1) };
  }

  /**
   * Gives ids to those that can be played.
   * @param {Song[]} songs
   */
  asEntries(songs) {
    return songs.filter((song) => song.duration || isStream(song.uri)).map((song) => ({ ...song, id: ++this.lastID }));
  }

  /** @returns {Snapshot} */
  snapshot() {
    return { songs: this.songs, order: this.order, currentID: this.currentID };
  }

  /** @param {Snapshot} snapshot */
  restore({ songs, order, currentID }) {
    this.songs = songs;
    this.order = order;
    this.currentID = currentID;
    this.save();
  }

  /**
   * @param {Song[]} entries
   * @param {{ first: Song | null, shuffles: boolean }} how
   */
  replace(entries, { first, shuffles }) {
    this.songs = entries;
    this.currentID = first ? first.id : 0;
    this.setShuffled(shuffles);
  }

  /**
   * A new shuffle begins with the current song.
   * @param {boolean} value
   */
  setShuffled(value) {
    this.order = value ? this.newOrder() : null;
    this.save();
  }

  /** Returns the first song of the next round. */
  beginRound() {
    if (this.order) this.order = shuffled(this.order);
    this.save();
    return this.inOrderOfPlay()[0] || null;
  }

  /** @param {Song | null} song */
  select(song) {
    this.currentID = song ? song.id : 0;
    this.saveOrder();
  }

  /**
   * Under shuffle, these come next, so that the rest of the round is still played.
   * @param {number[]} ids
   */
  bringForward(ids) {
    if (!this.order) return;
    const moved = new Set(ids.filter((id) => id !== this.currentID));
    const others = this.order.filter((id) => !moved.has(id));
    const after = others.indexOf(this.currentID) + 1;
    this.order = [...others.slice(0, after), ...moved, ...others.slice(after)];
  }

  /**
   * @param {Song[]} entries
   * @param {boolean} isNext
   */
  insert(entries, isNext) {
    const at = isNext ? this.position + 1 : this.songs.length;
    const ids = entries.map(({ id }) => id);
    this.songs = [...this.songs.slice(0, at), ...entries, ...this.songs.slice(at)].slice(-LONGEST_QUEUE);
    if (this.order) {
      const kept = new Set(this.songs.map(({ id }) => id));
      this.order = [...this.order.filter((id) => kept.has(id)), ...(isNext ? ids : shuffled(ids))];
    }
    if (isNext) this.bringForward(ids);
    this.save();
  }

  /**
   * @param {Song} song
   * @param {number} to
   */
  move(song, to) {
    const others = this.songs.filter(({ id }) => id !== song.id);
    this.songs = [...others.slice(0, to), song, ...others.slice(to)];
    this.save();
  }

  /** @param {Song} song */
  remove(song) {
    this.songs = this.songs.filter(({ id }) => id !== song.id);
    this.order = this.order && this.order.filter((id) => id !== song.id);
    this.save();
  }

  /** @private */
  newOrder() {
    const ids = this.songs.map(({ id }) => id);
    return [...ids.filter((id) => id === this.currentID), ...shuffled(ids.filter((id) => id !== this.currentID))];
  }

  /** @private */
  save() {
    remember("deviceQueue", this.songs);
    this.saveOrder();
  }

  /** @private */
  saveOrder() {
    remember("deviceOrder", this.order);
    remember("device", { ...recall("device", {}), currentID: this.currentID, isShuffled: this.isShuffled });
    announce("queue", "playback");
  }
}
