// What is on this device, the space that it takes, and the quality at which songs come.

import { pictureAddress } from "../core/catalog.js";
import { fill, h } from "../core/dom.js";
import { isOffline, onChange } from "../core/events.js";
import { dotted } from "../core/format.js";
import { albumLink, artistLink, playlistLink } from "../core/routes.js";
import { removeDownloads, synchronize } from "../offline/downloader.js";
import { canDownload, status, wishID, wishes } from "../offline/wishes.js";
import { button, heading, iconButton, notice } from "../parts/controls.js";
import { caption, rowLink, tile } from "../parts/covers.js";
import { confirmLoss } from "../parts/dialogs.js";
import { confirmRemoval, downloadState, progressRing } from "../parts/download.js";
import { icon } from "../parts/icons.js";
import { applySettings, device } from "../players/device.js";
import { changeSettings, settings } from "../players/quality.js";
import { explainSecurePage } from "./secure-page.js";

/** @typedef {import("../offline/wishes.js").Wish} Wish */

const KINDS = { album: "Album", artist: "Artist", playlist: "Playlist" };
const QUALITIES = { original: "Original", high: "High", low: "Data saver" };

/** @param {number} bytes */
function size(bytes) {
  const megabytes = bytes / 1e6;
  return megabytes < 1000 ? `${megabytes.toFixed(megabytes < 10 ? 1 : 0)} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}

/** @param {Wish} wish */
function linkTo({ kind, key }) {
  if (kind === "playlist") return playlistLink(key, key.includes("/") && !key.startsWith("smart://"));
  return kind === "album" ? albumLink({ id: key }) : artistLink({ id: key });
}

/**
 * Its parts change in place, so that progress takes neither the focus nor a tap away.
 * @param {Wish} wish
 */
function downloadRow(wish) {
  const picture = tile(wish.title, icon(wish.kind), wish.kind === "artist" ? "round" : "");
  const names = caption(wish.title, " ");
  const ring = h("span", { class: "download" });
  const remove = iconButton("trash", `Remove ${wish.title}`, () => confirmRemoval(wish));
  const element = h("div", { class: "row" }, rowLink(linkTo(wish), picture, names, ring), remove);
  function update() {
    const { bytes = 0, albumID = "", problem = "" } = status.progress.get(wishID(wish)) || {};
    const { text, isComplete } = downloadState(wish);
    const state = !isComplete && isOffline() ? `${text}, waiting for the server` : text;
    fill(
      names.children[1],
      problem || dotted(KINDS[wish.kind], state, bytes > 0 && size(bytes), QUALITIES[wish.quality]),
    );
    fill(ring, progressRing(wish));
    if (albumID && !picture.querySelector("img"))
      picture.append(h("img", { alt: "", src: pictureAddress("album", albumID, 128) }));
  }
  return { element, update };
}

/** The browser counts covers and the page too, and knows how much it would allow. */
async function spaceUsed() {
  const own = [...status.progress.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  const { usage = own, quota = 0 } =
    navigator.storage && navigator.storage.estimate ? await navigator.storage.estimate() : {};
  return [
    h(
      "p",
      { class: "detail" },
      dotted(`${size(usage)} used`, quota > 0 && `${size(Math.max(0, quota - usage))} available`),
    ),
    quota > 0 && h("meter", { value: usage, max: quota, "aria-label": "Space used" }),
  ];
}

/**
 * @param {string} label
 * @param {"streaming" | "downloads"} name
 * @param {Record<string, string>} choices
 */
function qualityRow(label, name, choices) {
  const options = Object.entries(choices).map(([value, text]) =>
    h("option", { value, selected: value === settings()[name] }, text),
  );
  /** @type {HTMLSelectElement} */
  const select = h(
    "select",
    { "aria-label": label, onchange: () => changeSettings({ [name]: select.value }) },
    ...options,
  );
  return h("label", { class: "setting" }, h("span", {}, label), select);
}

function soundSettings() {
  const loudness = h("input", { type: "checkbox", role: "switch", class: "switch", checked: settings().evensLoudness });
  loudness.addEventListener("change", () => {
    changeSettings({ evensLoudness: loudness.checked });
    applySettings();
  });
  return h(
    "section",
    { class: "settings" },
    h("h2", {}, "Sound on this device"),
    qualityRow("New downloads", "downloads", QUALITIES),
    qualityRow("Streaming", "streaming", { automatic: "Automatic", ...QUALITIES }),
    device.state().volume !== null && h("label", { class: "setting" }, h("span", {}, "Even out loudness"), loudness),
    h(
      "p",
      { class: "detail" },
      "High takes about 70 MB an hour, and Data saver about half of that. Automatic streams the original, and saves " +
        "data on a link that is slow or known to be mobile.",
    ),
  );
}

async function removeAll() {
  if (await confirmLoss("Remove all downloads?", "The server keeps what it has.", "Remove"))
    await removeDownloads(wishes());
}

function emptyNotice() {
  const title = "Nothing downloaded yet";
  return canDownload
    ? notice("download", title, "Download an album, an artist or a playlist, and it plays without the server.")
    : notice(
        "download",
        title,
        "Downloads need a secure connection.",
        button("lock", "Set that up", explainSecurePage, "primary"),
      );
}

/** @type {import("../core/routes.js").Screen} */
export async function downloadsScreen({ signal }) {
  const problem = h("div", { class: "download-problem", role: "alert" });
  const space = h("div", { class: "space" });
  const list = h("div", { class: "downloads" });
  const removeButton = button(null, "Remove all", removeAll, "small");
  let rows = /** @type {ReturnType<typeof downloadRow>[]} */ ([]);
  let shown = "";

  async function show() {
    const all = wishes();
    if (shown !== JSON.stringify(all)) {
      shown = JSON.stringify(all);
      rows = all.reverse().map(downloadRow);
      fill(list, ...(rows.length > 0 ? rows.map(({ element }) => element) : [emptyNotice()]));
    }
    for (const row of rows) row.update();
    removeButton.hidden = rows.length === 0;
    if (!status.problem) fill(problem);
    else if (!problem.hasChildNodes())
      fill(problem, h("p", {}, status.problem), button(null, "Try again", synchronize, "small"));
    fill(space, ...(rows.length > 0 ? await spaceUsed() : []));
  }
  onChange(["downloads", "connection"], show, signal);
  await show();
  return h("div", { class: "screen" }, heading("Downloads", removeButton), problem, space, list, soundSettings());
}
