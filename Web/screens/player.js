// The full player, with its queue, lyrics and chapters. They lie over the screen that they were opened from.

import { fill, h, successiveSignals } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { back, replace } from "../core/history.js";
import { isInLibrary } from "../core/music.js";
import { HOME } from "../core/routes.js";
import { iconButton, moreButton } from "../parts/controls.js";
import { followCoverColours } from "../parts/cover-colours.js";
import { caption } from "../parts/covers.js";
import { modeChips, sleepButton } from "../parts/modes.js";
import { heartButton } from "../parts/opinion-controls.js";
import { showSongMenu } from "../parts/song-menu.js";
import { chooserButton, currentCover, seekBar, transportButtons, troubleOf, volumeBar } from "../parts/transport.js";
import { follow } from "../players/active.js";
import { queuePane } from "./queue.js";
import { chaptersPane, followTexts, lyricsPane } from "./song-text.js";

/** A finger that pulls the player down by so many pixels closes it. */
const CLOSING_PULL = 110;

const close = () => back(HOME);

/** @param {import("../core/music.js").Song | null} song */
function songNames(song) {
  if (!song) return [caption("Not playing", "Choose something from the library")];
  return [
    caption(song.title, dotted(song.artist, song.album)),
    isInLibrary(song) && heartButton({ kind: "song", key: song.uri }),
    moreButton(song.title, (anchor) => showSongMenu(song, anchor, { isQueued: true })),
  ];
}

/** @param {AbortSignal} signal */
function nowPlaying(signal) {
  const names = h("div", { class: "names" });
  let shown = "";
  follow(signal, ({ song }) => {
    if (shown !== JSON.stringify(song)) fill(names, ...songNames(song));
    shown = JSON.stringify(song);
  });
  return h("div", { class: "now-playing" }, currentCover(900, signal), names);
}

/** @param {AbortSignal} signal */
function controls(signal) {
  const problem = h("p", { class: "problem", role: "alert" });
  follow(signal, (state) => problem.textContent === troubleOf(state) || fill(problem, troubleOf(state)));
  const parts = [seekBar(signal), transportButtons(signal), volumeBar(signal), modeChips(signal)];
  return h("div", { class: "controls" }, problem, ...parts);
}

/**
 * @param {HTMLElement} sheet
 * @param {HTMLElement} grip
 */
function closeOnPull(sheet, grip) {
  /** @type {number | null} */
  let start = null;
  /** @param {number} distance */
  const pull = (distance) => sheet.style.setProperty("--pulled", `${Math.max(0, distance)}px`);
  grip.addEventListener("pointerdown", ({ pointerType, clientY }) => {
    start = pointerType === "touch" ? clientY : null;
  });
  grip.addEventListener("pointermove", ({ clientY }) => start !== null && pull(clientY - start));
  grip.addEventListener("pointercancel", () => pull(0));
  grip.addEventListener("pointerup", ({ clientY }) => {
    if (start !== null && clientY - start > CLOSING_PULL) close();
    else pull(0);
    start = null;
  });
}

/**
 * A phone shows a pane in place of the cover. A desktop has room for both, and shows the queue unless asked otherwise.
 * @param {AbortSignal} signal
 */
export function playerScreen(signal) {
  /** "queue", "lyrics", "chapters", or "player" for none. One that a song lacks waits for the next. */
  let wanted = "player";
  /** @type {import("./song-text.js").Texts} */
  let texts = { uri: "", lyrics: null, chapters: null };
  const nextTextSignal = successiveSignals(signal);

  /**
   * @param {string} name
   * @param {import("../parts/icons.js").IconName} picture
   * @param {string} label
   */
  const paneButton = (name, picture, label, style = "") =>
    iconButton(picture, label, () => replace(name === wanted ? "#/player" : `#/${name}`), `mode ${style}`);
  const buttons = {
    lyrics: paneButton("lyrics", "lyrics", "Lyrics"),
    chapters: paneButton("chapters", "book", "Chapters"),
    queue: paneButton("queue", "queue", "Queue", "phone-only"),
  };
  const text = h("div", { class: "song-text" });
  const bar = h("div", { class: "player-bar" }, iconButton("down", "Close the player", close));
  const song = nowPlaying(signal);
  const element = h(
    "main",
    { class: "player", tabindex: -1 },
    h("h1", { class: "unseen" }, "Player"),
    bar,
    song,
    queuePane(signal),
    text,
    controls(signal),
    h("footer", {}, chooserButton(signal), sleepButton(signal), buttons.chapters, buttons.lyrics, buttons.queue),
  );

  function showPanes() {
    const { lyrics, chapters } = texts;
    const textLife = nextTextSignal();
    for (const [name, button] of Object.entries(buttons)) button.setAttribute("aria-pressed", String(name === wanted));
    buttons.lyrics.hidden = !lyrics;
    buttons.chapters.hidden = !chapters;
    fill(
      text,
      wanted === "lyrics" && lyrics && lyricsPane(lyrics, textLife),
      wanted === "chapters" && chapters && chaptersPane(chapters, textLife),
    );
    element.classList.toggle("shows-text", text.hasChildNodes());
    element.classList.toggle("shows-queue", wanted === "queue");
  }
  followTexts(signal, (latest) => {
    texts = latest;
    showPanes();
  });
  followCoverColours(element, signal);
  for (const grip of [bar, song]) closeOnPull(element, grip);

  /** @param {string} pane */
  function show(pane) {
    wanted = pane;
    showPanes();
  }
  return { element, show };
}
