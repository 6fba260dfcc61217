// The player's pane for the queue.

import { fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { attempt, button, iconButton, notice, panel } from "../parts/controls.js";
import { showMenu } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { clearQueue } from "../parts/playing.js";
import { saveQueue } from "../parts/playlist-actions.js";
import { handle } from "../parts/reordering.js";
import { songRow } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";
import { follow, player } from "../players/active.js";

/** @typedef {import("../core/music.js").Song} Song */

const AUTOPLAY_LABELS = { off: "Off", radio: "Similar songs", albums: "Random albums" };

/** @param {AbortSignal} signal */
function autoplayButton(signal) {
  const choices = () =>
    player().autoplayModes.map((mode) => ({
      label: AUTOPLAY_LABELS[mode],
      isChosen: mode === player().state().autoplay,
      run: () => player().setAutoplay(mode),
    }));
  const choose = attempt(({ currentTarget }) => showMenu("When the queue runs out", choices(), currentTarget));
  const value = h("span", { class: "detail" });
  const label = h("span", {}, "Autoplay");
  const element = h("button", { type: "button", class: "autoplay", onclick: choose }, icon("endless"), label, value);
  follow(signal, ({ autoplay }) => {
    if (value.textContent !== AUTOPLAY_LABELS[autoplay]) fill(value, AUTOPLAY_LABELS[autoplay]);
    element.setAttribute("aria-label", `Autoplay: ${AUTOPLAY_LABELS[autoplay]}`);
    element.classList.toggle("on", autoplay !== "off");
  });
  return element;
}

/**
 * @param {Song} song
 * @param {boolean} canMove
 */
function entryRow(song, canMove) {
  const remove = iconButton("close", `Remove ${song.title}`, () => player().remove(song));
  const look = { showsAlbum: false, tools: [remove, canMove && handle(song.title)] };
  return songRow(
    song,
    () => player().playQueued(song),
    () => ({ isQueued: true }),
    look,
  );
}

/** @param {AbortSignal} signal */
const wholeQueue = (signal) =>
  windowedList({
    label: "Queue",
    changes: ["queue"],
    signal,
    startsAt: Math.max(0, player().state().position - 1),
    load: (start, end) => player().queue(start, end),
    render: (song) => entryRow(song, true),
    onMove: (song, _from, to) => player().move(song, to),
    empty: notice("queue", "The queue is empty", "What you play or add shows here."),
  });

/**
 * Under shuffle, the queue's own order says nothing about what comes next.
 * @param {AbortSignal} signal
 */
const upcoming = (signal) =>
  windowedList({
    label: "Playing next",
    changes: ["queue", "playback"],
    signal,
    load: (start, end) => player().upcoming(start, end),
    render: (song) => entryRow(song, false),
    empty: notice("shuffle", "Nothing more to shuffle", "Every song of the queue has had its turn."),
  });

/** @param {AbortSignal} signal */
export function queuePane(signal) {
  const title = h("h2");
  const length = h("span", { class: "detail" });
  const undo = iconButton("undo", "Bring back the last queue", () => player().undo(), "soft");
  const tools = h("span", {}, button(null, "Save", saveQueue, "small"), button(null, "Clear", clearQueue, "small"));
  let showsUpcoming = false;
  /** @type {import("../players/types.js").Player | null} */
  let shownPlayer = null;
  const content = panel((shown) => (showsUpcoming ? upcoming(shown) : wholeQueue(shown)), signal);
  follow(signal, (state) => {
    const isShuffled = state.isShuffled && state.length > 0;
    title.textContent = isShuffled ? "Playing next" : "Queue";
    length.textContent = isShuffled ? `Shuffling ${counted(state.length, "song")}` : counted(state.length, "song");
    tools.hidden = state.length === 0;
    undo.hidden = !state.canUndo;
    if (isShuffled === showsUpcoming && player() === shownPlayer) return;
    shownPlayer = player();
    showsUpcoming = isShuffled;
    content.reload();
  });
  return h(
    "section",
    { class: "queue" },
    h("header", {}, h("div", {}, title, length), undo, tools),
    h("div", { class: "scroller" }, content.element),
    autoplayButton(signal),
  );
}
