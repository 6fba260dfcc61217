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
/** How much a grey pixel counts, beside a colourful one's 255 at most. */
const GREY_WEIGHT = 12;

/**
 * The mean of the pixels in the prevailing hue. That of all pixels is mostly brown.
 * @param {Uint8ClampedArray} pixels As a canvas gives them.
 */
function prevailingColour(pixels) {
  /** @type {Map<string, { weight: number, sums: number[] }>} The order of its channels tells a colour's hue. */
  const hues = new Map();
  for (let start = 0; start < pixels.length; start += 4) {
    const channels = [...pixels.subarray(start, start + 3)];
    const order = [0, 1, 2].sort((a, b) => channels[a] - channels[b]).join();
    const weight = GREY_WEIGHT + Math.max(...channels) - Math.min(...channels);
    const hue = hues.get(order) || { weight: 0, sums: [0, 0, 0] };
    hue.weight += weight;
    channels.forEach((value, channel) => (hue.sums[channel] += value * weight));
    hues.set(order, hue);
  }
  const [{ weight, sums }] = [...hues.values()].sort((a, b) => b.weight - a.weight);
  return sums.map((sum) => sum / weight);
}

/**
 * Dark enough for white text.
 * @param {number[]} colour
 */
function darkened(colour) {
  const shares = colour.map((value, channel) => LUMINANCE_WEIGHTS[channel] * (value / 255) ** GAMMA);
  const luminance = shares.reduce((sum, share) => sum + share);
  const dimming = Math.min(1, (BRIGHTEST / luminance) ** (1 / GAMMA));
  return `rgb(${colour.map((value) => Math.round(value * dimming)).join(" ")})`;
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
  return [0, EDGE / 2].map((top) => darkened(prevailingColour(context.getImageData(0, top, EDGE, EDGE / 2).data)));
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
