// The player's panes for the current song's lyrics and chapters.

import { h } from "../core/dom.js";
import { onChange } from "../core/events.js";
import { clock, legible } from "../core/format.js";
import { isInLibrary } from "../core/music.js";
import { songText } from "../core/song-texts.js";
import { notice } from "../parts/controls.js";
import { timedLines } from "../parts/timed-lines.js";
import { follow } from "../players/active.js";

/** @typedef {import("../core/song-texts.js").SongText} SongText */
/** @typedef {{ uri: string, lyrics: SongText | null, chapters: SongText | null }} Texts */

/** @type {Texts} Kept while the player is closed, so that it opens with them. */
let latest = { uri: "", lyrics: null, chapters: null };

/**
 * Calls `show` with the current song's texts: at once if they are known, and whenever they change.
 * @param {AbortSignal} signal
 * @param {(texts: Texts) => void} show
 */
export function followTexts(signal, show) {
  /** @type {string | null} */
  let uri = null;
  let shown = "";

  function showLatest() {
    const content = JSON.stringify(latest);
    if (content !== shown) show(latest);
    shown = content;
  }

  async function load() {
    const own = uri || "";
    const [lyrics, chapters] = own ? await Promise.all([songText("lyrics", own), songText("chapters", own)]) : [];
    if (own !== uri || signal.aborted) return;
    latest = { uri: own, lyrics: lyrics || null, chapters: chapters || null };
    showLatest();
  }

  follow(signal, ({ song }) => {
    const current = song && isInLibrary(song) ? song.uri : "";
    if (current === uri) return;
    uri = current;
    if (latest.uri === uri) showLatest();
    load();
  });
  onChange(["database"], load, signal);
}

/**
 * @param {SongText} lyrics
 * @param {AbortSignal} signal
 */
export function lyricsPane({ lines, isTimed, error }, signal) {
  const plain = () =>
    h(
      "div",
      { class: "scroller", tabindex: 0 },
      h("p", { class: "plain", dir: "auto" }, legible(lines.map(({ text }) => text).join("\n"))),
    );
  const timed = () => timedLines(lines, ({ text }) => [h("span", { dir: "auto" }, legible(text))], signal);
  return h(
    "section",
    { class: "lyrics", "aria-label": "Lyrics" },
    error ? notice("warning", "The lyrics cannot be read", legible(error)) : (isTimed ? timed : plain)(),
  );
}

/**
 * @param {SongText} chapters
 * @param {AbortSignal} signal
 */
export function chaptersPane({ lines, error }, signal) {
  /** @param {import("../core/song-texts.js").Line} chapter */
  const render = ({ text, time }) => [
    h("span", { class: "title" }, legible(text)),
    h("span", { class: "time" }, clock(time)),
  ];
  return h(
    "section",
    { class: "chapters" },
    h("header", {}, h("h2", {}, "Chapters")),
    error ? notice("warning", "The chapters cannot be read", legible(error)) : timedLines(lines, render, signal),
  );
}
