// The full player's background, in the colours of the song's cover.

import { h } from "../core/dom.js";
import { coverAddress, isStream } from "../core/music.js";
import { follow } from "../players/active.js";

/** The cover is shrunk to a square of so many pixels a side. */
const EDGE = 8;
/** In WCAG's relative luminance. Even the player's dimmest text has enough contrast on this. */
const BRIGHTEST = 0.06;
const GAMMA = 2.2;
const LUMINANCE_WEIGHTS = [0.2126, 0.7152, 0.0722];

/**
 * The mean of the pixels, in which the colourful ones count most, made dark enough for white text.
 * @param {Uint8ClampedArray} pixels As a canvas gives them.
 */
function darkTint(pixels) {
  const sums = [0, 0, 0];
  let totalWeight = 0;
  for (let start = 0; start < pixels.length; start += 4) {
    const channels = [...pixels.subarray(start, start + 3)];
    const weight = (1 + Math.max(...channels) - Math.min(...channels)) ** 2;
    channels.forEach((value, channel) => (sums[channel] += value * weight));
    totalWeight += weight;
  }
  const mean = sums.map((sum) => sum / totalWeight);
  const luminance = mean.reduce((sum, value, channel) => sum + LUMINANCE_WEIGHTS[channel] * (value / 255) ** GAMMA, 0);
  const dimming = Math.min(1, (BRIGHTEST / luminance) ** (1 / GAMMA));
  return `rgb(${mean.map((value) => Math.round(value * dimming)).join(" ")})`;
}

/**
 * Of the cover's upper and lower half. Empty if the song has no cover.
 * @param {string} uri
 */
async function tintsOf(uri) {
  const image = new Image();
  image.src = coverAddress(uri, 128);
  const hasLoaded = await image.decode().then(
    () => true,
    () => false,
  );
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  // The server gives a single clear pixel for a song without a cover.
  if (!hasLoaded || image.naturalWidth <= 1 || !context) return [];
  context.drawImage(image, 0, 0, EDGE, EDGE);
  return [0, EDGE / 2].map((top) => darkTint(context.getImageData(0, top, EDGE, EDGE / 2).data));
}

/**
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export function followCoverColours(element, signal) {
  // The first such element colours a phone's status bar.
  const statusBar = h("meta", { name: "theme-color" });
  document.head.prepend(statusBar);
  signal.addEventListener("abort", () => statusBar.remove());
  /** @type {string | null} */
  let wanted = null;
  follow(signal, async ({ song }) => {
    const uri = song && !isStream(song.uri) ? song.uri : "";
    if (uri === wanted) return;
    wanted = uri;
    const [upper = "", lower = ""] = uri ? await tintsOf(uri) : [];
    if (uri !== wanted) return;
    element.style.setProperty("--upper-tint", upper);
    element.style.setProperty("--lower-tint", lower);
    statusBar.content = getComputedStyle(element).getPropertyValue("--upper-tint");
  });
}
