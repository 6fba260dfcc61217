// "Download" on an album, an artist or a playlist.

import { fill, h } from "../core/dom.js";
import { onChange } from "../core/events.js";
import { counted } from "../core/format.js";
import { canDownload, isWished, status, wishID } from "../offline/wishes.js";
import { attempt, toast } from "./controls.js";
import { confirmLoss } from "./dialogs.js";
import { icon } from "./icons.js";

/** @typedef {import("../offline/wishes.js").Item} Item */

/** @param {Item} item */
export function downloadState(item) {
  const progress = status.progress.get(wishID(item));
  if (!progress) return { share: 0, isComplete: false, text: "Waiting to download" };
  const { done, total } = progress;
  const isComplete = done >= total;
  const text = isComplete ? counted(total, "song") : `${Math.floor(done)} of ${counted(total, "song")}`;
  return { share: isComplete ? 1 : done / total, isComplete, text };
}

/** @param {Item} item */
async function startDownload(item) {
  const hasWorker = canDownload && (await navigator.serviceWorker.getRegistration()) !== undefined;
  // On this machine itself a worker is allowed, and may only be slow to arrive.
  if (!canDownload || (!hasWorker && location.protocol === "https:")) {
    return (await import("../screens/secure-page.js")).explainSecurePage();
  }
  toast(`Downloading “${item.title}”`);
  await (await import("../offline/downloader.js")).download(item);
  if (status.problem) toast(status.problem);
}

/** @param {Item} item */
export async function confirmRemoval(item) {
  if (!(await confirmLoss(`Remove “${item.title}” from this device?`, "The server keeps what it has.", "Remove")))
    return;
  await (await import("../offline/downloader.js")).removeDownloads([item]);
}

/**
 * @param {Item} item
 * @returns {import("./dialogs.js").Choice}
 */
export const downloadChoice = (item) =>
  isWished(item)
    ? { icon: "trash", label: "Remove download", run: () => confirmRemoval(item) }
    : { icon: "download", label: "Download", run: () => startDownload(item) };

/**
 * A ring that fills, and then a tick.
 * @param {Item} item
 */
export function progressRing(item) {
  const { share, isComplete } = downloadState(item);
  if (isComplete) return icon("select");
  const ring = h("span", { class: "ring" });
  ring.style.setProperty("--share", String(share));
  return ring;
}

/**
 * @param {Item} item
 * @param {AbortSignal} signal
 */
export function downloadButton(item, signal) {
  const element = h("button", {
    type: "button",
    class: "icon-button soft download",
    onclick: attempt(() => downloadChoice(item).run()),
  });
  function show() {
    const { isComplete, text } = downloadState(item);
    const label = !isWished(item) ? "Download" : isComplete ? "Downloaded" : `Downloading: ${text}`;
    element.setAttribute("aria-label", label);
    element.title = label;
    fill(element, isWished(item) ? progressRing(item) : icon("download"));
  }
  show();
  onChange(["downloads"], show, signal);
  return element;
}
